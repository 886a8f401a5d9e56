import { commandLinePassword } from "./commands";
import { isLikePassword } from "./generated";
import { accountPassword, namedSecret } from "./names";
import { shifted, type Range } from "./span";

interface ToolFlags {
  /** `-pX`. */
  attached?: RegExp;
  /** `-p X`. */
  separate?: RegExp;
  /** `-u user:X`. */
  userAndPassword?: RegExp;
  /** What stands between the two, if not a colon. */
  separator?: string;
  /** Of a program that is not known: whether what is given to `-p` or `-w` may be a password. */
  mayBe?: (flag: string, value: string) => boolean;
}

/** A password may well begin with a dash; a flag is made of words. */
const FLAG = /^--?[a-zA-Z][a-z\d._-]*$|^--?[a-z]{2,}([A-Z][a-z]+)+[A-Z]{0,3}$|^-+$/;

const USER_FLAG = /^(-[uU]|--?(user(name)?|login))(=|$)|^-[uU](root|admin|sa)$/;
const ENGINE = /(^|\/)(docker|podman|nerdctl|kubectl|ssh|mkdir)$/;
/** No port, path, file or host. */
const MAYBE_PASSWORD = /^(?![/.~$-]|[\d.:]+(\/\w+)?$|\S+\.[a-z]{2,}$)\S{6,}$/;
const PLAIN_WORD = /^[a-z_-]+$/;

/** Beside a user, `-p` is a password far more often than a profile or a pool. */
const LOGGING_IN: ToolFlags = {
  userAndPassword: /^-U$/,
  separator: "%",
  attached: /^-[pP](?!ass|ort)(?=[^\s=]{6,}$)(?=.*[a-z])(?=.*[^a-z_-])/,
  mayBe: (flag, value) =>
    MAYBE_PASSWORD.test(value) && (/^-([pP]|pas)$/.test(flag) || (/^-[wW]$/.test(flag) && !PLAIN_WORD.test(value))),
};
const UNKNOWN: ToolFlags = {
  attached: /^-p(?!ass|ort)(?=[A-Za-z]{5,30}\d{2,6}$)/,
  mayBe: (flag, value) => /^-[pPak]$/.test(flag) && MAYBE_PASSWORD.test(value) && isLikePassword(value),
};

/** Short flags mean a password only to some programs. To most, `-p` is a port. */
const TOOLS: [RegExp, ToolFlags][] = [
  [/^(mysql(?!d$|d_)|mariadb(?!d)|7z|(un)?rar$)[\w-]*$/, { attached: /^-p/ }],
  [/^(redis|valkey|keydb)-(cli|benchmark)$/, { separate: /^-a$/ }],
  [
    /^(mongo(sh|dump|restore|export|import|stat)?|sshpass|cqlsh|cypher-shell|login|rabbitmqadmin|couchbase-cli|cbq|beeline|ncftp\w*|useradd|usermod|pihole)$/,
    { attached: /^-p(?!ass|ort)/, separate: /^-p$/ },
  ],
  [/^(sqlcmd|[io]sql|bcp|(un)?zip|mosquitto_[ps]ub|ipmitool)$/, { attached: /^-P/, separate: /^-P$/ }],
  [/^(consul|nomad|serf)$/, { separate: /^--?encrypt$/ }],
  [
    /^(smb(client|get|cacls|tree)|rpcclient)$/,
    { attached: /^-U[^%]+%/, userAndPassword: /^(-U|--user)$/, separator: "%" },
  ],
  [/^influx$/, { separate: /^-[pt]$/ }],
  [/^(openssl|ss-?(server|local))$/, { separate: /^-k$/ }],
  [/^ssh-keygen$/, { separate: /^-[NP]$/ }],
  [/^slappasswd$/, { separate: /^-s$/ }],
  [/^gitlab-runner$/, { separate: /^-[rt]$/ }],
  [/^(k3s|rke2)$/, { separate: /^-t$/ }],
  [/^(turnserver|coturn)$/, { userAndPassword: /^(-u|--user)$/ }],
  [/^snmp(bulk)?(get|walk|set|trap)$/, { separate: /^-[cAX]$/ }],
  [/^(ttyd|gotty)$/, { userAndPassword: /^-c$/ }],
  [/^(https?|xh)$/, { userAndPassword: /^-a$/ }],
  [/^lftp$/, { userAndPassword: /^-u$/, separator: "," }],
  [/^samba\.sh$/, { userAndPassword: /^-u$/, separator: ";" }],
  [/^ldap\w+$/, { separate: /^-w$/ }],
  [/^(curl|etcdctl)$/, { attached: /^-u[^:]+:/, userAndPassword: /^(-[a-zA-Z]*u|--user|--proxy-user|-U)$/ }],
];

const ANY_TOOL = new RegExp(TOOLS.map(([{ source }]) => source).join("|"));
const flagsOf = (program: string): ToolFlags | undefined =>
  ANY_TOOL.test(program) ? TOOLS.find(([name]) => name.test(program))?.[1] : undefined;

/** The secrets in each word of a command line that are known by the flag before it or in it. */
export function flagSecrets(words: string[]): Range[][] {
  if (!words.some((word) => word.startsWith("-"))) return [];
  // Not `python -u app.py`.
  const hasUser = words.some((word, i) => USER_FLAG.test(word) && !/^-u (-|\S+\.py$)/.test(`${word} ${words[i + 1]}`));
  const unknown: ToolFlags = words.some((word) => ENGINE.test(word)) ? {} : hasUser ? LOGGING_IN : UNKNOWN;
  let tool = unknown;
  return words.map((word, i) => {
    const previous = (words[i - 1] === "\n" ? words[i - 2] : words[i - 1]) ?? "";
    if (!word.startsWith("-")) {
      const spans = valueAfter(previous, word, tool);
      const program = word.length < 200 && spans.length === 0 ? word.slice(word.lastIndexOf("/") + 1) : "";
      tool = /^(&&|\|\|?|;)$/.test(word) ? unknown : (flagsOf(program) ?? tool);
      return spans;
    }
    const equals = word.indexOf("=");
    const attached = word.startsWith("--") ? undefined : tool.attached?.exec(word)?.[0];
    if (attached) return shifted(commandLinePassword(word.slice(attached.length)), attached.length);
    if (equals > 0) return shifted(valueAfter(word.slice(0, equals), word.slice(equals + 1), tool), equals + 1);
    return FLAG.test(word) ? [] : valueAfter(previous, word, tool);
  });
}

function valueAfter(flag: string, value: string, tool: ToolFlags): Range[] {
  if (!flag.startsWith("-") || flag.includes("=")) return [];
  if (tool.separate?.test(flag) || tool.mayBe?.(flag, value)) return commandLinePassword(value);
  const start = value.indexOf(tool.separator ?? ":") + 1;
  if (start > 0 && tool.userAndPassword?.test(flag)) return shifted(commandLinePassword(value.slice(start)), start);
  return /^--?[\w.-]{2,}$/.test(flag) ? [...namedSecret(flag, value), ...accountPassword(flag, value)] : [];
}
