import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { atMost, medians, percentile, report, timed } from "./measure.js";

/** From another process, so that sending does not delay the requests that are being timed. */
export async function upload({ url }, file) {
  const { stdout } = await promisify(execFile)("curl", ["-fsS", "-X", "POST", "-T", file, `${url}/api/v1/snapshots`]);
  return JSON.parse(stdout).url;
}

async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  await response.arrayBuffer();
}

export async function throughput({ server, files }) {
  const [clients, each] = [4, 100];
  const perSecond = (url) => async () => {
    const client = async () => {
      for (let i = 0; i < each; i++) await get(url);
    };
    return (clients * each * 1000) / (await timed(() => Promise.all(Array.from({ length: clients }, client))));
  };
  const [ours, empty] = await medians(3, perSecond(await upload(server, files[1])), perSecond(`${server.url}/open`));
  report(
    "a permalink's requests a second, beside an empty page",
    ours,
    empty,
    "/s",
    `${(ours / empty).toFixed(2)}×`,
    "a third or more",
    ours / empty >= 1 / 3,
  );
}

export async function latency({ server, files }) {
  const link = await upload(server, files[1]);
  const p99 = async (goOn) => {
    const times = [];
    while (goOn(times.length) && times.length < 20_000) times.push(await timed(() => get(link)));
    return percentile(times, 0.99);
  };
  const underUpload = () => {
    let isBusy = true;
    upload(server, files[5000]).finally(() => (isBusy = false));
    return p99(() => isBusy);
  };
  atMost(
    "a permalink's p99 during a 45 MB upload, beside at rest",
    ...(await medians(3, underUpload, () => p99((count) => count < 500))),
    "ms",
    5,
  );
}

export async function memory({ server, folder, subjects: { fleet } }) {
  if (process.platform !== "linux") return console.log("| eight uploads | needs Linux's /proc | | | | not measured |");
  const file = join(folder, "limit.json");
  const perContainer = JSON.stringify(fleet(1000), null, 4).length / 1000;
  writeFileSync(file, JSON.stringify(fleet(Math.floor((63 * 2 ** 20) / perContainer)), null, 4));
  await Promise.all(Array.from({ length: 8 }, () => upload(server, file)));
  const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]) / 1024;
  report(
    "the server's peak memory, eight 63 MiB uploads at once",
    peak,
    undefined,
    "MiB",
    "",
    "under 2,048 MiB",
    peak < 2048,
  );
}

export async function collection({ server, subjects: { fleet } }) {
  const post = async (path, init) =>
    (await fetch(`${server.url}/api/v1/collections${path}`, { method: "POST", ...init })).json();
  const bodies = fleet(50).map((entry) => JSON.stringify(entry));
  const urls = [];
  for (const size of [10_000, 100]) {
    const { id, addToken } = await post("?name=bench");
    const add = async (first) => {
      for (let i = first; i < size; i += 4)
        await post(`/${id}/snapshots?redact=false`, { body: bodies[i % 50], headers: { "x-add-token": addToken } });
    };
    await Promise.all([0, 1, 2, 3].map(add));
    urls.push(`${server.url}/api/v1/collections/${id}?q=memory`);
  }
  atMost(
    "a searched page of a collection of 10,000, beside one of 100",
    ...(await medians(9, ...urls.map((url) => () => timed(() => get(url))))),
    "ms",
    10,
  );
}
