import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { ServerSettings } from "./settings";
import { totalsOf } from "./store/inventory";
import type { Store } from "./store/store";

export interface Metrics {
  /** `route` is a route's name, never its URL. */
  observe(labels: { method: string; route: string; status: number }, ms: number): void;
  text(): Promise<string>;
}

/** Counts and sizes. No label comes from a dump, a link or a client. */
export function createMetrics(store: Store, { quotaBytes }: ServerSettings): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const requests = new Histogram({
    name: "inspectdeck_request_duration_seconds",
    help: "Requests to the API",
    labelNames: ["method", "route", "status"],
    buckets: [0.01, 0.05, 0.25, 1, 5, 30],
    registers,
  });
  const gauge = (name: string, help: string): Gauge => new Gauge({ name: `inspectdeck_${name}`, help, registers });
  const [up, snapshots, bytes] = [
    gauge("store_up", "Whether the store answers"),
    gauge("snapshots", "Snapshots in the store"),
    gauge("stored_bytes", "What they take of the quota"),
  ];
  gauge("quota_bytes", "INSPECTDECK_QUOTA_MB").set(quotaBytes);
  return {
    observe: (labels, ms) => requests.observe(labels, ms / 1000),
    async text() {
      const totals = await totalsOf(store).catch(() => undefined);
      up.set(totals ? 1 : 0);
      snapshots.set(totals?.snapshots ?? NaN);
      bytes.set(totals?.bytes ?? NaN);
      return registry.metrics();
    },
  };
}
