import { describe, expect, test } from "vitest";
import { containerOf, docker } from "@/fixtures/helpers";
import { kubeletEnv } from "@/lib/samples/inspect-entry";
import { crashLoopEntry } from "@/lib/samples/samples";
import { linkedArgs } from "@/lib/views/container/arg-links";
import { mountUses } from "./mounts";
import { placeOfMatch } from "@/lib/views/container/search";
import { showPorts } from "./services/service";
import { servicesOf } from "./services/services";

const argsOf = (...cmd) =>
  linkedArgs(docker({ cmd }), []).map(({ kind, name, value }) => [kind === "flag" ? name : kind, value]);
const services = (blueprint) =>
  servicesOf(docker(blueprint)).map(({ name, ports }) => `${name} ${showPorts(ports)}`.trim());

describe("args", () => {
  test("every way to write a flag", () => {
    expect(argsOf("app", "run", "--a=1", "--b", "2", "-v", "--n", "-1", "-Dx=y", "-Xmx1g", "file")).toEqual([
      ["program", "app"],
      ["positional", "run"],
      ["--a", "1"],
      ["--b", "2"],
      ["-v", null],
      ["--n", "-1"],
      ["-Dx", "y"],
      ["-Xmx", "1g"],
      ["positional", "file"],
    ]);
  });

  test("a script stays whole, and a plain one shows its flags", () => {
    expect(argsOf("sh", "-ec", "a --x=1 && b")).toEqual([
      ["program", "sh"],
      ["script", "a --x=1 && b"],
    ]);
    expect(argsOf("sh", "-c", "exec a --x '1 2'").at(-1)).toEqual(["--x", "1 2"]);
    expect(argsOf("postgres", "-c", "a=b").at(-1)).toEqual(["-c", "a=b"]);
  });

  test("a path links to the innermost mount, and a range to the services in it", () => {
    const container = containerOf(crashLoopEntry());
    const args = Object.fromEntries(
      linkedArgs(container, servicesOf(container)).map((arg) => [arg.name || arg.value, arg]),
    );
    expect(args["--tls-key-file"].mount).toEqual({ destination: "/etc/ledger/tls", readOnly: true });
    expect(args["--trusted-cidr"].services).toEqual(["kubernetes", "ledger-cache", "statsd"]);
    expect([args["/usr/bin/ledger-api"].part, args.serve.part]).toEqual(["entrypoint", "command"]);
    expect(mountUses(container).slice(0, 4)).toMatchObject([
      { injectedBy: "kubelet" },
      { injectedBy: "kubelet" },
      { flags: ["--config"] },
      { inside: "/etc/ledger", depth: 1 },
    ]);
  });
});

describe("services", () => {
  test("the kubelet's variables are claimed exactly, even where names overlap", () => {
    const env = {
      ...kubeletEnv("redis", "10.0.0.1", [[6379, "tcp"]]),
      ...kubeletEnv("redis-replica", "10.0.0.2", [[6379, "tcp"]]),
      ...kubeletEnv("api-service", "10.0.0.3", [[80, "tcp", "http"]]),
      ...kubeletEnv("dns", "10.0.0.4", [
        [53, "udp", "dns"],
        [53, "tcp", "dns-tcp"],
      ]),
      REDIS_PASSWORD: "x",
    };
    const found = servicesOf(docker({ env }));
    expect(found.map(({ name, variables }) => [name, variables.length])).toEqual([
      ["api-service", 8],
      ["dns", 13],
      ["redis", 7],
      ["redis-replica", 7],
    ]);
    expect(found[1].ports).toEqual([
      { port: 53, protocol: "udp", name: "dns" },
      { port: 53, protocol: "tcp", name: "dns-tcp" },
    ]);
  });

  test.each([
    [{ A: "jdbc:postgresql://db:5433/x?ssl=true" }, ["db 5433/tcp"]],
    [{ A: "mongodb://u:p@ss@m1:1,m2:2/x" }, ["m1 1/tcp", "m2 2/tcp"]],
    [{ A: "redis://[fd00::1]:6380" }, ["fd00::1 6380/tcp"]],
    [{ A: "u:p@tcp(sql:3306)/x" }, ["sql 3306/tcp"]],
    [{ A: "Server=tcp:sql,1433;Password=x" }, ["sql 1433/tcp"]],
    [{ KAFKA_BROKERS: "k1:9092, k2:9092" }, ["k1 9092/tcp", "k2 9092/tcp"]],
    [{ PGHOST: "db", PGPORT: "5432" }, ["db 5432/tcp"]],
    [{ DB_PORT_5432_TCP: "tcp://172.17.0.2:5432" }, ["db 5432/tcp"]],
    [
      {
        HOSTNAME: "a",
        PORT: "80",
        HOST: "0.0.0.0",
        NO_PROXY: "a.example",
        LISTEN_ADDR: "a:1",
        PHP_URL: "https://example.com/php.tar.xz",
      },
      [],
    ],
  ])("%j", (env, expected) => {
    expect(services({ env })).toEqual(expected);
  });

  test("address flags and links", () => {
    expect(
      services({
        cmd: ["a", "--etcd-servers=https://e:2379", "--bind-address=10.0.0.1"],
        host: { Links: ["/db:/app/sql"] },
      }),
    ).toEqual(["e 2379/tcp", "sql"]);
  });
});

describe("a whole dump", () => {
  test("a search says where it matched, and never with what", () => {
    const container = docker({ env: { TOKEN: "hunter2" }, mounts: ["/var/run/docker.sock:/s"] });
    expect(["docker.sock", "HUNTER", "absent"].map((query) => placeOfMatch(container, query))).toEqual([
      "mount /s",
      "env TOKEN",
      null,
    ]);
  });
});
