import { spawnSync } from "node:child_process";

export function run(program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { maxBuffer: 1e9 });
  // `diff` exits with 1 when it finds a difference.
  if (status !== 0 && !(status === 1 && args.includes("diff"))) throw error ?? new Error(String(stderr));
  return stdout;
}

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measure. They take turns, so that a busy moment hits all alike, after one round to warm up. */
export async function medians(rounds, ...measures) {
  const results = measures.map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [i, measure] of measures.entries()) results[i].push(await measure());
  return results.map((values) => percentile(values.slice(1), 0.5));
}

export function report(work, ours, beside, unit, figure, target, isMet) {
  const amount = (value) => `${value >= 100 ? Math.round(value) : value.toFixed(1)} ${unit}`;
  console.log(
    `| ${work} | ${amount(ours)} | ${beside === undefined ? "" : amount(beside)} | ${figure} | ${target} | ${isMet ? "met" : "MISSED"} |`,
  );
}

export const atMost = (work, ours, beside, unit, limit) =>
  report(work, ours, beside, unit, `${(ours / beside).toFixed(2)}×`, `at most ${limit}×`, ours / beside <= limit);
