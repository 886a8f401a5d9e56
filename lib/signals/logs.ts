import type { Log } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { memoised } from "@/lib/util/lazy";
import { TIMESTAMP, withoutTimestamp } from "./timestamps";

/** The first pattern that a line meets names it: "Access denied for user" is about a password, not a file. */
const KINDS = {
  credentials:
    /Access denied for user|password authentication failed|authentication failed|WRONGPASS|NOAUTH|invalid (username-)?password|ACCESS[_-]REFUSED|Login failed for user|bad auth\b|AuthenticationFailed|invalid credentials/i,
  saturated:
    /too many (connections|clients)|max number of clients reached|remaining connection slots are reserved|max_(user_)?connections.{0,40}(exceeded|reached|resource)/i,
  "unknown-host":
    /no such host|UnknownHostException|Name or service not known|Name does not resolve|failure in name resolution|ENOTFOUND|EAI_AGAIN|could not (resolve|translate) host|host not found|could not be resolved|bad address '|Unknown (MySQL )?(server )?host|getaddrinfo.{0,40}failed|server misbehaving|produced zero addresses|lookup \S+( on \S+)?: .{0,80}(timeout|refused)/i,
  refused:
    /connection (to \S+ )?refused|ECONNREFUSED|actively refused|Can't connect to (MySQL )?server|Communications link failure/i,
  unreachable:
    /no route to host|E(HOST|NET)UNREACH|(network|host) is unreachable|UnreachableException|ETIMEDOUT|(connect|connection|dial|upstream).{0,120}(timed out|timeout)|no (servers|instances) available|no (healthy|live) upstream|(not possible|unable|failed) to connect|(could not|cannot|can't) connect/i,
  "address-in-use": /address already in use|address in use|EADDRINUSE|port \d+ (was|is) already in use/i,
  "no-space":
    /no space left on device|ENOSPC(?!.*watchers)|disk quota exceeded|disk (is )?full|not enough space on the disk/i,
  "short-write": /\b(short|partial|incomplete) write\b.{0,60}\b(file|disk)\b/i,
  heap: /OutOfMemoryError: (Java heap|GC overhead|Metaspace)|heap out of memory/,
  "exec-format": /exec format error|cannot execute binary file/i,
  "no-executable":
    /^exec \S+: no such file|\b(ba|a|da)?sh: (\d+: |line \d+: )?\S+: (command )?not found$|: command not found$|exec: .{0,200}not found|executable file not found/i,
  "bad-argument":
    /unknown (shorthand |long )?(sub)?(flag|option|command|argument)|flag provided but not defined|unrecogni[sz]ed (\w+ )?(option|argument|command|flag)|(invalid|illegal|bad) option|no such (option|command)|unexpected argument|invalid choice/i,
  "missing-variable":
    /\b[A-Z][A-Z\d]*_[A-Z\d_]+\b["'`]?:? (environment variable )?(is |was )?(not set|not defined|required|must be set|missing|unset|unbound variable|parameter (null or )?not set)|[Vv]ariable \S+ (is )?(not set|required|must be set)|[Mm]issing (required )?env(ironment)?( var(iable)?)?|KeyError: '[A-Z][A-Z\d_]+'|Could not resolve placeholder|^\s*Field required \[type=missing|You (must|need to) specify .{0,40}\b[A-Z]+_[A-Z_]+/,
  denied: /permission denied|EACCES|EROFS|read-only file system|operation not permitted|AccessDeniedException/i,
};

export type LogSignalId = keyof typeof KINDS;

/** A line of a log that names a reason for failing. */
export interface LogSignal {
  kind: LogSignalId;
  /** Without the runtime's timestamp. */
  text: string;
  isWarning: boolean;
  time: number | null;
  host: string | null;
  port: number | null;
  /** How many messages follow it. A stack trace counts for none. */
  fromEnd: number;
  index: number;
  at: Ref;
}

/** A server that turns a client away writes the client's own signal. */
const ABOUT_A_CLIENT = /\[\d+\] (\S+ )?FATAL: +password authentication|\[(Note|Warning)\].{0,40}Access denied/;
const WARNING = /^.{0,80}\b(WARN(ING)?|[Ww]arn(ing)?)\b/;

const TRACE = /^\s*$|^\s+(at |\.\.\. \d+ |File "|\^)|^\s*Caused by: |^\t|^goroutine \d+|^[\w./*-]+\(.*\)$/;

/** Whether a line counts in a signal's distance from the end. */
export const isMessage = (line: string): boolean => !TRACE.test(withoutTimestamp(line.slice(0, 1500)).trimEnd());

const HINT =
  /denied|fail|pass|auth|refused|credentials|conn|client|host|resol|known|found|addr|lookup|time|unreach|available|upstream|in use|space|disk|write|exec|option|flag|argument|command|choice|set\b|defined|required|missing|unbound|KeyError|specify|permitted|read-only|misbehaving|memory|E[A-Z_]{4}/i;

const NAME = String.raw`[a-z\d][\w.-]{0,252}`;
const HOSTS = [
  String.raw`lookup (${NAME})`,
  String.raw`UnknownHostException: (${NAME})`,
  String.raw`(?:ENOTFOUND|EAI_AGAIN) (${NAME})`,
  String.raw`upstream:? \\?"(?:\w+://)?(${NAME})(?::(\d+))?`,
  String.raw`host=\\?['"](${NAME})\\?['"], port=(\d+)`,
  String.raw`(?:server (?:at|on)|host(?: name)?:?|bad address|getaddrinfo for|for service:?) \\?['"]?(${NAME})(?<!\b(?:is|not))(?::(\d+))?(?:[^:]{0,60}port (\d+))?`,
  String.raw`connect to (${NAME}) port (\d+)`,
  String.raw`(?<![\w.:-])((?:[a-z][\w.-]{0,252}|\d{1,3}(?:\.\d{1,3}){3}|\[?::1\]?))(?:/[\d.]+)?(?<!\.(?:go|java|py|js|ts|rb|rs|cs|php|cc?|cpp|kt))(?<![Tt]\d\d):(\d{2,5})(?![\d.]\d|:\d)`,
].map((pattern) => new RegExp(pattern, "i"));

function addressIn(text: string): Pick<LogSignal, "host" | "port"> {
  const match = HOSTS.map((pattern) => pattern.exec(text)).find(Boolean);
  const port =
    match?.[2] ??
    match?.[3] ??
    /(?:\bport |[\d\]:*\s]:)(\d{2,5})\b(?![:.]\d)/i.exec(text.replace(/\d\d:\d\d:\d\d/g, ""))?.[1];
  const host = match?.[1]?.replace(/^\[|[\].]$/g, "").toLowerCase() ?? null;
  return { host, port: port ? Number(port) : null };
}

/** The signals at the end of a log, the last one first. */
export const signalsIn = memoised(({ lines, at }: Log): LogSignal[] => {
  const signals: LogSignal[] = [];
  let fromEnd = 0;
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = (lines[index] ?? "").slice(0, 1500);
    const [stamp = "", instant] = TIMESTAMP.exec(line) ?? [];
    const text = line.slice(stamp.length).trimEnd();
    const kind = HINT.test(text)
      ? (Object.keys(KINDS) as LogSignalId[]).find((name) => KINDS[name].test(text))
      : undefined;
    const time = instant ? Date.parse(instant) : null;
    if (kind && !ABOUT_A_CLIENT.test(text))
      signals.push({
        kind,
        text,
        isWarning: WARNING.test(text),
        time,
        ...addressIn(text),
        fromEnd,
        index,
        at: `${at}/${index}`,
      });
    if (isMessage(line)) fromEnd++;
  }
  return signals;
});

export const SATURATED = KINDS.saturated;

export const isAboutCall = ({ kind }: LogSignal): boolean =>
  kind === "refused" || kind === "unreachable" || kind === "unknown-host" || kind === "saturated";
