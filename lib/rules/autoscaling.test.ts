import { stagesFor } from "@/fixtures/stages";
import { causesOf } from "@/lib/diagnosis/diagnosis";
import { readText } from "@/lib/snapshot/read";
import { expect, test } from "vitest";

const { stage, object, pod, crashing, deployment } = stagesFor({
  app: "web",
  dep: "store",
  space: "shop",
  machine: "n1",
  port: 80,
  depPort: 5432,
});
const autoscaler = (name, type, reason) => ({
  apiVersion: "autoscaling/v2",
  ...object("HorizontalPodAutoscaler", "scaler", {
    spec: { scaleTargetRef: { kind: "Deployment", name }, maxReplicas: 5 },
    status: { conditions: [{ type, status: "False", reason }] },
  }),
});
const causesWith = async (...documents) => causesOf(await stage([deployment(), ...documents]));

test.each([
  [autoscaler("web", "ScalingActive", "FailedGetResourceMetric"), "cannot scale the Deployment web: ", "metrics API"],
  [autoscaler("gone", "AbleToScale", "FailedGetScale"), "Deployment gone, which does not exist", "scaleTargetRef"],
])("an autoscaler that fails is a cause", async (failing, summary, fix) => {
  expect(await causesWith(pod(), failing)).toMatchObject([
    { code: "autoscaler-failing", summary: expect.stringContaining(summary), fix: expect.stringContaining(fix) },
  ]);
  expect((await causesWith(crashing(), failing)).map(({ code }) => code)).toEqual([
    "program-failed",
    "autoscaler-failing",
  ]);
});

test.each([
  ["ScalingActive", "ScalingDisabled"],
  ["AbleToScale", "BackoffBoth"],
  ["ScalingLimited", "DesiredWithinRange"],
])("%s=False for %s is none", async (type, reason) =>
  expect(await causesWith(pod(), autoscaler("web", type, reason))).toEqual([]),
);

test("a description gives the same cause", async () => {
  const text = `Name:                                                  scaler
Namespace:                                             shop
Reference:                                             Deployment/web
Min replicas:                                          1
Max replicas:                                          5
Conditions:
  Type           Status  Reason                   Message
  ----           ------  ------                   -------
  ScalingActive  False   FailedGetResourceMetric  missing request for cpu
Events:          <none>

Name:         web-0
Namespace:    shop
Containers:
  web:
    Image:  web:1
`;
  expect(causesOf(await readText(text))).toMatchObject([
    { summary: expect.stringContaining("missing request for cpu") },
  ]);
});
