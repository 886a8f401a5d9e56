import { expect, test } from "vitest";
import { podDocument } from "@/fixtures/helpers";
import { readText } from "@/lib/snapshot/read";
import { callsIn } from "./calls";
import { graphOf } from "./graph";

test("a Pod that imports thousands of keys is judged by those that bear on an address", async () => {
  const data = { DB_HOST: "db", DB_PORT: "5433", REGION: "east" };
  for (let i = 0; i < 2000; i++) data[`FLAG_${i}`] = "on";
  const snapshot = await readText(
    JSON.stringify([
      podDocument({
        envFrom: [{ configMapRef: { name: "all" } }],
        env: [{ name: "MQ_URL", value: "amqp://mq-$(REGION)" }],
      }),
      { kind: "ConfigMap", metadata: { name: "all", namespace: "shop" }, data },
    ]),
  );
  const [calls, [container]] = [callsIn(graphOf(snapshot, {})), snapshot.containers];
  expect(calls.addressEnvOf(container).map(({ name }) => name)).toEqual(["DB_HOST", "DB_PORT", "REGION", "MQ_URL"]);
  expect(calls.of(container).map(({ host, port }) => `${host}:${port}`)).toEqual(["db:5433", "mq-east:5672"]);
});
