import { investigate, type Involvement } from "@/lib/analysis/causes/causes";
import { findingsOf } from "@/lib/analysis/container/findings";
import { servicesOf } from "@/lib/analysis/container/services/services";
import { verdictOf } from "@/lib/analysis/container/verdict/verdict";
import { isChange } from "@/lib/compare/change";
import { compareContainers } from "@/lib/compare/compare";
import { pairContainers } from "@/lib/compare/pairing";
import { displayName, type Container } from "@/lib/model/container";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Analysis, Comparison, ContainerJson } from "./schemas";

type Read = Pick<Snapshot, "containers" | "notices">;

function containerJson(container: Container, involvement: Involvement | undefined): ContainerJson {
  const { id, name, image, traits, workload, state, command, settings } = container;
  const { status, exitCode, oomKilled, restartCount, createdAt, startedAt, finishedAt, error } = state;
  return {
    id,
    name,
    image,
    format: traits.format,
    workload,
    state: {
      status,
      exitCode,
      oomKilled,
      restartCount,
      createdAt,
      startedAt,
      finishedAt,
      error,
      health: state.health?.status ?? null,
    },
    argv: command?.argv ?? null,
    argvPartial: command?.partial ?? false,
    env: container.env?.map(({ name, value, from }) => ({ name, value, from })) ?? null,
    mounts:
      container.mounts?.map(({ destination, source, type, name, readOnly, propagation }) => ({
        destination,
        source,
        type,
        name,
        readOnly,
        propagation,
      })) ?? null,
    services: servicesOf(container).map(({ name, host, ports, origin, variables, flags }) => ({
      name,
      host,
      ports,
      origin,
      variables,
      flags,
    })),
    limits: { memoryBytes: settings.memory ?? null, cpus: settings.cpus ?? null, pids: settings.pidsLimit ?? null },
    verdict: verdictOf(container, involvement),
    findings: findingsOf(container),
  };
}

export function analysisJson(snapshot: Snapshot): Analysis {
  const { containers, files, notices } = snapshot;
  const { causes, involvements } = investigate(snapshot);
  return { containers: containers.map((each) => containerJson(each, involvements.get(each))), causes, files, notices };
}

export function comparisonJson(before: Read, after: Read): Comparison {
  const nameOf = (container: Container | null): string | null =>
    container && (container.name ?? displayName(container));
  const pairs = pairContainers(before.containers, after.containers).map((pair) => {
    const rows = pair.before && pair.after ? compareContainers(pair.before, pair.after) : [];
    const changes = rows.filter(isChange).map(({ section, key, kind, before, after, noise, reason }) => ({
      section,
      key,
      kind,
      before,
      after,
      noise,
      reason,
    }));
    return { before: nameOf(pair.before), after: nameOf(pair.after), changes };
  });
  return { pairs, notices: [...before.notices, ...after.notices] };
}
