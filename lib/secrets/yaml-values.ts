import { namedSecret, secretKindOf } from "./names";
import { shifted, type Span } from "./span";

const MAX_BLOCK = 20_000;
const LINE_START = /(?:^|\n)([ \t]*(?:- +)?)["']?$/;
/** An anchor or a tag, which stands before the value and is none. */
const PROPERTIES = /^(?:(?:&[\w-]{1,100}|!!?[a-z]{1,20})(?:[ \t]+|(?=\n)))*/;
const BLOCK_SCALAR = /^[|>][+\d-]{0,2}$/;
const COMMENT = /(?:^|[ \t])#.*/;

/**
 * The secrets of a key that starts a line of a longer text, as in a YAML file that a ConfigMap or a variable holds. Its
 * value may have spaces, or stand on the lines below. Undefined if it is an ordinary value after all.
 */
export function yamlValueSecrets(text: string, name: string, nameAt: number, valueAt: number): Span[] | undefined {
  const indent = LINE_START.exec(text.slice(Math.max(nameAt - 200, 0), nameAt))?.[1]?.length;
  const ahead = text.slice(valueAt, valueAt + MAX_BLOCK);
  if (indent === undefined || !(text[nameAt - indent - 1] === "\n" || ahead.includes("\n"))) return undefined;
  const skipped = PROPERTIES.exec(ahead)?.[0].length ?? 0;
  const lineEnd = ahead.search(/\n|$/);
  const line = ahead.slice(skipped, lineEnd);
  const value = (/^["']/.test(line) ? line : line.replace(COMMENT, "")).trimEnd();
  const isPassword = secretKindOf(name) === "password";

  const isBlock = BLOCK_SCALAR.test(value);
  if (!isBlock && value !== "") {
    const isWholeLine = skipped > 0 || (isPassword && !/^["'[{]|,$/.test(value));
    return isWholeLine ? shifted(namedSecret(name, value), valueAt + skipped) : undefined;
  }
  // Below `secrets:` or `auth:` stand names and settings.
  if (!isBlock && !isPassword) return [];
  const spans: Span[] = [];
  const below = /\n([ \t]*)(- +)?(.*)/y;
  below.lastIndex = lineEnd;
  for (let match = below.exec(ahead); match; match = below.exec(ahead)) {
    const [, margin = "", dash = "", rest = ""] = match;
    if (rest === "") continue;
    const isDeeper = margin.length > indent || (!isBlock && dash !== "" && margin.length === indent);
    if (!isDeeper || (!isBlock && /^[\w"'./-]+:(\s|$)/.test(rest))) break;
    const own = isBlock ? dash + rest : rest.replace(COMMENT, "");
    spans.push(...shifted(namedSecret(name, own), valueAt + below.lastIndex - (isBlock ? own : rest).length));
  }
  return spans;
}
