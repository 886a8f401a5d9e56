import type { RedactOptions } from "@/lib/redact/redactor";

/** What a link leaves behind unless it is asked for, beside whole logs. */
export const CATEGORIES = ["config-files", "unused-config"] as const;
export type Category = (typeof CATEGORIES)[number];

export const isCategory = (name: string): name is Category => CATEGORIES.some((category) => category === name);

export type LogChoice = "none" | "quoted" | "all";

/** The page, the command line and the API all start from this. */
export const DEFAULT_LOGS: LogChoice = "quoted";

export interface LinkOptions extends RedactOptions {
  logs?: LogChoice;
  include?: Category[];
  anonymize?: boolean;
  /** Further words that get a pseudonym, such as the company's name. */
  words?: string[];
}
