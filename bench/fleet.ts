import { composeLabels, inspectEntry, kubeletEnv, madeUpId } from "@/lib/samples/inspect-entry";
import type { JsonObject } from "@/lib/util/json";
import { MIB } from "@/lib/util/units";

const SERVICES = ["web", "api", "worker", "db", "cache", "proxy", "search"];
const ENDED = { Status: "exited", FinishedAt: "2026-03-12T11:02:17.551203984Z" };
const STATES: JsonObject[] = [
  {},
  {},
  {
    Health: {
      Status: "healthy",
      FailingStreak: 0,
      Log: [{ Start: "2026-03-12T11:00:00.1Z", End: "2026-03-12T11:00:00.2Z", ExitCode: 0, Output: "ok" }],
    },
  },
  {},
  { ...ENDED, ExitCode: 0 },
  {},
  { ...ENDED, ExitCode: 1 },
  { ...ENDED, ExitCode: 137, OOMKilled: true },
  {},
  {
    Health: {
      Status: "unhealthy",
      FailingStreak: 9,
      Log: [{ ExitCode: 7, Output: "curl: (7) Failed to connect to localhost port 8080" }],
    },
  },
  { Status: "created", ExitCode: 128, Error: "Bind for 0.0.0.0:8080 failed: port is already allocated" },
];

/** Varied containers of about 9 KB each. Another `host` has other ids, and a real change in every tenth. */
export function fleet(count: number, host = ""): JsonObject[] {
  return Array.from({ length: count }, (_, i) => {
    const [project, service] = [`team${Math.floor(i / SERVICES.length)}`, SERVICES[i % SERVICES.length] ?? ""];
    const settings = Array.from({ length: 6 + (i % 17) }, (_, n) => [
      `FEATURE_${n}_MODE`,
      madeUpId(`${i} ${n}`).slice(0, 4 + n),
    ]);
    return inspectEntry({
      name: `${project}-${service}-1`,
      generation: host,
      image: `images.example.com/${project}/${service}:${1 + (i % 9)}.${i % 31}`,
      entrypoint: ["/usr/local/bin/entrypoint.sh"],
      cmd: [
        service,
        `--workers=${host && i % 10 === 0 ? 16 : 4}`,
        "--log-format",
        "json",
        `--config=/etc/${service}/app.yaml`,
        ...(i % 3 ? [] : ["--verbose"]),
      ],
      env: {
        DATABASE_URL: `postgres://${project}:Pw${madeUpId(project).slice(0, 14)}@db:5432/${project}`,
        REDIS_HOST: "cache",
        ...(Object.fromEntries(settings) as Record<string, string>),
        ...(i % 4 === 0 && kubeletEnv("kubernetes", "10.96.0.1", [[443, "tcp", "https"]])),
      },
      labels: {
        ...composeLabels(project, service, ["db"]),
        "org.opencontainers.image.revision": madeUpId(`revision ${i}`).slice(0, 40),
      },
      mounts: [
        `/srv/${project}/${service}:/etc/${service}:ro`,
        `${project}_data:/data`,
        `/var/log/${project}:/var/log/app`,
      ].slice(0, 1 + (i % 3)),
      ports: { "8080/tcp": i % 2 ? null : String(10_000 + i) },
      network: `${project}_default`,
      aliases: [service],
      restarts: i % 23 === 0 ? 12 : 0,
      state: STATES[i % STATES.length],
      host: { Memory: (i % 5) * 256 * MIB },
    });
  });
}
