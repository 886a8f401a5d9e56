import { DEFAULT_LOGS, type LinkOptions } from "@/lib/share/choices";

export type Choices = Required<Omit<LinkOptions, "scope" | "removeCopies">> & { removeCopies: string[] };

export const DEFAULT_CHOICES: Choices = {
  keep: [],
  remove: [],
  removeCopies: [],
  hideEnv: false,
  logs: DEFAULT_LOGS,
  include: [],
  anonymize: false,
  words: [],
};

export const toggled = <Value>(values: Value[], value: Value, isOn: boolean): Value[] =>
  isOn ? [...values, value] : values.filter((other) => other !== value);
