import type { Impact } from "@/lib/diagnosis/causes";
import { failingLogs } from "@/lib/signals/current";
import { isBroken } from "@/lib/signals/verdicts";
import { outcomeOf } from "@/lib/views/verdict/judge";
import type { Container } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { escapeRegExp } from "@/lib/util/regexp";
import { isShown, LEADS, type Row } from "./change";

const ALARM =
  /error|fatal|panic|fail|invalid|missing|required|unknown|denied|refused|cannot|could not|not (set|found|defined)|exception|too (low|small|few|many)/i;
const LAST_LINES = 30;
const LEAD_ORDER = [...Object.keys(LEADS), undefined];

/** What is known of why one side fails. */
export interface Testimony {
  /** The cause's words, where the fault is its own. */
  cause: string;
  /** The places in its own source that the cause cites. */
  cited: Ref[];
  log: string;
}

export function testimonyOf(container: Container, impact: Impact | undefined): Testimony | undefined {
  if (!impact && !isBroken(outcomeOf(container).code)) return undefined;
  const own = impact?.via ? undefined : impact;
  const { error, message, previous, waiting } = container.state;
  const lines = failingLogs(container).flatMap((log) =>
    log.lines.slice(-LAST_LINES).filter((line) => ALARM.test(line)),
  );
  return {
    // The vaguest cause only quotes the log.
    cause: own && own.cause.code !== "program-failed" ? own.account : "",
    cited: own?.evidence.flatMap(({ source, at }) => (source === container.source ? at : [])) ?? [],
    log: [...lines, error, message, previous?.message, waiting?.message].map((line) => line?.slice(0, 2000)).join("\n"),
  };
}

function hasWord(text: string, word: string | null): boolean {
  if (!word || word.length < 3 || word.length > 200 || !text.includes(word)) return false;
  return new RegExp(String.raw`(?<![\w.-])${escapeRegExp(word)}(?![\w-]|\.\w)`).test(text);
}

/** A variable, a flag or a path goes by its name. A value counts only if it is no word or number that any line may have. */
function names(text: string, { section, key }: Row, value: string | null): boolean {
  const isNamed =
    /^(env|args|mounts|services)$/.test(section) && !key.includes(" ") && key !== "program" && hasWord(text, key);
  const telling = [value, /\/\/(?:[^@/]*@)?([^/?]+)/.exec(value ?? "")?.[1] ?? null].filter(
    (each) => each && /[a-z]/i.test(each) && /[./:_-]/.test(each),
  );
  return isNamed || (/^(env|args|image)$/.test(section) && telling.some((each) => hasWord(text, each)));
}

/** Marks the changes that evidence points to. Each side's testimony is given if that side fails. */
export function markLeads(rows: Row[], before: Testimony | undefined, after: Testimony | undefined): void {
  for (const row of rows.filter((each) => isShown(each) && each.section !== "state" && each.section !== "other")) {
    const sides = [
      { said: before, value: row.before, at: row.beforeAt },
      { said: after, value: row.after, at: row.afterAt },
    ];
    if (sides.some(({ said, value, at }) => said && ((at && said.cited.includes(at)) || names(said.cause, row, value))))
      row.lead = "cause";
    else if (sides.some(({ said, value }) => said && names(said.log, row, value))) row.lead = "log";
    else if (row.section !== "labels" && !before !== !after && row.kind === (after ? "removed" : "added"))
      row.lead = "missing";
  }
}

/** Otherwise, rows keep the order that they have. */
export const byLead = (a: Pick<Row, "lead">, b: Pick<Row, "lead">): number =>
  LEAD_ORDER.indexOf(a.lead) - LEAD_ORDER.indexOf(b.lead);
