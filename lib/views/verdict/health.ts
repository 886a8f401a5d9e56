import type { Container, HealthCheck, HealthCheckRun } from "@/lib/model/container";
import { plural } from "@/lib/util/text";
import { formatDuration } from "@/lib/util/units";
import { cause, fix, happened, quoted, ruledOut, type Claim, type Judgement } from "./judgement";

const MISSING_TOOL =
  /(?:^|[\s:])([\w./-]{1,100}): (?:command )?not found|exec: \\?"([^"\\]{1,100})\\?": (?:executable file not found|stat .{1,200} no such file)/;
const REFUSED = /connection refused|ECONNREFUSED|(?:failed to|could ?n.t|can.t|cannot|could not) connect/i;

export function judgeUnhealthy(container: Container, health: HealthCheck): Judgement {
  const { state, at, traits } = container;
  const probe = health.probes.findLast(({ exitCode }) => exitCode !== 0);
  const streak = health.failingStreak ? `has failed ${plural(health.failingStreak, "time")} in a row` : "is failing";
  const claims = [
    happened(
      `${state.status === "running" ? "Running, but unhealthy" : "Unhealthy"}: its health check ${streak}.`,
      at.health,
    ),
  ];
  const explanation = probe && explainProbe(container, probe);
  if (explanation) claims.push(...explanation.claims);
  if (probe?.output.trim())
    claims.push(cause(`The last failed probe said ${quoted(probe.output)}.`, `${probe.at}/Output`));
  else if (probe)
    claims.push(
      cause(`The last failed probe exited with ${probe.exitCode ?? "an error"} and printed nothing.`, probe.at),
    );
  if (traits.ignoresHealth && container.workload?.kind !== "swarm")
    claims.push(ruledOut(`${traits.engine} does not restart a container for being unhealthy.`));
  return {
    code: "unhealthy",
    headline: explanation ? `Unhealthy: ${explanation.headline}` : "Unhealthy",
    claims,
    next: { do: explanation?.isProbesFault ? "health" : "logs" },
  };
}

function explainProbe(
  container: Container,
  probe: HealthCheckRun,
): { headline: string; claims: Claim[]; isProbesFault?: true } | undefined {
  const { settings, at } = container;
  const output = probe.output.slice(0, 4096);
  const outputAt = `${probe.at}/Output`;
  const tool = MISSING_TOOL.exec(output)?.slice(1).find(Boolean);
  if (tool && !/^\d+$|^HTTP/.test(tool)) {
    const claims = [
      cause(
        `The check calls ${tool}, which is not found in the image, so it says nothing about the service.`,
        outputAt,
        at.healthTest,
      ),
      fix(`Install ${tool} in the image, or probe with a tool that is there.`),
    ];
    return { headline: "probe tool missing", claims, isProbesFault: true };
  }
  if (/exceeded timeout|timed out/i.test(output)) {
    const limit =
      /exceeded timeout/i.test(output) && settings.healthTimeout
        ? ` within ${formatDuration(settings.healthTimeout)}`
        : " in time";
    return {
      headline: "probe timed out",
      claims: [
        cause(`The probe got no answer${limit}.`, outputAt, at.healthTimeout),
        fix("Find what makes the service slow, or allow the check more time."),
      ],
    };
  }
  // An answer from the service may itself report a refusal, by something that it depends on.
  const isAnswer =
    /^\s*[{<]/.test(output) || /(?:to|tcp) (?!localhost|127\.|0\.0\.0\.0)[\w.-]+(?::| port )\d/.test(output);
  if (!REFUSED.test(output) || isAnswer) return undefined;
  const port = /(?:port |(?:localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0):)(\d{2,5})\b/.exec(
    `${output} ${settings.healthTest?.join(" ")}`,
  )?.[1];
  const claims = [
    cause(
      `The probe's connection was refused: nothing is listening ${port ? `on port ${port}` : "where it connects"}.`,
      outputAt,
      at.healthTest,
    ),
  ];
  const configured = container.env?.findLast(
    ({ name, value }) => /^((HTTP|SERVER|APP|LISTEN)_)?PORT$/.test(name) && /^\d+$/.test(value ?? ""),
  );
  if (port && configured && configured.value !== port) {
    claims.push(
      cause(`${configured.name} is ${configured.value}, so the service probably listens there.`, configured.at),
      fix(`Point the check at port ${configured.value}.`),
    );
  } else claims.push(fix("Check that the service is up, and listens on the address and port that the check uses."));
  return { headline: "connection refused", claims };
}
