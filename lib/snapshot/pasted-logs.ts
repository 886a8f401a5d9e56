import { tailOf, type LogPart } from "@/lib/files/log-tail";
import { MIB } from "@/lib/util/units";

/** A log that was pasted below a dump, under the command that printed it or a heading. */
const PASTED =
  /^(?:[^\n"$#%]{0,120}[$#%>] +(?:sudo )?(?:kubectl|oc|k|docker|podman|nerdctl|crictl)\b([^\n|]{0,200}? logs\b[^\n|]{0,200}).*|(?:Container |Pod )?[Ll]ogs?:)\n(?:\n?```\w*\n)?/gm;
const END_OF_PASTED =
  /^(?:```|(?:\S{0,100} ?)[$#%] +(?:sudo )?(?:kubectl|oc|k|docker|podman|nerdctl|crictl)\b|Name: +\S+\nNamespace:)/m;

export function extractPastedLogs(text: string): { rest: string; logs: LogPart[] } | undefined {
  if (text.length > MIB || !/[Ll]ogs?\b/.test(text)) return undefined;
  const logs: LogPart[] = [];
  let [rest, done] = ["", 0];
  for (const { 0: lead, 1: command = "", index } of text.matchAll(PASTED)) {
    if (index < done) continue;
    const start = index + lead.length;
    const length = text.slice(start).search(END_OF_PASTED);
    const end = length === -1 ? text.length : start + length;
    logs.push({ ...ownerInCommand(command), lines: tailOf(text.slice(start, end)) });
    rest += text.slice(done, index) + text.slice(index, end).replace(/[^\n]+/g, "");
    done = end;
  }
  return logs.length > 0 ? { rest: rest + text.slice(done), logs } : undefined;
}

function ownerInCommand(command: string): Omit<LogPart, "lines"> {
  const container = / (?:-c|--container)[ =](\S+)/.exec(command)?.[1];
  const words = command
    .replace(/^.*? logs/, "")
    .replace(/ (?:-[cnl]|--(?:container|namespace|tail|since|context))[ =]\S+| -\S+| 2>&1/g, "")
    .trim()
    .split(/\s+/);
  const [target, second = container] = words.map((word) => word.replace(/^\w+\//, ""));
  return {
    owner: [target, second].filter(Boolean).join("/") || undefined,
    isPrevious: / (-p|--previous)\b/.test(command),
  };
}
