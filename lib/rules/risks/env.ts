import { flagsOf } from "@/lib/graph/args";
import { addressesIn } from "@/lib/graph/services/addresses";
import { isLoopback } from "@/lib/graph/services/service";
import type { Container, EnvVar } from "@/lib/model/container";
import { groupBy, unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/text";
import { verb, type Hit, type Risk } from "./risk";

const DATA_STORE =
  /(^|[^a-z])(db|database|datasource|pg|postgres(ql)?|mysql|mariadb|mongo(db)?|redis|valkey|memcached|amqp|rabbit(mq)?|kafka|elastic(search)?|sqlserver)([^a-z]|host|$)/i;
/** Variables that are meant to hold a template, a prompt or padding. */
const FREE_TEXT =
  /^(PS\d|PROMPT\w*|IFS)$|FORMAT|TEMPLATE|PATTERN|PREFIX|SUFFIX|SEPARATOR|DELIMITER|SCRIPT|COMMAND|CMD/i;
/** Flags that take one value, so that giving two is a mistake. Many others are meant to be repeated. */
const SINGLE_VALUED = /(^|[-_.])(port|level|workers|threads|timeout|mode|size|limit|memory|Xm[xs]|max[\w-]*)$/i;

function isDataStore(name: string, value: string, scheme: string | null): boolean {
  // Beside a database's name, a web address is usually that of its admin page.
  if (scheme?.startsWith("http")) return /elastic/i.test(name);
  return DATA_STORE.test(`${name} ${scheme}`) || /(^|[; ])(database|dbname|initial catalog)=/i.test(value);
}

function matching(
  { env }: Container,
  test: (value: string, name: string) => boolean,
  describe: (names: string, found: EnvVar[]) => Omit<Hit, "at">,
): Hit | undefined {
  const found = env?.filter(({ name, value }) => value && test(value, name));
  return found?.length
    ? { ...describe(listOf(unique(found.map(({ name }) => name))), found), at: found.map(({ at }) => at) }
    : undefined;
}

export const ENV_RISKS: Risk[] = [
  {
    id: "duplicate-env",
    severity: "warning",
    when: "A variable is set more than once. With equal values it is only `info`.",
    fix: "Set each variable in one place.",
    check({ env }) {
      if (!env || new Set(env.map(({ name }) => name)).size === env.length) return undefined;
      const repeated = [...groupBy(env, ({ name }) => name).values()].filter((group) => group.length > 1);
      const differing = repeated.filter((group) =>
        group.some(({ value, from }) => value !== group[0].value || from !== group[0].from),
      );
      const groups = differing.length > 0 ? differing : repeated;
      return {
        title: `${listOf(groups.map(([{ name }]) => name))} ${verb(groups, "is", "are")} set more than once`,
        detail:
          differing.length > 0
            ? "The values differ. The last one normally wins, so the earlier ones have no effect."
            : "The values are the same.",
        severity: differing.length > 0 ? "warning" : "info",
        at: groups.flat().map(({ at }) => at),
      };
    },
  },
  {
    id: "duplicate-flag",
    severity: "warning",
    when: "A flag is given more than once with different values. It is only `info` unless the flag's name suggests one value, since many flags are meant to repeat.",
    fix: "Give the flag once, unless the program collects its values.",
    check({ command }) {
      const flags = flagsOf(command);
      if (flags.length < 2) return undefined;
      const repeated = [...groupBy(flags, ({ name }) => name).values()].filter(
        (group) => group[0].name.length > 2 && group.some(({ value }) => value !== group[0].value),
      );
      const single = repeated.filter(([{ name }]) => SINGLE_VALUED.test(name));
      const groups = single.length > 0 ? single : repeated;
      if (groups.length === 0) return undefined;
      return {
        title: `${listOf(groups.map(([{ name }]) => name))} ${verb(groups, "is", "are")} given more than once`,
        detail: "The values differ. Unless the program collects them, only the last one counts.",
        severity: single.length > 0 ? "warning" : "info",
        at: groups.flat().map(({ at }) => at),
      };
    },
  },
  {
    id: "env-literal-quotes",
    severity: "warning",
    when: "A variable's value begins and ends with a quotation mark.",
    fix: "Remove the quotes. `--env-file` and compose's `- NAME=value` take them as part of the value.",
    check: (container) =>
      matching(
        container,
        (value, name) =>
          (value[0] === '"' || value[0] === "'") && /^("[^"]*"|'[^']*')\r?$/.test(value) && !FREE_TEXT.test(name),
        (names, found) => ({
          title: `${names} ${verb(found, "has", "have")} quotes in the value`,
          detail: "No shell removed the quotation marks, so the program reads them as part of the value.",
        }),
      ),
  },
  {
    id: "env-trailing-whitespace",
    severity: "warning",
    when: "A one-line value ends in a carriage return, a space, a tab or a line feed.",
    fix: "Save the env file with Unix line ends, trim the value, and use `echo -n` or `printf` when making a secret.",
    check: (container) =>
      matching(
        container,
        (value, name) =>
          value.charCodeAt(value.length - 1) <= 32 &&
          value.trim() !== "" &&
          !value.trimEnd().includes("\n") &&
          !FREE_TEXT.test(name) &&
          !(value.endsWith(" ") && /\s|^-/.test(value.trim())),
        (names, found) => ({
          title: `${names} ${verb(found, "ends", "end")} in an invisible character`,
          detail: found.some(({ value }) => value?.endsWith("\r"))
            ? "A carriage return (CR) at the end comes from a file with Windows line endings. The value looks right and matches nothing."
            : "Trailing whitespace is part of the value, which looks right and matches nothing.",
        }),
      ),
  },
  {
    id: "env-unexpanded",
    severity: "warning",
    when: "A value still holds `${NAME}`. It is only `info` where `NAME` is set, since some programs expand it themselves.",
    fix: "Set the variable where the file is rendered, or write the value out. Kubernetes expands only `$(NAME)`.",
    check(container) {
      const referenced = (value: string): string | undefined =>
        value.includes("${") && !value.includes("\n")
          ? /\$\{([A-Z_][A-Z0-9_]{0,100})(?::?[-?][^}]{0,200})?\}/.exec(value)?.[1]
          : undefined;
      return matching(
        container,
        (value, name) => referenced(value) !== undefined && !FREE_TEXT.test(name),
        (names, found) => ({
          title: `${names} ${verb(found, "holds", "hold")} an unexpanded \${…}`,
          detail: "Nothing substituted it before the container was created, so the program gets it as it stands.",
          severity: found.every(({ value }) => container.env?.some(({ name }) => name === referenced(value ?? "")))
            ? "info"
            : "warning",
        }),
      );
    },
  },
  {
    id: "database-at-localhost",
    severity: "warning",
    when: "A database, cache or queue is addressed as `localhost` by a container that has a network of its own and does not expose that service itself.",
    fix: "Use the other container's service name, or `host.docker.internal` for the host.",
    check(container) {
      const { settings, workload, networks, ports, image } = container;
      const mode = settings.networkMode ?? networks?.[0]?.name;
      if (
        !mode ||
        /^(host|none|pod|joined|private|container:.*)$/.test(mode) ||
        workload?.kind === "pod" ||
        DATA_STORE.test(image ?? "")
      )
        return undefined;
      const isLocalStore = (value: string, name: string): boolean =>
        /localhost|127\.0\.0\.1|::1/.test(value) &&
        addressesIn(name, value).some(
          ({ host, port, scheme }) =>
            isLoopback(host) && isDataStore(name, value, scheme) && !ports?.some((own) => own.port === port),
        );
      const hit = matching(container, isLocalStore, (names, found) => ({
        title: `${names} ${verb(found, "points", "point")} to localhost`,
        detail: `On the network ${mode}, localhost is this container itself. It is neither the host nor another container.`,
      }));
      return hit && { ...hit, at: [...hit.at, container.at.networkMode] };
    },
  },
  {
    id: "service-link-collision",
    severity: "info",
    when: "The container failed, and the kubelet set a variable such as `REDIS_PORT` to a URL where programs commonly expect a number.",
    fix: "Set `enableServiceLinks: false`, or set the variable yourself.",
    check(container) {
      const { workload, state, image } = container;
      if (workload?.kind !== "pod" || !state.exitCode) return undefined;
      const isOwnName = (name: string): boolean =>
        [workload.name, image ?? ""].some((text) =>
          text.toUpperCase().replaceAll("-", "_").split(/[/:]/).includes(name.slice(0, -5)),
        );
      return matching(
        container,
        (value, name) =>
          value.startsWith("tcp://") &&
          name.endsWith("_PORT") &&
          (isOwnName(name) || /^(REDIS|POSTGRES|MYSQL|DB|MONGO)_PORT$/.test(name)),
        (names, found) => ({
          title: `${names} ${verb(found, "is a URL", "are URLs")}, not a port number`,
          detail: "The kubelet sets this for a Service of that name. A program that reads it as a number fails.",
        }),
      );
    },
  },
];
