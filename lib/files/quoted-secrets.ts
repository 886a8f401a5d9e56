const LEFT_OUT = "[A Kubernetes Secret was left out here.]";

const STAMP = /^\d{4}-\d\d-\d\dT\S+ (?:std(?:out|err) [FP] )?/;
const PROMPT = /^(?:\S{0,100} ?|PS .{1,100})[$#%>] +(?:sudo )?(kubectl|oc|k|docker|podman|nerdctl|crictl) (.*)/;
const OBJECT_LINE = /^(?:\s|$|- |[[\]{},]+$|(?:apiVersion|kind|metadata|type|immutable|items|data|stringData):)/;
const SECRET_KIND = /\bkind\\*["']?: ?\\*["']?Secret(?:List)?\b/;
const VALUES = /\b(?:data|stringData)\\*["']?:/;

/** A log without the Secrets that were printed into it, whole or by a command whose output follows its prompt. */
export function withoutQuotedSecrets(lines: string[], lacksStart: boolean): string[] {
  if (!lines.some((line) => /secret/i.test(line))) return lines;
  const kept: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const isAskedFor = asksForSecret(lines[start] ?? "");
    if (isAskedFor) while (end < lines.length && !endsOutput(lines[end] ?? "")) end++;
    else if (isObjectLine(lines[start])) while (isObjectLine(lines[end])) end++;
    const block = lines.slice(start, end);
    const has = (pattern: RegExp): boolean => block.some((line) => pattern.test(line));
    // kubectl prints the values before the kind, so their key may be above the cut.
    const isSecret = isAskedFor || (has(SECRET_KIND) && (has(VALUES) || (lacksStart && start === 0)));
    for (const line of isSecret ? [LEFT_OUT] : block) kept.push(line);
  }
  return kept;
}

const isObjectLine = (line: string | undefined): boolean =>
  line !== undefined && OBJECT_LINE.test(line.replace(STAMP, ""));
const endsOutput = (line: string): boolean => PROMPT.test(line) || STAMP.test(line);

function asksForSecret(line: string): boolean {
  const [, tool = "", command = ""] = PROMPT.exec(line) ?? [];
  return /^(kubectl|oc|k)$/.test(tool) && /[ ,]secrets?(?![\w-])/.test(command) && !/(^| )logs /.test(command);
}
