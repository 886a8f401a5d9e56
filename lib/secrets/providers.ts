import { remembering } from "@/lib/util/lazy";
import type { Secret } from "./text";

/**
 * These take a file's path, take a whole URL for the secret, or let a comment in the text switch the others off. The
 * rule for AWS reports a range that begins at the variable's name, and its keys are found as generated tokens.
 */
const UNUSED_RULES = /aws|gcp|basicauth|database-connection-string|filter-comments/;
/** Slack's rule reports a webhook's whole URL, of which only the last part is secret. */
const WEBHOOK_ADDRESS = /^https:\/\/.*\//i;
/** Some rules would take quadratic time on a long value, so they see it in overlapping windows. */
const WINDOW = 4000;

interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => object; report(report: { range: [number, number] }): void },
    options: object,
  ): { file?(source: { content: string }): void };
}

export interface Scanner {
  scan: (text: string) => readonly Secret[];
  /** Those of many texts in which `scan` finds something. */
  holdersAmong: (texts: Iterable<string>) => string[];
}

/**
 * Secretlint's rules for providers' tokens. They are run directly, because its engine is asynchronous and keeps a
 * profile of every run, which a server would never get back.
 */
export async function loadProviderScanner(): Promise<Scanner> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  let spans: Secret[] = [];
  let offset = 0;
  let content = "";
  const handlers = (rules as unknown as Rule[])
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => {
      const report = ({ range: [start, end] }: { range: [number, number] }): void => {
        const address = WEBHOOK_ADDRESS.exec(content.slice(start, end))?.[0] ?? "";
        spans.push({ start: offset + start + address.length, end: offset + end, rule: "secretlint" });
      };
      return rule.create({ createTranslator: () => () => ({}), report }, {});
    });
  const search = (text: string): Secret[] => {
    spans = [];
    for (offset = 0; offset === 0 || offset + WINDOW / 4 < text.length; offset += (WINDOW * 3) / 4) {
      content = text.slice(offset, offset + WINDOW);
      for (const handler of handlers) handler.file?.({ content });
    }
    return spans;
  };
  const scan = remembering(search);
  return {
    scan,
    // Each call of a rule costs more than a short text does, and nearly all texts hold nothing.
    holdersAmong: (texts) =>
      batchesOf(texts).flatMap((batch) =>
        search(batch.join("\n")).length > 0 ? batch.filter((text) => scan(text).length > 0) : [],
      ),
  };
}

function batchesOf(texts: Iterable<string>): string[][] {
  const batches: string[][] = [];
  let length = Infinity;
  for (const text of texts) {
    if (length + text.length > WINDOW) {
      batches.push([]);
      length = 0;
    }
    batches.at(-1)?.push(text);
    length += text.length + 1;
  }
  return batches;
}
