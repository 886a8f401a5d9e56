import type { Span } from "./span";

/** These take a file's path, take a whole URL for the secret, or let a comment in the text switch the others off. */
const UNUSED_RULES = /gcp|basicauth|database-connection-string|filter-comments/;
const LONG_TOKEN = /(?=[\w+/=.-]{0,40}[g-zG-Z])[\w+/=.-]{20}/;
/** Some rules would take quadratic time on a long value, so they see it in overlapping windows. */
const WINDOW = 4000;

interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => object; report(report: { range: [number, number] }): void },
    options: object,
  ): { file?(source: { content: string }): void };
}

export type Scanner = (text: string) => Span[];

/**
 * Secretlint's rules for providers' tokens. They are run directly, because its engine is asynchronous and keeps a
 * profile of every run, which a server would never get back.
 */
export async function loadProviderScanner(): Promise<Scanner> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  let spans: Span[] = [];
  let offset = 0;
  const handlers = (rules as unknown as Rule[])
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => {
      const reason = `${rule.meta.id.split("-rule-")[1]} credential`;
      const report = ({ range }: { range: [number, number] }): void =>
        void spans.push({ start: offset + range[0], end: offset + range[1], reason });
      return rule.create({ createTranslator: () => () => ({}), report }, {});
    });
  return (text) => {
    spans = [];
    if (!LONG_TOKEN.test(text)) return spans;
    for (offset = 0; offset === 0 || offset + WINDOW / 4 < text.length; offset += (WINDOW * 3) / 4) {
      const content = text.slice(offset, offset + WINDOW);
      for (const handler of handlers) handler.file?.({ content });
    }
    return spans;
  };
}
