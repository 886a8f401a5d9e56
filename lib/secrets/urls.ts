import type { Range } from "./span";

// People leave `@`, `/`, `#` and spaces in passwords unescaped, so no URL parser can tell where one ends. Where a text
// can be read in two ways, the longer password wins: a tail that is left would look redacted.

const MAX_LENGTH = 2000;
const SCHEME = /[a-z][\w+.:-]{0,40}$/i;
/** Schemes whose paths hold an `@` for other reasons: a user's page, a package's version, a revision. */
const HAS_PATHS = /(^|[+:])(https?|wss?|git|ssh|s?ftps?|file|s3|gs|oci|docker|rsync|smb)$/i;
const HOST = /^(\[[\da-f:.]+\]|[\w.$({})-]+)(:[\w$({})]+)?(?=$|[/?#,;&\s"'<>\])])/i;
const PORT = /^(\d{1,5}|\$[({]\w+[)}]|\$[A-Z_]+)(?=$|#\/|[/?,;\s"'<>)]|[.:](\s|$))/;
const NO_SECRET = /^(|\*+|\$\{\w+\}|\$\(\w+\)|\$[A-Z_]+|\[redacted-[\w-]+\])$/;

/** Passwords and tokens in the user part of URLs. */
export function urlSecrets(text: string): Range[] {
  if (!text.includes("@")) return [];
  const spans: Range[] = [];
  for (let mark = text.indexOf("://"); mark !== -1;) {
    const [start, next] = [mark + 3, text.indexOf("://", mark + 3)];
    const rest = text.slice(start, Math.min(next === -1 ? Infinity : next, start + MAX_LENGTH));
    const span = rest.includes("@") ? secretAfter(text.slice(Math.max(mark - 200, 0), mark), rest) : undefined;
    if (span) spans.push({ ...span, start: start + span.start, end: start + span.end });
    mark = next;
  }
  return spans;
}

function secretAfter(before: string, rest: string): Range | undefined {
  const scheme = SCHEME.exec(before.slice(-40))?.[0] ?? "";
  const url = rest.slice(0, lengthOf(before.slice(0, before.length - scheme.length), rest));
  const [user = "", colon] = /^([^\s:/?#[]*)(:)?/.exec(url)?.slice(1) ?? [];
  const token = user.slice(0, Math.max(user.lastIndexOf("@"), 0));
  // `git@host:org/repo.git@main` has no password.
  const isPastUser = token !== "" && /git|ssh/.test(scheme);
  const end = colon && !isPastUser ? passwordEnd(url, user.length + 1, HAS_PATHS.test(scheme)) : -1;
  if (end === -1) return isToken(token) ? { start: 0, end: token.length } : undefined;
  const password = url.slice(user.length + 1, end);
  if (isToken(user) && /^(|x|x-oauth-basic)$/.test(password)) return { start: 0, end: user.length };
  return NO_SECRET.test(password) ? undefined : { start: user.length + 1, end };
}

/** A URL that is a whole value, or is quoted, may hold spaces. In a sentence it ends at one, once it has a host. */
function lengthOf(lead: string, rest: string): number {
  const quote = /["']$/.exec(lead)?.[0];
  const line = rest.slice(0, rest.search(/[\r\n]|<\/[\w:-]+>|$/));
  if (quote) return line.includes(quote) ? line.indexOf(quote) : line.length;
  if (/^([\w.-]+=)?$/.test(lead)) return line.length;
  const word = line.slice(0, line.search(/[\s"]|$/));
  const isUnfinished = /^[^:/@]*:[^@]+$/.test(word) && !PORT.test(word.slice(word.indexOf(":") + 1));
  // `app:P@ss word@db/x`: what seemed the host is a bare word, and the next word ends in a surer one.
  const withNextWord = /^[^\s@]+@\w+ [^\s@"]{1,100}@[\w.-]+[:/][^\s"]*/.exec(line)?.[0];
  if (withNextWord) return withNextWord.length;
  return (isUnfinished && /^[^@"]{1,100}@[^\s"]*/.exec(line)?.[0].length) || word.length;
}

/** The offset of the `@` that ends the password which starts at `start`, or -1 if a port stands there. */
function passwordEnd(url: string, start: number, hasPaths: boolean): number {
  const port = PORT.exec(url.slice(start))?.[0];
  const mayBePort = port !== undefined && !(Number(port) > 65535);
  let end = -1;
  for (let at = url.indexOf("@", start); at !== -1; at = url.indexOf("@", at + 1)) {
    // What the host would be if the password had ended earlier, or if there were none.
    const earlier = end === -1 ? (mayBePort ? url.slice(0, at) : "") : url.slice(end + 1, at);
    if (earlier && isPastHost(earlier, url.slice(at + 1, at + 300), hasPaths)) break;
    end = at;
  }
  return end;
}

/** Whether an `@` between these two texts stands in a path, a query or other words that follow a host. */
function isPastHost(before: string, after: string, hasPaths: boolean): boolean {
  const [host = "", name = "", port] = HOST.exec(before) ?? [];
  const tail = before.slice(host.length);
  if (host === "" || tail === "") return false;
  const isSurelyHost = port !== undefined || /\.[a-z]{2,}$|^[\d.]{7,15}$|^localhost$/.test(name);
  if (!isSurelyHost && !tail.startsWith("/")) return false;
  if (
    /[?&;\s]-{0,2}[\w.-]{1,60}=[^&]*$/.test(tail.slice(-300)) ||
    (hasPaths && tail.endsWith("/")) ||
    /^sha\d+:/.test(after)
  )
    return true;
  if (/\s/.test(tail)) return /\s\S+\s/.test(tail) || /\./.test(name) || /^[\w-]+(\.[\w-]+)+$/.test(after);
  const isHostAfter = /^[\w.-]+:\d/.test(after) || (!name.includes(".") && /^[\w-]+(\.[a-z][\w-]*)+\//.test(after));
  return hasPaths && isSurelyHost && !/^#(?!\/)/.test(tail) && !isHostAfter;
}

function isToken(word: string): boolean {
  return word.length >= (/[a-z][A-Z]/.test(word) ? 12 : 16) && /^[\w-]+$/.test(word) && /\d/.test(word);
}
