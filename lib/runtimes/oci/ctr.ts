import * as z from "zod";
import { blankContainer, labelOf, NO_STATE, type Container, type Status } from "@/lib/model/container";
import type { NextStep, Step } from "@/lib/model/step";
import type { Traits } from "@/lib/model/traits";
import { isObject } from "@/lib/util/json";
import { instantOf, integer, numberOf, object, text, textMap, time } from "../common/fields";
import { NOISE } from "../common/leaves";
import { shellArgument, usualStep } from "../common/steps";
import { validate } from "../common/validate";
import { labelsOf } from "../common/values";
import { applyWorkload } from "../common/workload";
import type { Format } from "../runtime";
import { nameFromLabels } from "./config";
import { applyOciSpec, OCI_MODELLED, OCI_VOLATILE, ociSpecSchema } from "./spec";

const schema = z.object({
  ID: text,
  Image: text,
  Labels: textMap,
  CreatedAt: time,
  Runtime: object({ Name: text }),
  Spec: ociSpecSchema.nullish(),
  // `nerdctl inspect --mode=native` adds the task.
  Process: object({ Status: object({ Status: text, ExitStatus: integer, ExitTime: time }) }),
});

const TASK_STATUSES = new Map<unknown, Status>([
  ["created", "created"],
  ["running", "running"],
  ["paused", "paused"],
  ["stopped", "exited"],
]);

const TRAITS: Traits = {
  format: "ctr-info",
  label: "ctr containers info",
  tool: "ctr",
  engine: "containerd",
  runWith: "docker",
  listsDefaults: true,
  isBareSpec: true,
};
const MADE_BY_NERDCTL: Traits = { ...TRAITS, tool: "nerdctl", runWith: "nerdctl" };

function ctrStep(container: Container, step: Step): NextStep {
  const isCtrs = container.traits === TRAITS;
  const usual = usualStep(container, step, {
    tool: "nerdctl",
    unit: "containerd",
    target: isCtrs ? container.id : undefined,
  });
  const id = shellArgument(container.id, "CONTAINER");
  const own: Partial<Record<Step["do"], string>> = {
    inspect: "ctr task ls",
    start: `ctr task start ${id}`,
    unpause: `ctr task resume ${id}`,
  };
  return { ...usual, command: (isCtrs && own[step.do]) || usual.command };
}

export const ctr: Format = {
  traits: [TRAITS, MADE_BY_NERDCTL],
  matches: ({ ID, Runtime }) => ID !== undefined && isObject(Runtime) && "Name" in Runtime,
  schema,
  read(source, warn) {
    const record = validate(schema, source.documents[0] ?? {}, /^(ID|Spec)$/, warn);
    const container = blankContainer(TRAITS, source);
    const task = record.Process?.Status;
    container.id = record.ID || null;
    container.image = record.Image || null;
    container.labels = labelsOf(record.Labels, "/0/Labels");
    const restarts = labelOf(container, "containerd.io/restart.count");
    container.state = {
      ...NO_STATE,
      createdAt: instantOf(record.CreatedAt),
      status: TASK_STATUSES.get(task?.Status) ?? null,
      exitCode: numberOf(task?.ExitStatus) ?? null,
      finishedAt: instantOf(task?.ExitTime),
      restartCount: restarts && /^\d+$/.test(restarts.value) ? Number(restarts.value) : null,
    };
    container.at = {
      id: "/0/ID",
      image: "/0/Image",
      createdAt: "/0/CreatedAt",
      status: "/0/Process/Status/Status",
      exitCode: "/0/Process/Status/ExitStatus",
      finishedAt: "/0/Process/Status/ExitTime",
      restartCount: restarts?.at,
    };
    if (record.Spec) applyOciSpec(container, record.Spec, "/0/Spec");
    nameFromLabels(container);
    if (labelOf(container, "nerdctl/name")) container.traits = MADE_BY_NERDCTL;
    applyWorkload(container);
    return { containers: [container] };
  },
  nextStep: ctrStep,
  leaves: {
    of: ({ source }) => source.documents[0] ?? {},
    parts: [],
    modelled: new RegExp(
      `^(Image|Labels|Extensions|Process\\.Status\\.(Status|ExitStatus)|Spec\\.(${OCI_MODELLED}))(\\.|$)`,
    ),
    volatile: [
      [/^(ID|SnapshotKey|SandboxID)$/, NOISE.identity],
      [/^(CreatedAt|UpdatedAt)$/, NOISE.time],
      [/^Process\.(?!Status\.(Status|ExitStatus))/, NOISE.runtime],
      [new RegExp(`^Spec\\.(${OCI_VOLATILE})(\\.|$)`), NOISE.path],
    ],
    unordered: /^Spec\.process\.(env|capabilities)/,
  },
};
