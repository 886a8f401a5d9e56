import { docker, pod, redact, seeded, snapshotWith } from "@/fixtures/helpers";
import { HIDING_PLACES } from "@/fixtures/hiding-places";
import { stringify } from "@/lib/util/json";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { prepareLink } from "@/lib/share/prepare";

const redacted = (blueprint, options?) => redact([docker(blueprint).source], { scope: "test", ...options });
const textOf = async (blueprint, options?) => stringify((await redacted(blueprint, options)).sources);
const envAfter = async (Env, options?) =>
  (await redacted({ config: { Env } }, options)).sources[0].documents[0].Config.Env.map((entry) =>
    entry.replaceAll("redacted-test-", ""),
  );

describe.each(Object.entries(HIDING_PLACES))("a secret in %s", (_, hide) => {
  test("is gone, and so are its copies in unknown fields", async () => {
    const property = fc.asyncProperty(fc.stringMatching(/^[A-Za-z][A-Za-z0-9_.+-]{8,30}\d$/), async (secret) => {
      const { source } = docker(hide(secret));
      Object.assign(source.documents[0], {
        Future: { note: `it is ${secret}!`, [secret]: btoa(`user:${secret}`.padEnd(30)) },
      });
      const text = stringify((await redact([source])).sources);
      expect(text).not.toContain(secret);
      expect(text).not.toContain(btoa(`user:${secret}`.padEnd(30)));
    });
    await fc.assert(property, seeded(15));
  });
});

test.each([
  ["a GitHub token", `ghp_${"a1B2".repeat(9)}`],
  ["a Slack token", `xoxb-${"1".repeat(12)}-${"2".repeat(12)}-${"aB3".repeat(8)}`],
  ["a Stripe key", `sk_live_${"a1B2".repeat(6)}`],
  ["a JSON web token", `eyJ${"a".repeat(20)}.eyJ${"b".repeat(20)}.${"c".repeat(20)}`],
  ["a private key that is cut short", `-----BEGIN RSA PRIVATE KEY-----\n${"MIIE".repeat(20)}`],
])("%s is found by its shape", async (_, value) => {
  expect(await envAfter([`ANYTHING=${value}`])).toEqual(["ANYTHING=[1]"]);
});

test("what is harmless stays", async () => {
  const { removals } = await redacted({
    cmd: [
      "app",
      "--tls-key-file=/etc/a.key",
      "--use-service-account-credentials=true",
      "--controllers=*,tokencleaner",
      "--password-stdin",
      "run",
      "-p",
      "8080",
      "--auth=none",
    ],
    env: {
      DB_PASSWORD_FILE: "/run/p",
      TOKEN_TTL: "3600",
      ALLOW_EMPTY_PASSWORD: "yes",
      PWD: "/app",
      BYPASS_CACHE: "all",
      GPG_KEY: "A035C8C19219BA821ECEA86B64E628F8D684696D",
      MAX_TOKENS: "4096",
      SECRET_NAME: "db",
      API_KEY: "${API_KEY}",
      IMAGE: `a:1@sha256:${"1".repeat(64)}`,
      DOCS: "https://example.com:8443/@me/x",
    },
    mounts: ["secrets:/run/secrets:ro"],
  });
  expect(removals).toEqual([]);
});

test("a Pod's references to secrets stay", async () => {
  const { source } = pod(
    { env: [{ name: "PASSWORD", valueFrom: { secretKeyRef: { name: "db-keys", key: "password" } } }] },
    {},
    { spec: { volumes: [{ name: "tls", secret: { secretName: "tls-keys" } }] } },
  );
  expect((await redact([source])).removals).toEqual([]);
});

test("equal secrets get equal placeholders, and others differ", async () => {
  expect(await envAfter(["A_TOKEN=first-1", "B_TOKEN=second-2", "URL=pg://u:first-1@db"])).toEqual([
    "A_TOKEN=[1]",
    "B_TOKEN=[2]",
    "URL=pg://u:[1]@db",
  ]);
});

test("a placeholder tells nothing of the value", async () => {
  expect(await envAfter(["TOKEN=first-1"])).toEqual(await envAfter(["TOKEN=quite-another-2"]));
  expect(await textOf({ env: { TOKEN: "x1" } }, { scope: undefined })).not.toBe(
    await textOf({ env: { TOKEN: "x1" } }, { scope: undefined }),
  );
});

test("a weak secret goes only where it stands as one", async () => {
  expect(await envAfter(["USER=postgres", "PASSWORD=postgres"])).toEqual(["USER=postgres", "PASSWORD=[1]"]);
});

test("stray quotes and line ends stay, since they may be the fault", async () => {
  expect(await envAfter(['PASSWORD="abc"', "TOKEN=def\r"])).toEqual(['PASSWORD="[1]"', "TOKEN=[2]\r"]);
});

test("the person can keep one, remove more, and hide all env values", async () => {
  const env = ["TOKEN=first-1", "SECRET=second-2", "HOST=db.corp.example"];
  expect(await envAfter(env, { keep: ["first-1"], remove: ["corp"] })).toEqual([
    "TOKEN=first-1",
    "SECRET=[1]",
    "HOST=db.[2].example",
  ]);
  expect((await envAfter(env, { hideEnv: true })).join()).toMatch(/^TOKEN=\[\d\],SECRET=\[\d\],HOST=\[\d\]$/);
});

test("redacting twice changes nothing more, and the original is untouched", async () => {
  const sources = Object.values(HIDING_PLACES).map((hide, i) => docker(hide(`Fake-secret-${i}x`)).source);
  const original = stringify(sources);
  const once = await redact(sources);
  expect((await redact(once.sources)).removals).toEqual([]);
  expect(stringify(sources)).toBe(original);
});

test("a secret name reaches the values nested under it", async () => {
  expect(
    await textOf({ env: { APP: '{"db":{"password":{"value":"fake-1x"}}}' }, config: { password: ["fake-2y"] } }),
  ).not.toContain("fake-");
});

test("a list of secrets names the values of its entries", async () => {
  expect(await envAfter(['APP={"tokens":[{"name":"ci","value":"fake-1x"}]}'])).toEqual([
    'APP={"tokens":[{"name":"ci","value":"[1]"}]}',
  ]);
});

test.each(["fake-1xQ9zz7,fake-2yQ9zz7", '["fake-1xQ9zz7", "fake-2yQ9zz7"]'])(
  "a copy of one token of %s goes too",
  async (list) => expect(await textOf({ env: { API_TOKENS: list, OTHER: "fake-2yQ9zz7" } })).not.toContain("fake-"),
);

test("what looks like an engine's path or an id hides no secret", async () => {
  const [hook, token] = ["0123456789abcdef0123456789abcdef", "abcdef0123456789"];
  const text = await textOf({
    env: { A: `/var/lib/webhooks/${hook}`, B: "/var/run/xoxb-12-ab3c", TOKEN: token, C: `${token}00` },
    mounts: [`/var/lib/${token}:/data`],
  });
  for (const secret of [hook, "xoxb-12-ab3c", token]) expect(text).not.toContain(secret);
});

test("a password that is also the user's name or a field's is weak", async () => {
  expect(await envAfter(["DB_USER=my-app", "DB_PASSWORD=my-app"])).toEqual(["DB_USER=my-app", "DB_PASSWORD=[1]"]);
  expect(await textOf({ env: { PASSWORD: "ExitCode" } })).toContain('"ExitCode":0');
});

test("says in which container and variable each removal is", async () => {
  const { removals } = await redact([
    docker({ name: "a" }).source,
    docker({ name: "b", env: { URL: "pg://u:fake-1x@db" } }).source,
  ]);
  expect(removals).toMatchObject([{ count: 1, places: ["b: Config.Env URL"] }]);
});

test("a container that stays behind still gives away the secret in one that goes", async () => {
  const snapshot = snapshotWith([docker({ env: { PASSWORD: "fake-1x" } }), docker({ cmd: ["app", "fake-1x"] })]);
  snapshot.notices.push({ code: "x", message: "about the first" });
  const { parts: envelopes } = await prepareLink([{ snapshot, only: [1] }]);
  expect(envelopes).toMatchObject([{ sources: [{}], notices: [{ code: "partial-share" }] }]);
  expect(stringify(envelopes)).not.toContain("fake-1x");
});

test.each([
  ["curlimages/curl:8", { args: ["-u", "bob:fake-1x", "http://a"] }],
  ["atmoz/sftp", { args: ["bob:fake-1x:1001"] }],
  ["consul", { env: [{ name: "CONFIG", value: '{"encrypt":"fake-1x","acl":{"tokens":{"agent":"fake-2y"}}}' }] }],
])("a Pod of %s loses its secrets", async (image, spec) => {
  expect(stringify((await redact([pod({ image, ...spec }).source])).sources)).not.toContain("fake-");
});

describe("a weak password", () => {
  const shared = (blueprint, options?) =>
    prepareLink([{ snapshot: snapshotWith([docker(blueprint)]), note: "root/Sunshine" }], options);

  test("goes wherever it stands as a whole word", async () => {
    const { parts } = await shared({
      env: { DB_PASSWORD: "Sunshine", PIN: "2026" },
      cmd: ["db", "Sunshine", "2026", "--id=a20260", "Sunshines"],
    });
    expect(parts[0].note).toMatch(/^root\/\[redacted-\w+-\d\]$/);
    expect(parts[0].sources[0].documents[0]).toMatchObject({
      Created: expect.stringMatching(/^2026-/),
      Args: [expect.stringMatching(/^\[redacted/), expect.stringMatching(/^\[redacted/), "--id=a20260", "Sunshines"],
    });
  });

  test.each([
    ["an image", { image: "postgres:16", env: { PASSWORD: "postgres" } }, "postgres:16"],
    ["a database", { env: { PASSWORD: "ledger", PGDATABASE: "ledger" } }, "PGDATABASE=ledger"],
    [
      "a field",
      { env: { DB_PASSWORD: "password" }, cmd: ["echo", "password authentication"] },
      "password authentication",
    ],
    ["a state", { env: { PASSWORD: "running" } }, '"Status":"running"'],
  ])("that is also the name of %s stays there, and is reported", async (_, blueprint, kept) => {
    const { parts, removals } = await shared(blueprint);
    expect(stringify(parts)).toContain(kept);
    expect(removals[0].copies.count).toBeGreaterThan(0);
    expect(stringify((await shared(blueprint, { removeCopies: true })).parts)).not.toContain(kept);
  });
});

test("text to remove is trimmed, and reported if it is nowhere", async () => {
  const container = docker({ env: { HOST: "db.corp.example", LOUD: "DB.CORP.EXAMPLE", URL: "pg://u:in-corp-1@db" } });
  const { parts, unmatched } = await prepareLink([{ snapshot: snapshotWith([container]) }], {
    remove: ["corp.example ", "in-corp", "crop"],
  });
  expect(stringify(parts)).not.toMatch(/corp/i);
  expect(unmatched).toEqual(["crop"]);
});

test("a URL's password goes whole, whatever punctuation it holds", async () => {
  const password = fc.stringMatching(/^[A-Za-z0-9]{1,5}[#/@<> ?:;&"'][A-Z0-9]{1,5}[#/@<> ]?Qz7$/);
  const property = fc.asyncProperty(password, fc.constantFrom("postgres", "redis", "amqps"), async (secret, scheme) => {
    expect(await envAfter([`URL=${scheme}://app:${secret}@db:5432/x`])).toEqual([`URL=${scheme}://app:[1]@db:5432/x`]);
  });
  await fc.assert(property, seeded(400));
});
