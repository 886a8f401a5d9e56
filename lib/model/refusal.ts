export const REFUSAL_CODES = [
  "empty",
  "unreadable",
  "not-a-container",
  "invalid",
  "too-large",
  "rate-limited",
  "not-found",
  "unauthorized",
  "forbidden",
  "unavailable",
  "bad-request",
] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

/**
 * For a caller that has another use for the input. `unrecognised`: it is nothing that is known by name, so it may be a
 * log. `needs-containers`: it belongs with a dump, as events do. `one-file`: the limit is on one file, so the rest of a bundle can be read.
 */
export type RefusalReason = "unrecognised" | "needs-containers" | "one-file";

/** An expected failure. Its message is written for the person: the cause, and what to do. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly reason?: RefusalReason,
  ) {
    super(message);
    this.name = "Refusal";
  }

  /** The server is several bundles that share one store, and each bundle has its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "Refusal";
  }
}

/** Something about the input itself: text that was skipped, a file cut short, an entry that could not be read. */
export interface Notice {
  code: string;
  message: string;
}

export type Note = (code: string, message: string) => void;
