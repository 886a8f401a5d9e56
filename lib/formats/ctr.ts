import * as z from "zod";
import { blankContainer, labelOf, NO_STATE, type Status } from "@/lib/model/container";
import { isObject } from "@/lib/model/json";
import { labelsOf } from "./common";
import { instantOf, integer, numberOf, object, text, textMap, time } from "./fields";
import { NOISE, type Format } from "./format";
import { nameFromLabels } from "./oci-config";
import { applyOciSpec, OCI_MODELLED, OCI_VOLATILE, ociSpecSchema } from "./oci-spec";
import { validate } from "./validate";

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

export const ctr: Format = {
  matches: ({ ID, Runtime }) => ID !== undefined && isObject(Runtime) && "Name" in Runtime,
  schema,
  read(source, warn) {
    const record = validate(schema, source.documents[0] ?? {}, /^(ID|Spec)$/, warn);
    const container = blankContainer("ctr-info", "ctr", source);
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
    if (labelOf(container, "nerdctl/name")) container.tool = "nerdctl";
    return [container];
  },
  leaves: {
    of: ({ source }) => source.documents[0] ?? {},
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
