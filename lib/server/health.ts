import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/model/refusal";
import type { Services } from "./services";

const TIME_LIMIT_MS = 3000;

/** Throws unless the store and the threads can be used. It answers within a load balancer's patience, whatever the database does. */
export function storeStatus(services: Services): Promise<"ok" | "over-quota"> {
  const timeLimit = sleep(TIME_LIMIT_MS, undefined, { ref: false }).then(() => {
    throw new Refusal("unavailable", "The server's database does not answer, or is locked.");
  });
  return Promise.race([check(services), timeLimit]);
}

async function check(services: Services): Promise<"ok" | "over-quota"> {
  const { store, writer, jobs } = services;
  await jobs.check();
  await store.database.checkReadable();
  if (services.mayBeUnwritable) {
    await writer.run("checkWritable");
    services.mayBeUnwritable = false;
  }
  return (await store.snapshots.isOverQuota()) ? "over-quota" : "ok";
}
