import { splitAtPlaceholders } from "@/lib/model/placeholder";
import { coreOf, type Span } from "./span";

const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const MIGHT_BE_SECRET =
  /pass|pw|secret|token|key|cred|auth|salt|pepper|cookie|sig|mnemonic|jwt|bearer|pat$|psk|pin$|hmac|seed|license/i;
const PASSWORD_WORD =
  /^(pw|psk|pin|passcode|mnemonic|masterauth)$|(password|passwd|passphrase|pwd)s?\d*$|(?<!by|com|sur|over|under|tres|multi|single|low|high)pass\d*$/;
const SECRET_WORD =
  /(secret|token|(api|access|secret|private|auth|master|app|license|account|signing|encryption)key|credential)s?\d*$|^(creds|salt|pepper)$/;
/** Only as the last word: `REDIS_AUTH`, but not `AUTH_BACKEND`. */
const SECRET_ENDINGS = wordSet("auth basicauth authorization cookie sig signature jwt bearer pat hmac key keys");
const HARMLESS_KEYS = wordSet(`
  public pub publishable site gpg pgp apt authorized host sort partition primary foreign cache routing topology snapshot sandbox
  label annotation taint idempotency hot detach object group shard lock row config
`);
/** A name that ends in one of these says something about a secret and is none: `TOKEN_TTL`, `PASSWORD_FILE`. */
const DESCRIPTORS = wordSet(`
  file files filename path dir directory folder location mount url uri endpoint host hostname port addr address domain region
  ttl expiry expiration expire expires lifetime lifespan validity timeout duration interval period age seconds secs minutes hours days ms
  length len size bits count limit max min rounds iterations attempts cost type kind mode method methods format encoding algorithm alg scheme
  name names id ids ref refs references arn version fingerprint prefix suffix header field param label namespace user username email issuer audience scope scopes
  enabled disabled enable required optional policy provider backend driver engine store storage manager source strategy class plugin
  env command cmd helper stdin prompt rotation reset login validators encryption authentication
`);
const SWITCHES = wordSet(
  "no use ask skip allow enable disable with without show hide prompt print is has max min num automount",
);

const HARMLESS_VALUE = /^(true|false|yes|no|on|off|0|1|none|null|nil|enabled|disabled|\*+|<[\w -]+>)$/i;
const REFERENCE = /^(\$\{?[A-Z_][A-Z0-9_]*\}?|\$\{\w+\}|\$\(.*\)?|`.*|\{\{.*\}\}|%[A-Z_]+%|arn:aws:\S+)$/;
const PATH =
  /^((file:\/\/|~|\.{1,2})?\/[a-z0-9_.-]+(\/[\w.@ -]*)*|[a-zA-Z]:\\[\w.\\ -]+|[\w./-]+\.(pem|key|crt|cer|pub|p12|pfx|jks|json|ya?ml|conf|txt))$/;
const METHOD =
  /^(basic|bearer|digest|trust|md5|scram-sha-\d+|plain|password|token|oauth2?|oidc|ldap|saml|jwt|anonymous|required|optional|auto|default|simple|internal|need|want|requested|[\d.]{1,5}(ms|[smhd])?)$/i;

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** Judged by whole words, so that `BYPASS` and `tokencleaner` are not secret names. */
export function secretKindOf(name: string): "password" | "secret" | null {
  if (name.length > 300 || !MIGHT_BE_SECRET.test(name)) return null;
  const words = wordsOf(name);
  while (/^\d+$/.test(words.at(-1) ?? "")) words.pop();
  const [first = "", before = "", last = ""] = [words[0], words.at(-2), words.at(-1)];
  if (before === "secret" && last === "id" && words.length > 2) return "secret";
  if (DESCRIPTORS.has(last) || (words.length > 1 && SWITCHES.has(first) && name.startsWith("-"))) return null;
  if (words.some((word) => PASSWORD_WORD.test(word)))
    return before === "proxy" && last === "pass" && words.length === 2 ? "secret" : "password";
  if (words.some((word) => SECRET_WORD.test(word))) return "secret";
  if (last.startsWith("key") && HARMLESS_KEYS.has(before)) return null;
  const isKeyMaterial = before === "key" && /^(base64|b64|data|hex|value|pem|json|content)$/.test(last);
  return SECRET_ENDINGS.has(last) || isKeyMaterial || (before === "seed" && last === "phrase") ? "secret" : null;
}

/** Whether a value is nothing to hide, whatever it is called: a switch, a path, a reference, or a mask already. */
export function isHarmless(value: string): boolean {
  if (value.length > 500) return false;
  return (
    value === "" || HARMLESS_VALUE.test(value) || REFERENCE.test(value) || PATH.test(value) || isOnlyPlaceholders(value)
  );
}

export function isOnlyPlaceholders(value: string): boolean {
  return value.startsWith("[redacted-") && splitAtPlaceholders(value).every((piece) => typeof piece !== "string");
}

/** The secret in a value that is secret because of what it is called. */
export function namedSecret(name: string, value: string): Span[] {
  const kind = secretKindOf(name);
  if (!kind) return [];
  const span = coreOf(value, `named ${name.slice(0, 80)}`);
  span.start += /^(Bearer|Basic|Token) +(?=\S)/i.exec(value.slice(span.start, span.end))?.[0].length ?? 0;
  const core = value.slice(span.start, span.end);
  return isHarmless(core) || (kind === "secret" && METHOD.test(core)) ? [] : [span];
}
