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

export type Scanner = (text: string) => readonly Secret[];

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
  return remembering((text) => {
    spans = [];
    for (offset = 0; offset === 0 || offset + WINDOW / 4 < text.length; offset += (WINDOW * 3) / 4) {
      content = text.slice(offset, offset + WINDOW);
      for (const handler of handlers) handler.file?.({ content });
    }
    return spans;
  });
}
