import { Refusal } from "@/lib/model/refusal";
import { CONTROLLER_KINDS, type Base, type Labels, type PodSpec } from "@/lib/model/resource";
import type { Ref } from "@/lib/model/source";
import { ANYWHERE } from "@/lib/parse/cuts";
import { hasAny, isObject, pointerPath, valueAt } from "@/lib/util/json";
import { once } from "@/lib/util/lazy";
import { integer, numberOf, object, textMap, type Integer, type TextMap } from "../../common/fields";
import { fits } from "../../common/fits";
import { labelMap, NAME_AT } from "../metadata";
import { readPod } from "../pod/read";
import { objectFormat } from "./object-format";

export const controller = objectFormat(
  CONTROLLER_KINDS,
  {
    spec: object({ replicas: integer }),
    status: object({
      replicas: integer,
      readyReplicas: integer,
      desiredNumberScheduled: integer,
      currentNumberScheduled: integer,
      numberReady: integer,
    }),
  },
  ({ metadata, spec, status }, base) => {
    const isDaemon = base.kind === "DaemonSet";
    // A count of 0 is left out of the status.
    const counted = (count: Integer): number | null =>
      status && Object.keys(status).length > 0 && !base.kind.endsWith("Job") ? Number(count ?? 0) : null;
    return {
      ...base,
      desired: numberOf(isDaemon ? status?.desiredNumberScheduled : spec?.replicas) ?? null,
      current: counted(isDaemon ? status?.currentNumberScheduled : status?.replicas),
      ready:
        base.kind !== "Deployment" && hasAny(base.source.documents[0], "described")
          ? null
          : counted(isDaemon ? status?.numberReady : status?.readyReplicas),
      revision: Number(metadata?.annotations?.["deployment.kubernetes.io/revision"]) || null,
      templateLabels: templateLabelsOf(base),
      template: once(() => templateOf(base)),
      at: { name: NAME_AT, desired: isDaemon ? "/0/status/desiredNumberScheduled" : "/0/spec/replicas" },
    };
  },
);

const templateAt = (kind: string): Ref =>
  kind === "CronJob" ? "/0/spec/jobTemplate/spec/template" : "/0/spec/template";

function templateLabelsOf({ source, kind }: Omit<Base<string>, "at">): Labels {
  const labels = valueAt(source.documents, ...pointerPath(templateAt(kind)), "metadata", "labels");
  return fits(textMap, labels) ? labelMap(labels as TextMap) : {};
}

/** A template has a Pod's `metadata` and `spec`, so it is read as one. */
function templateOf({ source, kind, name, namespace }: Omit<Base<string>, "at">): PodSpec | null {
  const at = templateAt(kind);
  const template = valueAt(source.documents, ...pointerPath(at));
  if (!isObject(template)) return null;
  const metadata = { ...(isObject(template.metadata) && template.metadata), name, namespace };
  const document = { ...template, metadata, ...(hasAny(source.documents[0], "described") && { described: {} }) };
  try {
    return readPod(
      { documents: [document], cutAt: source.cutAt && ANYWHERE, within: { source, at } },
      () => undefined,
    ).resources[0].spec();
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
