import { isUncut } from "@/lib/intake/cuts";
import type { Container, Dump, Source } from "@/lib/model/container";
import type { JsonObject } from "@/lib/model/json";
import { Refusal } from "@/lib/model/refusal";
import type { Settings } from "@/lib/model/settings";
import { applyAttachments } from "./attachments";
import { kubeletAnnotation, workloadOf } from "./common";
import { crictl } from "./crictl";
import { ctr } from "./ctr";
import { dockerDisk } from "./docker-disk";
import { dockerInspect } from "./docker-inspect";
import type { Format, Leaves, Warn } from "./format";
import { kubernetesPod } from "./kubernetes-pod";
import { refuseDocument } from "./near-misses";
import { nerdctl } from "./nerdctl";
import { ociConfig } from "./oci-config";
import { podman } from "./podman";

/** The first that matches reads the document. */
export const FORMATS: Format[] = [kubernetesPod, crictl, ociConfig, ctr, podman, dockerDisk, nerdctl, dockerInspect];

export function formatOf(document: JsonObject): Format | undefined {
  return FORMATS.find((format) => format.matches(document));
}

export function readSource(source: Source, warn: Warn = () => undefined): Container[] {
  const [document = {}] = source.documents;
  const format = formatOf(document);
  if (!format) throw refuseDocument(document);
  const containers = format.read(source, warn);
  if (containers.length === 0)
    throw new Refusal("invalid", "This Pod lists no containers: spec.containers is missing or empty.");
  for (const container of containers) {
    if (source.cutAt !== undefined) dropCutLists(container);
    container.workload ??= workloadOf(container.labels);
    if (container.workload?.kind === "pod") applyKubeletMarks(container);
    if (source.documents.length > 1) applyAttachments(container);
  }
  return containers;
}

export function leavesOf({ source }: Container): Leaves {
  return (formatOf(source.documents[0] ?? {}) ?? dockerInspect).leaves;
}

/** A setting cannot be marked as incomplete, so one that is a list and lost something is not recorded. */
function dropCutLists({ settings, at, source }: Container): void {
  for (const name of Object.keys(settings) as (keyof Settings)[]) {
    const ref = at[name];
    if (Array.isArray(settings[name]) && ref && !isUncut(source.cutAt, ref)) delete settings[name];
  }
}

/** The kubelet makes a new container for each attempt, so the engine's own count stays 0 and its timeout is unused. */
function applyKubeletMarks(container: Container): void {
  const restarts = kubeletAnnotation(container.labels, "container.restartCount");
  if (restarts && /^\d{1,15}$/.test(restarts.value)) {
    container.state = { ...container.state, restartCount: Number(restarts.value) };
    container.at = { ...container.at, restartCount: restarts.at };
  }
  const grace = kubeletAnnotation(container.labels, "pod.terminationGracePeriod");
  if (grace && /^\d{1,15}$/.test(grace.value)) {
    container.settings.stopTimeout = Number(grace.value);
    container.at = { ...container.at, stopTimeout: grace.at };
  }
}

/** The dump that a list of already validated sources makes. */
export function dumpOf(sources: Source[], notices: Dump["notices"]): Dump {
  return { sources, containers: sources.flatMap((source) => readSource(source)), notices };
}
