import { expect, test } from "vitest";
import { docker, exited, mask } from "@/fixtures/helpers";
import { summaryOf } from "@/lib/analysis/summary";
import { historyOf } from "./history";
import { sightingOf } from "./observe";

const at = (clock) => `2026-03-12T${clock}:00Z`;
async function seen(clock, blueprint) {
  const [container] = await mask([docker({ env: { TOKEN: "fake-1x" }, ...blueprint })]);
  return {
    ...sightingOf(container, summaryOf(container, "0")),
    snapshot: clock,
    capturedAt: at(clock),
    capturedAtGiven: true,
  };
}

test("snapshots join into runs, changes, restarts and the moment it broke", async () => {
  const first = { created: at("09:00"), host: { Memory: 512 }, state: { StartedAt: at("09:00") } };
  const second = { generation: "2", created: at("10:30"), host: { Memory: 256 } };
  const history = historyOf([
    await seen("11:00", {
      ...second,
      restarts: 1,
      state: exited(137, { OOMKilled: true, StartedAt: at("10:50"), FinishedAt: at("10:55") }),
    }),
    await seen("09:30", first),
    await seen("10:00", first),
    await seen("11:30", {
      ...second,
      restarts: 4,
      state: exited(137, { OOMKilled: true, StartedAt: at("11:20"), FinishedAt: at("11:25") }),
    }),
  ]);
  expect(history.runs.map(({ from, to, ended }) => [from, to, ended])).toEqual([
    [at("09:00"), at("10:00"), false],
    [at("10:50"), at("10:55"), true],
    [at("11:20"), at("11:25"), true],
  ]);
  expect(history.transitions).toMatchObject([
    { time: at("10:30"), before: { snapshot: "10:00" }, after: { snapshot: "11:00" } },
  ]);
  expect(history.restarts).toEqual({ count: 4, overMs: 2 * 3_600_000 });
  expect(history.breakage).toMatchObject({ lastHealthy: { snapshot: "10:00" }, firstBroken: { snapshot: "11:00" } });
});

test("a container made again with the same configuration is no change", async () => {
  const history = historyOf([await seen("10:00", {}), await seen("11:00", { generation: "2" })]);
  expect(history).toMatchObject({ transitions: [], breakage: null });
});

test("without a capture time, nothing is drawn or counted up to the time of opening", async () => {
  const opened = async (clock, blueprint) => ({ ...(await seen(clock, blueprint)), capturedAtGiven: false });
  const history = historyOf([
    await opened("20:00", { created: at("09:00"), state: { StartedAt: at("09:00") } }),
    await opened("20:01", {
      generation: "2",
      created: at("10:00"),
      host: { Memory: 256 },
      restarts: 2,
      state: { StartedAt: at("11:00") },
    }),
  ]);
  expect(history.runs.map(({ to }) => to)).toEqual([at("09:00"), at("11:00")]);
  expect(history.transitions).toMatchObject([{ time: at("10:00") }]);
  expect(history.restarts).toEqual({ count: 2, overMs: 2 * 3_600_000 });
});
