/** What to do next, which each runtime turns into a command of its own. */
export type Step =
  | {
      do:
        | "logs"
        | "kernel-log"
        | "engine-log"
        | "events"
        | "health"
        | "describe"
        | "start"
        | "unpause"
        | "remove"
        | "inspect"
        | "fuller-dump"
        | "image"
        | "networks"
        | "volumes"
        | "addresses"
        | "disk"
        | "gpu";
    }
  | { do: "find-port"; port: string }
  | { do: "list-path"; path: string };

export interface NextStep {
  command: string;
  purpose: string;
}

/** In a Pod, each of these comes down to reading its events. */
export const ANSWERED_BY_EVENTS = new Set<Step["do"]>([
  "describe",
  "events",
  "start",
  "unpause",
  "image",
  "networks",
  "volumes",
]);
