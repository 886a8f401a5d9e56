import { flagSecrets } from "./flags";
import { namedSecret, secretKindOf } from "./names";
import { shapedSecrets } from "./shapes";
import { shifted, type Span } from "./span";

const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,120})(\\?["']|)( ?= ?|: ?)(?!=|\/\/)/g;
const SHELL_WORD = /&&|\|\||[;|]|(?:[^\s;|"'\\&]|&(?!&)|\\[^]|"(?:[^"\\]|\\[^]){0,4000}"|'[^']{0,4000}'){1,4000}/g;
const MAX_VALUE = 8000;
const MAX_NESTING = 3;

/** The secrets in free text: a script, a URL, a connection string, a line of a log. */
export function secretsInText(text: string): Span[] {
  if (text.length < 5) return [];
  return [...shapedSecrets(text), ...assignedSecrets(text), ...scriptSecrets(text, 0)];
}

/** The secrets in a variable's or a label's value. */
export function secretsInValue(name: string, value: string): Span[] {
  const named = namedSecret(name, value);
  // Where only a part is secret, such as a hash after a user name or the password in a URL, the rest is worth keeping.
  const inner = secretsInText(value);
  const isUrlWithPassword = inner.some(({ reason }) => reason.endsWith("in a URL"));
  return named.length > 0 && !isUrlWithPassword ? named : inner;
}

/** The secrets in each word of a list: a command line, or `NAME=value` entries. */
export function secretsInWords(words: string[]): Span[][] {
  const byFlag = flagSecrets(words);
  return words.map((word, i) => {
    if (byFlag[i]?.length) return byFlag[i];
    const isScript = /^(-[a-z]*c|CMD-SHELL|\/c|-command)$/i.test(words[i - 1] ?? "") && /\s/.test(word);
    const [lead, name] = (!isScript && /^(?:--env=|-e(?=[A-Z]))?(\w[^\s=]{0,200})=/.exec(word)) || [];
    return lead && name && !name.includes("://")
      ? shifted(secretsInValue(name, word.slice(lead.length)), lead.length)
      : secretsInText(word);
  });
}

/** `password=x` in a query, a DSN, mount options or a script; `password: x` in a header, YAML or broken JSON. */
function assignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [lead, name = "", closingQuote, operator = ""] = match;
    if (!secretKindOf(name)) continue;
    const start = match.index + lead.length;
    const before = text.charAt(match.index - 1);
    const rest = text.slice(start, start + MAX_VALUE);
    const value = rest.slice(0, valueLength(rest, before));
    const isSpaced = operator !== "=";
    if (operator === ":" && !closingQuote && !/^(x-[\w-]+|authorization)$/i.test(name)) continue;
    // "token: not found" is a sentence; a setting stands alone on its line or is no plain word.
    if (isSpaced && /^[A-Za-z][a-z]*[.,:]?$/.test(value) && !/^ *(\n|$)/.test(rest.slice(value.length))) continue;
    if (isSpaced && (name === "key" || before === "/" || /^[[{]/.test(value))) continue;
    const found = shifted(namedSecret(name, value), start);
    spans.push(...found);
    ASSIGNMENT.lastIndex = found[0]?.end ?? start;
  }
  return spans;
}

function valueLength(rest: string, before: string): number {
  const quoted = /^(?:"(?:[^"\\]|\\[^])*"|'[^']*'|\$\([^)]*\)|\{[^}]*\})/.exec(rest);
  if (quoted) return quoted[0].length;
  const scheme = /^(?:Bearer|Basic|Token) /i.exec(rest)?.[0].length ?? 0;
  const stops: Record<string, RegExp> = {
    "?": /[&#\s"']|$/,
    "&": /[&#\s"']|$/,
    ";": /;|\n|["']?$/,
    ",": /[,\s]|["']?$/,
    '"': /"|\n|$/,
    "'": /'|\n|$/,
  };
  return (
    scheme + rest.slice(scheme).search(stops[before] ?? /\s|;(?=\s|$|[\w ]{1,40}=)|[,&](?=[\w.-]{1,40}=)|&&|["']?$/)
  );
}

function scriptSecrets(text: string, nesting: number): Span[] {
  if (!/(^|\s)-\S/.test(text) || !/\s/.test(text)) return [];
  const words = [...text.matchAll(SHELL_WORD)].map(({ 0: word, index }) => {
    const isQuoted = /^("[^"]*"|'[^']*')$/.test(word);
    return isQuoted ? { word: word.slice(1, -1), offset: index + 1, isQuoted } : { word, offset: index, isQuoted };
  });
  const byFlag = flagSecrets(words.map(({ word }) => word));
  return words.flatMap(({ word, offset, isQuoted }, i) => {
    const spans = byFlag[i]?.length
      ? byFlag[i]
      : isQuoted && nesting < MAX_NESTING
        ? scriptSecrets(word, nesting + 1)
        : [];
    return shifted(spans, offset);
  });
}
