// Random operations through two servers while they and their store are frozen, locked, killed and restarted.
// For a longer run: CHAOS_SEED=7 CHAOS_FAULTS=60 npm run test:e2e -- chaos
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { inspectEntry } from "../lib/samples/inspect-entry";
import { expect, test } from "./harness";
import { ownStore } from "./stores";

const SEED = Number(process.env.CHAOS_SEED ?? 20260312);
const FAULTS = Number(process.env.CHAOS_FAULTS ?? 10);
const CLIENTS = 4;
const MAX_STEPS = 150 * FAULTS;
const DAYS = { "1d": 1, "7d": 7, "30d": 30, never: Infinity };
const body = JSON.stringify(inspectEntry({ name: "web" }));

function dice(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_000 });
  let next = 0;
  return (choices) => choices[numbers[next++ % numbers.length] % choices.length];
}

/** One user. Each thing that it made has the states that it may be in: more than one after a write with no known outcome. */
class Client {
  things = [];
  acknowledged = 0;
  refused = 0;

  constructor(servers, pick) {
    Object.assign(this, { servers, pick });
  }

  async call(path, init) {
    const signal = AbortSignal.timeout(20_000);
    const response = await fetch(`${this.pick(this.servers).url}/api/v1/${path}`, { ...init, signal }).catch(
      () => undefined,
    );
    expect(signal.aborted, "no answer came").toBe(false);
    const text = await response?.text().catch(() => undefined);
    const status = text === undefined ? 0 : response.status;
    expect([0, 200, 201, 204, 404, 503]).toContain(status);
    return { status, ...(text && JSON.parse(text)), isYes: status >= 200 && status < 300 };
  }

  async write(path, init) {
    const answer = await this.call(path, init);
    this[answer.isYes ? "acknowledged" : "refused"]++;
    return { ...answer, isUnknown: answer.status === 0 || /not known/.test(answer.detail) };
  }

  async create(kind, collection?) {
    const expires = this.pick(Object.keys(DAYS));
    const path = `${collection ? `${collection.path}/` : ""}${kind}?name=a&expires=${expires}`;
    const made = await this.write(path, {
      method: "POST",
      body,
      headers: { "x-add-token": collection?.addToken ?? "" },
    });
    if (collection && (made.isYes || made.isUnknown)) collection.mayHold++;
    if (made.status === 404) expect(collection.mayBeGone).toBe(true);
    // The default, when its collection cuts it short, follows the collection from then on.
    const days = collection && expires === "30d" ? [30, Infinity] : [DAYS[expires]];
    if (made.isYes) this.things.push({ ...made, path: `${kind}/${made.id}`, collection, mayHold: 0, days });
  }

  async extend(thing) {
    const expires = this.pick(Object.keys(DAYS));
    const { isYes, isUnknown } = await this.write(`${thing.path}?expires=${expires}`, {
      method: "PATCH",
      headers: { "x-delete-token": thing.deleteToken },
    });
    if (isYes || isUnknown) thing.days = [DAYS[expires], ...(isYes ? [] : thing.days)];
  }

  async delete(thing) {
    const before = thing.mayBeGone;
    thing.mayBeGone = true;
    const { isYes, isUnknown } = await this.write(thing.path, {
      method: "DELETE",
      headers: { "x-delete-token": thing.deleteToken },
    });
    thing.isGone ||= isYes;
    return () => (thing.mayBeGone = before || isYes || isUnknown);
  }

  /** False if the server could not say. */
  async check(thing) {
    const { status, expiresAt, total = 0 } = await this.call(thing.path);
    if (status === 0 || status === 503) return false;
    const { collection = { days: [Infinity] } } = thing;
    if (thing.isGone || collection.isGone) expect(status, "what was deleted opens").toBe(404);
    else if (!thing.mayBeGone && !collection.mayBeGone) expect(status, "what was acknowledged is lost").toBe(200);
    if (status === 404) return true;
    expect(total, "a refused snapshot was stored").toBeLessThanOrEqual(thing.mayHold);
    const days = expiresAt === null ? Infinity : Math.round((Date.parse(expiresAt) - Date.now()) / 86_400_000);
    expect(thing.days.flatMap((own) => collection.days.map((shared) => Math.min(own, shared)))).toContain(days);
    return true;
  }

  async step() {
    const live = this.things.filter((thing) => !thing.isGone && !thing.collection?.isGone).slice(-8);
    const [thing, collection] = [this.pick(live), this.pick(live.filter(({ addToken }) => addToken))];
    const add = () => collection && this.create("snapshots", collection);
    await this.pick([
      () => this.create("snapshots"),
      () => this.create("collections"),
      () => thing && this.extend(thing),
      async () => thing && (await this.delete(thing))(),
      () => collection && Promise.all([add(), this.extend(collection), add()]),
      async () => collection && (await Promise.all([this.delete(collection), add()]))[0](),
      add,
    ])();
    for (const recent of [thing, this.things.at(-1)]) if (recent) await this.check(recent);
  }
}

for (const kind of ["SQLite", "PostgreSQL"]) {
  test(`on ${kind}, everything acknowledged holds and nothing deleted opens`, async ({ launch }) => {
    test.setTimeout(120_000 + FAULTS * 15_000);
    const store = await ownStore(kind);
    const servers = [await launch(store.settings), await launch(store.settings)];
    const pick = dice(SEED);
    const holding = (fault, ms) => async () => {
      const end = await fault();
      await sleep(ms);
      await end();
    };
    const freezeServer = ({ pid } = pick(servers)) => (
      process.kill(pid, "SIGSTOP"),
      () => process.kill(pid, "SIGCONT")
    );
    const restart = (signal) => async () => {
      const i = pick([0, 1]);
      await servers[i].stop(signal);
      servers[i] = await launch(servers[i].env);
    };
    // The first outlasts every time limit of the servers.
    const faults = [
      holding(store.halt, 9500),
      holding(store.disturb, 700),
      restart("SIGKILL"),
      holding(freezeServer, 700),
      restart("SIGTERM"),
      holding(store.halt, 700),
    ];

    const clients = Array.from({ length: CLIENTS }, (_, i) => new Client(servers, dice(SEED + 1 + i)));
    let isRunning = true;
    const work = Promise.allSettled(
      clients.map(async (client) => {
        for (let step = 0; isRunning && step < MAX_STEPS; step++) await client.step().then(() => sleep(20));
      }),
    );
    try {
      for (let i = 0; i < FAULTS; i++) await sleep(500).then(faults[i] ?? pick(faults.slice(i % 20 === 0 ? 0 : 1)));
      isRunning = false;
      for (const { reason } of await work) if (reason) throw reason;
      for (const client of clients) {
        for (const thing of client.things) await expect.poll(() => client.check(thing)).toBe(true);
        expect(client.things.some(({ isGone }) => isGone)).toBe(true);
      }
      const total = (key) => clients.reduce((sum, client) => sum + client[key], 0);
      expect(Math.min(total("acknowledged") / 20, total("refused"))).toBeGreaterThan(1);
      if (process.env.CHAOS_FAULTS)
        console.log(`${kind}: ${total("acknowledged")} writes acknowledged, ${total("refused")} not`);
    } finally {
      isRunning = false;
      await store.stop();
    }
  });
}
