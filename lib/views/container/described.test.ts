import { describe, expect, test } from "vitest";
import { read, textOf } from "@/fixtures/helpers";
import { readText } from "@/lib/snapshot/read";
import { timelineOf } from "./timeline";
import { verdictOf } from "../verdict/verdict";

const account = (container) =>
  verdictOf(container)
    .claims.map(({ text }) => text)
    .join(" ");

test("a probe's event belongs only to the container that has the probe", async () => {
  const { containers } = await read("described/probe-of-one-among-three.txt");
  expect(containers.filter((each) => /liveness/i.test(account(each))).map(({ name }) => name)).toEqual(["api"]);
});

test("no line denies a probe's kill", async () => {
  const text = account((await read("described/probe-kill-by-sigterm.txt")).containers[0]);
  expect(text).toContain("because a probe fails");
  expect(text).not.toMatch(/does not say|no crash/);
});

test("a description is not asked for again", async () => {
  const [container] = (await read("described/unschedulable.txt")).containers;
  expect(account(container)).toContain("Insufficient memory");
  expect(verdictOf(container).next).toBeNull();
});

describe("events with only ages", () => {
  const text = textOf("described/old-crash-loop.txt");
  const order = async (description) =>
    timelineOf((await readText(description)).containers[0]).moments.map(({ label }) => label.replace("Event: ", ""));

  test("stand around the run, and are given no time", async () => {
    expect(await order(text)).toEqual(["Pulled", "Started", "Finished", "BackOff"]);
    const { moments } = timelineOf((await readText(text)).containers[0]);
    expect(moments[0]).toMatchObject({ time: null, age: "34m (x407 over 34h)" });
  });

  test("are ordered by age, not by row", async () => {
    const rows = "  Normal   Killing  9m  kubelet  Stopping\n  Warning  FailedSync  2h  kubelet  error\n";
    const expected = ["FailedSync", "Pulled", "Started", "Killing", "Finished", "BackOff"];
    expect(await order(`${text.trimEnd()}\n${rows}`)).toEqual(expected);
  });

  test("a pull for a run that never began follows the last one", async () => {
    const labels = await order(text.replace("CrashLoopBackOff", "CreateContainerConfigError"));
    expect(labels.slice(-2)).toEqual(["Pulled", "BackOff"]);
  });

  test("are read through no-break spaces", async () => {
    const { containers, notices } = await readText(
      text.replace(/^ +Warning.*/m, (row) => row.replaceAll(" ", "\u00a0")),
    );
    expect(containers[0].events.map(({ action }) => action)).toEqual(["Pulled", "BackOff"]);
    expect(notices.map(({ code }) => code)).toContain("repaired");
  });
});
