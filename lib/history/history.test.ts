import { describe, expect, test } from "vitest";
import { docker, exited, mask, read } from "@/fixtures/helpers";
import { summaryOf } from "@/lib/views/summary";
import { workloadKey } from "@/lib/model/workload";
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
  expect(history).toMatchObject({ transitions: [{ isLikely: false }], breakage: null });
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

describe("dumps that arrive out of order", () => {
  async function historyOfFiles(workload, ...names) {
    const seen = await Promise.all(
      names.map(async (snapshot, i) =>
        (await read(`comparing/${snapshot}.json`)).containers
          .filter((container) => workloadKey(container).endsWith(workload))
          .map((container) => ({
            ...sightingOf(container, summaryOf(container, "0")),
            snapshot,
            capturedAt: `2027-01-01T00:00:0${i}Z`,
            capturedAtGiven: false,
          })),
      ),
    );
    return historyOf(seen.flat());
  }

  test("stand in the order of their own times", async () => {
    const { observations, breakage } = await historyOfFiles("", "tue", "mon", "thu", "wed");
    expect(observations.map(({ snapshot }) => snapshot)).toEqual(["mon", "tue", "wed", "thu"]);
    expect([breakage.lastHealthy.snapshot, breakage.firstBroken.snapshot]).toEqual(["tue", "wed"]);
    expect((await historyOfFiles("", "r-late", "r-early")).restarts.count).toBe(38);
  });

  test("a new Pod's restarts count", async () => {
    expect((await historyOfFiles("/app", "k1", "k2")).restarts.count).toBe(5);
  });

  test("a one-off container does not hide its service's last healthy run", async () => {
    expect((await historyOfFiles("shop/web", "oneoff", "oneoff-after")).breakage.firstBroken.summary.name).toBe(
      "shop-web-1",
    );
  });

  test("a container that was made again is always worth a comparison", async () => {
    expect((await historyOfFiles("", "pw2", "pw3", "pw4")).transitions).toHaveLength(2);
  });
});
