import { remembering } from "@/lib/util/lazy";
import { NO_SPANS, type Span } from "./span";

/**
 * These take a file's path, take a whole URL for the secret, or let a comment in the text switch the others off. The
 * rule for AWS reports a range that begins at the variable's name, so shapes.ts has its pattern instead.
 */
const UNUSED_RULES = /aws|gcp|basicauth|database-connection-string|filter-comments/;
/** A provider's token starts with letters, which tells it from an id in hexadecimal. */
const LONG_TOKEN = /(?:^|[^\w.-])[\da-fA-F_.-]*[g-zG-Z][\w.-]{18}/;
/** These can be shorter. */
const SHORT_TOKEN = /xox[a-z]-|xapp-|hooks\.slack\.com|_authToken=|x-oauth-basic/i;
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

export type Scanner = (text: string) => readonly Span[];

/**
 * Secretlint's rules for providers' tokens. They are run directly, because its engine is asynchronous and keeps a
 * profile of every run, which a server would never get back.
 */
export async function loadProviderScanner(): Promise<Scanner> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  let spans: Span[] = [];
  let offset = 0;
  let content = "";
  const handlers = (rules as unknown as Rule[])
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => {
      const reason = `${rule.meta.id.split("-rule-")[1]} credential`;
      const report = ({ range: [start, end] }: { range: [number, number] }): void => {
        const address = WEBHOOK_ADDRESS.exec(content.slice(start, end))?.[0] ?? "";
        spans.push({ start: offset + start + address.length, end: offset + end, reason });
      };
      return rule.create({ createTranslator: () => () => ({}), report }, {});
    });
  const scan = remembering((text) => {
    spans = [];
    for (offset = 0; offset === 0 || offset + WINDOW / 4 < text.length; offset += (WINDOW * 3) / 4) {
      content = text.slice(offset, offset + WINDOW);
      for (const handler of handlers) handler.file?.({ content });
    }
    return spans;
  });
  return (text) => (text.length > 18 && (LONG_TOKEN.test(text) || SHORT_TOKEN.test(text)) ? scan(text) : NO_SPANS);
}
