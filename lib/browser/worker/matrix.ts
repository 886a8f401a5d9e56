import { summaryOf, type Summary } from "@/lib/views/summary";
import { matrixOf, type MatrixRow } from "@/lib/compare/matrix";
import type { Container } from "@/lib/model/container";
import { fullName } from "@/lib/model/container";
import { unique } from "@/lib/util/group";
import type { ContainerRef } from "./comparisons";
import { maskFor } from "./masking";
import { containerFor, overview } from "./snapshots";

async function loadTogether(
  refs: ContainerRef[],
  reveal: boolean,
): Promise<{ containers: Container[]; names: string[]; isMasked: boolean }> {
  const mask = await maskFor(
    refs.map(({ id }) => id),
    reveal,
  );
  const originals = await Promise.all(refs.map(({ id, key }) => containerFor(id, key)));
  const containers = originals.map(mask.container);
  const own = containers.map(fullName);
  // The same container on five hosts is told apart by its snapshot, and failing that by its place.
  const titled =
    unique(own).length === own.length
      ? own
      : await Promise.all(refs.map(async ({ id }, i) => unique([(await overview(id)).title, own[i]]).join(": ")));
  const names = titled.map((name, i) =>
    titled.filter((other) => other === name).length > 1 ? `${name} (${i + 1})` : name,
  );
  return { containers, names, isMasked: containers.some((container, i) => container !== originals[i]) };
}

export async function matrix(
  refs: ContainerRef[],
  reveal: boolean,
): Promise<{ columns: Summary[]; rows: MatrixRow[]; unknown: number; isMasked: boolean }> {
  const { containers, names, isMasked } = await loadTogether(refs, reveal);
  const columns = containers.map((container, i) => ({
    ...summaryOf(container, refs[i]?.key ?? ""),
    title: names[i] ?? "",
  }));
  return { columns, ...matrixOf(containers), isMasked };
}

export async function matrixMarkdown(refs: ContainerRef[]): Promise<string> {
  const { markdownMatrix } = await import("@/lib/export/markdown");
  const { containers, names } = await loadTogether(refs, false);
  return markdownMatrix(containers, names);
}
