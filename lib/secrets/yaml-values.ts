import { namedSecret, secretKindOf } from "./names";
import { shifted, type Range } from "./span";

const MAX_BLOCK = 20_000;
const LINE_START = /(?:^|\n)([ \t]*(?:- +)?)["']?$/;
/** An anchor or a tag, which stands before the value and is none. */
const PROPERTIES = /^(?:(?:&[\w-]{1,100}|!!?[a-z]{1,20})(?:[ \t]+|(?=\r?\n)))*/;
const BLOCK_SCALAR = /^[|>][+\d-]{0,2}$/;
const FLOW_ITEM =
  /(?:[\s,]|#[^\n]{0,300}\n)*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?:\[redacted-[\w-]+\]|[^\s,[\]{}#])+(?: +[^\s,[\]{}#]+)*)/y;
const FLOW_END = /^(?:[\s,]|#[^\n]{0,300}\n)*\](?![^\s,})])/;
const LIST_OF_SECRETS = /(^|(api|auth|access|bearer|admin|secret).?)tokens$|api.?keys$/i;
const COMMENT = /(?:^|[ \t])#.*/;
const KEY = /^["']?([\w./<-]+)["']?:(?:\s+|$)/;

/** Below `secrets:` or `auth:` stand names and settings. */
const holdsSecrets = (name: string): boolean => secretKindOf(name) === "password" || LIST_OF_SECRETS.test(name);
const holdsSeveral = (name: string): boolean => /s$/i.test(name) && holdsSecrets(name);

/**
 * The secrets of a key that starts a line of a longer text, as in a YAML file that a ConfigMap or a variable holds. Its
 * value may have spaces, or stand on the lines below. Undefined if it is an ordinary value after all.
 */
export function yamlValueSecrets(text: string, name: string, nameAt: number, valueAt: number): Range[] | undefined {
  const indent = LINE_START.exec(text.slice(Math.max(nameAt - 200, 0), nameAt))?.[1]?.length;
  const ahead = text.slice(valueAt, valueAt + MAX_BLOCK);
  if (indent === undefined || !(text[nameAt - indent - 1] === "\n" || ahead.includes("\n"))) return undefined;
  const skipped = PROPERTIES.exec(ahead)?.[0].length ?? 0;
  const lineEnd = ahead.search(/\r?\n|$/);
  const line = ahead.slice(skipped, lineEnd);
  const value = (/^["']/.test(line) ? line : line.replace(COMMENT, "")).trimEnd();
  const isBlock = BLOCK_SCALAR.test(value);
  if (!isBlock && value !== "") {
    const isWholeLine = skipped > 0 || (secretKindOf(name) === "password" && !/^["'[{]|,$/.test(value));
    return isWholeLine ? shifted(namedSecret(name, value), valueAt + skipped) : undefined;
  }
  if (!isBlock && !holdsSecrets(name)) return [];
  return shifted(secretsBelow(name, ahead.slice(lineEnd), indent, isBlock), valueAt + lineEnd);
}

/** In the lines of a block scalar, a list or a map. */
function secretsBelow(name: string, text: string, indent: number, isBlock: boolean): Range[] {
  const spans: Range[] = [];
  let first: { margin: string; dash: string } | undefined;
  for (const { 0: line, 1: margin = "", 2: dash = "", 3: rest = "", index } of text.matchAll(
    /\r?\n([ \t]*)(- +)?(.*)/gy,
  )) {
    const own = isBlock ? dash + rest : rest.replace(COMMENT, "");
    if (own === "") continue;
    if (margin.length <= indent && (isBlock || dash === "" || margin.length < indent)) break;
    first ??= { margin, dash };
    const start = index + line.length - (isBlock ? own : rest).length;
    const [lead, key] = (isBlock ? null : KEY.exec(own)) ?? [];
    if (!lead) spans.push(...shifted(namedSecret(name, own), start));
    else if (!holdsSeveral(name)) break;
    // A list's entries describe their secret, and a map's keys say whose it is.
    else if (first.dash ? key === "value" : margin === first.margin && key !== "<<")
      spans.push(...shifted(namedSecret(`${name}.${key}`, own.slice(lead.length)), start + lead.length));
  }
  return spans;
}

/** The items of `[a, b]`, on however many lines. Undefined unless they are plain values, and the list is whole or they are quoted. */
export function flowListSecrets(name: string, whole: string, valueAt: number): Range[] | undefined {
  if (whole[valueAt] !== "[" || !holdsSeveral(name)) return undefined;
  const text = whole.slice(valueAt, valueAt + MAX_BLOCK);
  const spans: Range[] = [];
  let end = (FLOW_ITEM.lastIndex = 1);
  for (let match = FLOW_ITEM.exec(text); match; match = FLOW_ITEM.exec(text)) {
    const [, item = ""] = match;
    end = FLOW_ITEM.lastIndex;
    spans.push(...shifted(namedSecret(name, item), end - item.length));
  }
  const isList = FLOW_END.test(text.slice(end)) || (spans.length > 0 && /^\[\s*["']/.test(text));
  return isList && !text.startsWith("[redacted-") ? shifted(spans, valueAt) : undefined;
}
