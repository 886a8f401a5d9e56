import { casesIn, podDocument, read, readJson, seeded } from "@/fixtures/helpers";
import { compareSnapshots } from "@/lib/compare/comparison";
import { commonChanges } from "@/lib/compare/outline";
import { causesOf } from "@/lib/diagnosis/diagnosis";
import { isOmittedLine } from "@/lib/model/container";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { writeEnvelope } from "@/lib/snapshot/envelope";
import { snapshotOf } from "@/lib/snapshot/sources";
import { mapOf } from "@/lib/views/dashboard/map";
import fc from "fast-check";
import { gunzipSync, strFromU8 } from "fflate";
import ipaddr from "ipaddr.js";
import { describe, expect, test } from "vitest";
import { AddressMap } from "./anonymize/addresses";
import { privateDomain } from "./anonymize/domains";
import { causeChanges } from "./cause-changes";
import { decrypt, encrypt, newKey } from "./encryption";
import { prepareLink, prepareOne } from "./prepare";

const incidents = casesIn("incidents").filter((one) => !one.compare);
const shapeOf = (snapshot) =>
  causesOf(snapshot).map(({ code, confidence, affected }) => `${code} ${confidence} ${affected.length}`);
const routesOf = (snapshot) =>
  mapOf(snapshot)
    .routes.map(({ from, behind, broken }) => `${from.id} ${behind.map(({ id }) => id)} ${broken?.code}`)
    .sort();

async function anonymized(values, options = {}) {
  const snapshot = await readJson(
    inspectEntry({ name: "app", env: Object.fromEntries(values.map((value, i) => [`V${i}`, value])) }),
  );
  const part = await prepareOne({ snapshot }, { anonymize: true, ...options });
  return snapshotOf(part)
    .containers[0].env.filter(({ name }) => /^V\d/.test(name))
    .map(({ value }) => value);
}

test.each(incidents)(
  "$name keeps its map and loses its names when it is anonymised",
  async ({ files, identifying = [] }) => {
    const snapshot = await read(...files);
    const part = await prepareOne({ snapshot }, { logs: "all", anonymize: true });
    expect([shapeOf(snapshotOf(part)), routesOf(snapshotOf(part))]).toEqual([shapeOf(snapshot), routesOf(snapshot)]);
    const [before, after] = [writeEnvelope(snapshot), writeEnvelope(part)];
    for (const real of identifying) expect(after).not.toContain(real);
    for (const { standIn } of part.mapping) expect(before).not.toContain(standIn);
  },
);

test("of the logs only what is quoted goes, and a link without it says what it loses", async () => {
  const snapshot = await read("incidents/host/wrong-password.tar.gz");
  const linesIn = ({ sources }) => sources.flatMap(({ documents }) => documents.flatMap(({ lines = [] }) => lines));
  const quoted = linesIn(await prepareOne({ snapshot })).filter((line) => !isOmittedLine(line));
  expect(quoted.length).toBeLessThan(linesIn(snapshot).length / 4);
  expect(quoted.join()).toMatch(/NOAUTH/);
  expect(causeChanges(snapshot, snapshotOf(await prepareOne({ snapshot }, { logs: "none" }))).lost).toEqual([
    expect.stringMatching(/^Credentials refused/),
  ]);
});

describe("anonymising", () => {
  test.each([
    ["https://pay.staging.acme-bank.com/v1", /^https:\/\/anondomain\d\.staging\.anondomain\d\.com\/v1$/],
    ["registry.acme.internal/shop/web:1.2", /^registry\.anondomain1\.internal\/shop\/web:1\.2$/],
    [
      "123456789012.dkr.ecr.eu-west-1.amazonaws.com/web:1",
      /^anonaccount1\.dkr\.ecr\.eu-west-1\.amazonaws\.com\/web:1$/,
    ],
    ["redis://cache.firma.de:6379", /^redis:\/\/anondomain\d\.anondomain\d\.de:6379$/],
    ["Mail ops.team+x@acme.co.uk.", /^Mail anonuser1@anondomain1\.co\.uk\.$/],
    ["/home/kim/src:/Users/kim/x", /^\/home\/anonuser1\/src:\/Users\/anonuser1\/x$/],
    ["C:\\Users\\Kim\\x", /^C:\\Users\\anonuser1\\x$/],
    ["mac=3c:22:fb:01:02:03", /^mac=02:00:00:00:00:\w\w$/],
    ["[2001:db8:1::5]:443", /^\[3fff:[\da-f:]+\]:443$/],
    ["dial 52.1.2.3:443 from ip-52-1-2-3", /^dial (24\d)\.(\d+)\.(\d+)\.3:443 from ip-\1-\2-\3-3$/],
    ["db.acme.com,.acme.com,*.acme.com", /^db(\.anondomain1\.com),\1,\*\1$/],
    ["db:2a01:4f8::5", /^db:3fff:[\da-f:]+$/],
    ["connect to 2a01:4f8::5: refused", /^connect to 3fff:[\da-f:]+: refused$/],
    ["hosts:\\n10.2.3.4", /^hosts:\\n24\d[\d.]+$/],
    ["to=http%3A%2F%2F10.2.3.4", /^to=http%3A%2F%2F24\d[\d.]+$/],
    ["to=https%3A%2F%2Fpay.acme.com", /^to=https%3A%2F%2Fanondomain\d\.anondomain\d\.com$/],
    ["mailto:jane.doe@acme.com", /^mailto:anonuser1@anondomain1\.com$/],
    [
      "host=pgmaster07 kfk-fra-01:9092 Server=tcp:sqlfra9,1433",
      /^host=anonhost\d anonhost\d:9092 Server=tcp:anonhost\d,1433$/,
    ],
    ["jroe@backupbox3:/srv", /^anonuser1@anonhost1:\/srv$/],
    ["10.44.3.19.5432", /^24\d\.\d+\.\d+\.19\.5432$/],
    ["hint=bob.smith%40firma.de", /^hint=anonuser1%40anondomain1\.de$/],
    ["^.+\\.acme\\.com$ dc=acme,dc=com", /^\^\.\+\\\.anondomain1\\\.com\$ dc=anondomain1,dc=com$/],
    ["www.acme.sh", /^www\.anondomain1\.sh$/],
    ["10.244.0.0/16", /^24\d\.\d+\.0\.0\/16$/],
  ])("%s", async (real, standIn) => {
    expect((await anonymized([real]))[0]).toMatch(standIn);
  });

  test.each([
    ["billing.brightfalk.de", "brightfalk"],
    ["cannot reach brightfalk.ai now", "brightfalk"],
    ["see brightfalk.studio", "brightfalk"],
    ["falcon.fr is down", "falcon"],
    ["cannot reach portal.brightfalk.pl", "brightfalk"],
    ["account 481516234201 is not allowed", "481516234201"],
    ["ledger.brightfalk-core.svc.cluster.local", "brightfalk"],
    ["brightfalk.azurecr.io/web:1", "brightfalk"],
    ["arn:aws:iam::481516234201:role/web", "481516234201"],
    ["https://sqs.eu-west-1.amazonaws.com/481516234201/jobs", "481516234201"],
    ["projects/quiet-river-41/topics/orders", "river"],
    ["brightfalk-prod:europe-west1:main", "brightfalk"],
    ["/subscriptions/3f2b8c1e-77aa-4c59-9d10-5be2a41c9f03/resourceGroups/rg-brightfalk", "3f2b8c1e|brightfalk"],
    ["s3://letters/2026/", "letters"],
    ["--bucket=brightfalk-invoices", "brightfalk"],
    ["ghcr.io/brightfalk/web:1", "brightfalk"],
    ["at com.brightfalk.billing.BrightfalkClient.send", "brightfalk"],
    ["10-244-7-15.shop.pod.cluster.local", "10-244-7"],
  ])("%s names nobody afterwards", async (value, real) => {
    expect((await anonymized([value]))[0]).not.toMatch(new RegExp(real, "i"));
  });

  test("a name that one place gives away goes from all, with one pseudonym", async () => {
    expect(await anonymized(["gs://brightfalk-logs", "BRIGHTFALK_MODE", "brightfalkapi"])).toEqual([
      "gs://anonname1-logs",
      "ANONNAME1_MODE",
      "anonname1api",
    ]);
  });

  test("a host's name, a project and an image's owner get pseudonyms", async () => {
    const labels = { "com.docker.compose.project": "harvest", "com.docker.compose.service": "api" };
    const entry = inspectEntry({
      name: "harvest-api-1",
      image: "quietriver/api:1",
      labels,
      config: { Hostname: "ledgerbox" },
    });
    const part = await prepareOne({ snapshot: await readJson(entry) }, { anonymize: true });
    expect(writeEnvelope(part)).not.toMatch(/harvest|quietriver|ledgerbox/);
    expect(snapshotOf(part).containers[0].workload).toMatchObject({
      group: expect.stringMatching(/^anonname/),
      name: "api",
    });
  });

  test("a word that is also in fields' names changes only values", async () => {
    const snapshot = await readJson([
      podDocument({ env: [{ name: "MOTTO", value: "Meta Port" }], ports: [{ containerPort: 80 }] }),
      {
        kind: "Service",
        metadata: { name: "web", namespace: "shop" },
        spec: { type: "NodePort", ports: [{ port: 80 }] },
      },
    ]);
    const { containers, resources } = snapshotOf(
      await prepareOne({ snapshot }, { anonymize: true, words: ["Meta", "Port"] }),
    );
    expect(containers[0]).toMatchObject({ env: [{ value: "anonword1 anonword2" }], ports: [{ port: 80 }] });
    expect(resources[1]).toMatchObject({ name: "web", type: "NodePort", ports: [{ port: 80 }] });
  });

  test("another tool's mask is no host", async () => {
    const node = {
      kind: "Node",
      metadata: { name: "n" },
      status: { addresses: [{ type: "InternalIP", address: "***HIDDEN***" }] },
    };
    const part = await prepareOne({ snapshot: await readJson([podDocument(), node]) }, { anonymize: true });
    expect(writeEnvelope(part)).toContain("***HIDDEN***");
  });

  test("a namespace that is called like an ending hides no domain", () => {
    const clusterNames = new Set(["dev", "db.dev", "backend"]);
    expect(
      ["api.acme.dev", "db.dev", "gone.backend"].map((name) => privateDomain(name, clusterNames)?.registered),
    ).toEqual(["acme.dev", undefined, undefined]);
  });

  test("what names nobody stays", async () => {
    const values = [
      "127.0.0.1:80",
      "0.0.0.0/0",
      "[::1]:80",
      "8.8.8.8",
      "255.255.255.0",
      "docker.io/library/redis:7",
      "https://github.com/x",
      "db.shop.svc.cluster.local:5432",
      "host.docker.internal",
      "main.go:12",
      "redis@sha256:0a1b",
      "cache:6379",
      "/etc/nginx/nginx.conf",
      "com.example.app.Main",
      "12:34:56",
      "v1.2.3.4",
      "/home/node/app",
      "java.net.ConnectException",
    ];
    expect(await anonymized(values)).toEqual(values);
  });

  test("a word goes in any case and inside others, and one that is nowhere stops the share", async () => {
    expect(await anonymized(["ACME_DB", "myAcmeApp"], { words: [" acme "] })).toEqual([
      "ANONWORD1_DB",
      "myanonword1App",
    ]);
    await expect(anonymized(["x"], { words: ["acne"] })).rejects.toThrow('"acne" was not found');
  });

  test("a pseudonym that the dump has already is not given out", async () => {
    const [mac, home] = await anonymized(["02:00:00:00:00:01", "/home/kim anonuser1"]);
    expect([mac === "02:00:00:00:00:01", home]).toEqual([false, "/home/anonuser2 anonuser1"]);
  });

  test("two addresses are in one subnet afterwards exactly if they were before", () => {
    const address = fc
      .tuple(fc.constantFrom(10, 172, 192), fc.constantFrom(0, 16, 168, 244), fc.nat(255), fc.nat(255))
      .map((bytes) => bytes.join("."));
    const property = fc.property(address, address, fc.integer({ min: 8, max: 32 }), (a, b, length) => {
      const map = new AddressMap(new Set([240]));
      const isInside = (one, other) => ipaddr.parse(one).match(ipaddr.parse(other), length);
      expect(isInside(map.standIn(a), map.standIn(b))).toBe(isInside(a, b));
      expect(map.standIn(a)).toMatch(/^24[1-9]\./);
    });
    fc.assert(property, seeded(300));
  });

  test("a comparison comes out the same", async () => {
    const sides = [await read("edge/files/staging.json"), await read("edge/files/prod.json")];
    const outcome = async (anonymize) => {
      const { parts } = await prepareLink(
        sides.map((snapshot) => ({ snapshot })),
        { anonymize },
      );
      const { pairs, renames } = compareSnapshots(...parts.map((part) => snapshotOf(part)));
      return [renames, commonChanges(pairs).map(({ row }) => row.key)];
    };
    expect(await outcome(true)).toEqual(await outcome(false));
  });
});

test("ciphertext opens with its key alone, and not with any byte changed", () => {
  const key = newKey();
  const { ciphertext } = JSON.parse(encrypt(key, "the envelope", { title: "t", mayHoldSecrets: false }));
  const { description, packedEnvelope } = decrypt(key, ciphertext);
  expect([description.title, strFromU8(gunzipSync(packedEnvelope))]).toEqual(["t", "the envelope"]);
  expect([decrypt(newKey(), ciphertext), decrypt(key.slice(0, -3), ciphertext)]).toEqual([undefined, undefined]);
  const bytes = Buffer.from(ciphertext, "base64url");
  for (const i of bytes.keys())
    expect(
      decrypt(key, Buffer.from(bytes.map((byte, j) => (j === i ? byte ^ 1 : byte))).toString("base64url")),
    ).toBeUndefined();
});
