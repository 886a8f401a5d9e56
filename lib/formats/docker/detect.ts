import { isObject, member, valueAt, type JsonObject } from "@/lib/model/json";

const has = (value: unknown, ...keys: string[]): boolean =>
  isObject(value) && keys.some((key) => Object.hasOwn(value, key));

const STATE_KEYS = ["Running", "ExitCode", "OOMKilled", "StartedAt", "Health"];

/** An inspect entry or on-disk file, whole or in part. An image has `Id` and `Config` too, but no state or command. */
export function isDockerShaped(document: JsonObject): boolean {
  if (has(document, "RepoTags", "RootFS", "ContainerConfig", "Names", "InfraContainerID", "NumContainers"))
    return false;
  if (has(document.State, "Status", ...STATE_KEYS)) return true;
  if (has(document, "Id", "ID") && (has(document, "Path") || (has(document, "State") && has(document, "Config"))))
    return true;
  return (
    has(document.HostConfig, "NetworkMode", "Binds", "Memory", "RestartPolicy") ||
    (has(document.Config, "Env", "Cmd", "Image") && !has(document, "Architecture")) ||
    has(document.NetworkSettings, "Networks", "Ports") ||
    has(valueAt(document, "Mounts", 0), "Destination")
  );
}

export function isOnDisk(document: JsonObject): boolean {
  const hasStatus = member(document.State, "Status") !== undefined;
  return !hasStatus && !has(document, "HostConfig") && has(document, "ID", "MountPoints", "StreamConfig");
}

export function isPodman(document: JsonObject): boolean {
  return has(document, "OCIRuntime", "ImageName") || has(document.State, "OciVersion");
}

export function isNerdctl(document: JsonObject): boolean {
  const labels = valueAt(document, "Config", "Labels");
  if (has(labels, "nerdctl/namespace", "nerdctl/name", "nerdctl/state-dir")) return true;
  const namesImage = typeof document.Image === "string" && !/^(sha256:)?[0-9a-f]*$/.test(document.Image);
  return namesImage && has(document.State, "Status") && !has(document.State, "OOMKilled") && has(document, "Driver");
}

export function isHostConfig(document: JsonObject): boolean {
  return has(document, "NetworkMode") && has(document, "RestartPolicy", "Binds") && !has(document, "State");
}

/** The end of a part of an inspect entry, which has lost the keys that usually tell it, put back where it belongs. */
export function wrapTail(document: JsonObject): JsonObject | undefined {
  if (has(document, "RestartPolicy", "ReadonlyRootfs", "Memory", "PidsLimit", "MaskedPaths"))
    return { HostConfig: document };
  if (has(document, "Entrypoint", "WorkingDir")) return { Config: document };
  return has(document, "Networks") ? { NetworkSettings: document } : undefined;
}

/** A part of an inspect entry that was printed or copied alone, put back where it belongs. */
export function wrapFragment(document: JsonObject): JsonObject | undefined {
  if (has(document, "Id", "ID", "Names")) return undefined;
  // A health probe has an ExitCode too, which is not the container's.
  if (has(document, "Output")) return undefined;
  if (has(document, "FailingStreak")) return { State: { Health: document } };
  if (has(document, ...STATE_KEYS)) return { State: document };
  if (has(document, "Env") && has(document, "Cmd", "Image", "Hostname")) return { Config: document };
  if (has(document, "Env") && Array.isArray(document.Env)) return { Config: document };
  if (has(document, "Networks") && has(document, "Ports", "SandboxID")) return { NetworkSettings: document };
  return undefined;
}
