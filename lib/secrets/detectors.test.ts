import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "@/fixtures/helpers";
import { DETECTORS } from "./detectors";
import { secretKindOf } from "./names";
import { loadProviderScanner } from "./providers";
import { merged, replaced } from "./span";
import { isOpaqueId, OPAQUE_ID, secretsInText, secretsInValue, secretsInWords } from "./text";

const marked = (text, spans) => replaced(text, merged(spans), ({ start, end }) => `«${text.slice(start, end)}»`);
const unmarked = (example) => example.replace(/[«»]/g, "");
const secretsIn = (text) => (/^[A-Z_]+=/.test(text) ? secretsInWords([text])[0] : secretsInText(text));
const stringOf = (alphabet, minLength, maxLength = minLength) =>
  fc.noBias(fc.array(fc.constantFrom(...alphabet), { minLength, maxLength })).map((characters) => characters.join(""));
const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];

test("no two detectors have one id", () => {
  expect(new Set(DETECTORS.map(({ id }) => id)).size).toBe(DETECTORS.length);
});

describe.each(DETECTORS)("$id", ({ id, examples }) => {
  test.each(examples)("finds the secret in %j, and is named for it", (example) => {
    const spans = secretsIn(unmarked(example));
    expect(marked(unmarked(example), spans)).toBe(example);
    expect(merged(spans).map(({ rule }) => rule)).toEqual([id]);
  });
});

test("no detector finds anything in a text that the shortcut skips", async () => {
  const { scan } = await loadProviderScanner();
  // fast-check knows no lookahead.
  const skipped = fc.oneof(
    fc.stringMatching(new RegExp(OPAQUE_ID.source.replace("(?!(?:web)?hook)", ""))),
    fc.string({ maxLength: 4 }),
  );
  const property = fc.property(skipped, (text) => {
    fc.pre(isOpaqueId(text));
    expect([...secretsInText(text), ...scan(text)]).toEqual([]);
  });
  fc.assert(property, seeded(3000));
});

test("a provider's token is found among other texts exactly if it is found alone", async () => {
  const { scan, holdersAmong } = await loadProviderScanner();
  const body = (length) => "aB3".repeat(length).slice(0, length);
  const tokens = [
    `ghp_${body(36)}`,
    `npm_${body(36)}`,
    "xoxb-1234-Zq8xK2mP",
    `shpat_${body(32)}`,
    `lin_api_${body(40)}`,
  ];
  expect(holdersAmong(tokens)).toEqual(tokens);
  const texts = fc.array(fc.oneof(fc.string({ maxLength: 1500, size: "max" }), fc.constantFrom(...tokens)), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(texts, (all) => void expect(holdersAmong(all)).toEqual(all.filter((text) => scan(text).length > 0))),
    seeded(200),
  );
});

test("a qualifier does not change what a name is", () => {
  for (const name of ["AZURE_PAT", "SIM_PIN", "API_KEY", "WALLET_SEED", "REDIS_AUTH", "LOG_LEVEL"])
    for (const qualifier of ["PROD", "V2", "2", "OLD"])
      expect([name, qualifier, secretKindOf(`${name}_${qualifier}`)]).toEqual([name, qualifier, secretKindOf(name)]);
});

const SYNTAXES = [
  "NAME=§",
  "a = 1\nNAME   = §\n",
  "a: 1\nNAME: §\n",
  "host db\n  NAME §\n",
  "host db\nNAME\t'§';\n",
  "set $x 1;\nparam NAME §;\n",
  "<db><NAME>§</NAME></db>",
  '<x:NAME kind="plain">\n  §\n</x:NAME>',
  "<NAME><![CDATA[§]]></NAME>",
  '<db NAME="§" port="1"/>',
  "<name>NAME</name>\n  <value>§</value>",
  "<key>NAME</key><string>§</string>",
  '<entry key="NAME" value="§"/>',
  "NAME := '§'",
  "{:NAME => '§'}",
  "set('NAME', '§')",
  "run --NAME § --port 1",
  "failed: ['run', '--NAME', '§']",
  'failed: ["run","--NAME","§"]',
  "hook ([run --NAME § ping]) failed",
];

describe.each(["db_password", "apiToken", "client.secret"])("%s", (name) => {
  test.each(SYNTAXES)("loses a weak value in %j", (syntax) => {
    const example = syntax.replaceAll("NAME", name).replace("§", "«tiger12»");
    expect(marked(unmarked(example), secretsInText(unmarked(example)))).toBe(example);
  });
});

test.each([
  ["letters and digits", LOWER + LOWER.toUpperCase() + DIGITS],
  ["base64", `${LOWER}${LOWER.toUpperCase()}${DIGITS}+/`],
  ["base64 for URLs", `${LOWER}${LOWER.toUpperCase()}${DIGITS}-_`],
  ["one case", LOWER + DIGITS],
  ["hexadecimal", `${DIGITS}abcdef`],
  ["punctuation too", `${LOWER}${LOWER.toUpperCase()}${DIGITS}!@#$%^&*`],
])("99 in 100 random values of %s go under any name", (_, alphabet) => {
  const values = fc.sample(stringOf(alphabet, 32), seeded(1000));
  const isGone = (value) =>
    merged(secretsInValue("MAILER", value)).some(({ start, end }) => end - start === value.length);
  expect(values.filter(isGone).length).toBeGreaterThanOrEqual(990);
});

test.each([
  "Error: cannot load secret: ECONNREFUSED 10.96.0.12:8200",
  "Error loading credentials: NoCredentialProviders",
  "invalid client secret: AADSTS7000215 is what it says",
  "reading the token: java.io.FileNotFoundException",
  "login failed\npassword expired\n",
  "password authentication failed for user app2",
  'MountVolume.SetUp failed for volume "default-token-x2k9q" : secret "db-keys-2" not found',
  "couldn't find key DB_PASSWORD in Secret shop/db",
  "at org.example.security.UsernamePasswordAuthenticationFilter@452c8a40",
  "at Service.GetAsync(String id, CancellationToken token)",
  "javax.net.ssl.SSLHandshakeException: TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 X509ExtendedTrustManager",
  'Exception in thread "ForkJoinPool-1-worker-13" HTTPSConnectionPool',
  "trace_id=4bf92f3577b34da6a3ce929d0e0e4736",
  "/var/lib/kubelet/pods/4bf92f3577b34da6a3ce929d0e0e4736/etc-hosts",
  "dial 4bf92f3577b34da6a3ce929d0e0e4736-17.elb.example.com",
  "rendered-worker-39c9df4a2c026c3149a02abe6f88cfc8",
  "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKq8Zx2mVt7RkPw4LbN9 bob",
  "RELEASE=84a516841ba77a5b4648de2cd0dfcb30ea46dbb4",
  `PYTHON_SHA256=${"9f86d0817a4c3b2e".repeat(4)}`,
  "TENANT=3f2b8c1e-77aa-4c59-9d10-5be2a41c9f03",
  "PEER=orders-api-7d9c6b5f48-x2k9q",
  "FORMAT=%Y-%m-%dT%H:%M:%S%Z",
  "VM=Standard_D2s_v3",
  "AUTH=kerberos",
  "PASSWORD=$DB_PASSWORD",
])("what a diagnosis needs stays: %s", (text) => {
  expect(marked(text, secretsIn(text))).toBe(text);
});

test.each([
  "password authentication failed for user worker12",
  "failed to register node worker12",
  "login failed for worker12",
  "The password is incorrect.",
  "password is mandatory",
  "password for user bob is missing",
  "connecting with password authentication",
  "user bob password expired",
  "python -u app.py -p production",
  "docker compose -p shop2024 up",
  "mkdir -p backup2024",
  "chown root:www-data /srv",
  "pulling admin:latest",
  "echo ready | grep password",
  "undefined symbol: _ZN3c104cuda9SetDeviceEi",
  "KAFKA_CLUSTER_ID=MkU3OEVBNTcwNTJENDM2Qk",
])("only looks as if it held a password: %s", (text) => expect(secretsIn(text)).toEqual([]));
