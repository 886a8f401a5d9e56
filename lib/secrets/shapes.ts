import { isHarmless } from "./harmless";
import { captured, type Span } from "./span";
import { urlSecrets } from "./urls";

// Every pattern here starts at a fixed mark or a word's start and has bounded repeats, so none takes quadratic time.
// The first group is the secret.
type Shape = [pattern: RegExp, reason: string];

const IN_ANY_WORD: Shape[] = [
  [/(?<![\w-])(eyJ[\w-]{8,4000}\.[\w-]{4,16000}\.[\w-]{0,2000})/dg, "JSON web token"],
  [
    /(?<![\w-])((?:[sr]k_(?:live|test)_|whsec_|glpat-|glrt-|hv[sb]\.|hf_|dop_v1_|dckr_pat_|AIza|GOCSPX-|ya29\.|pypi-|tskey-|glsa_|AGE-SECRET-KEY-)[\w-]{16,400})/dg,
    "provider's token",
  ],
  [
    /\/(?:api\/webhooks\/\d{1,30}\/|webhookb2\/|bot(?=\d{5,15}:)|hooks\/|webhooks?\/|services\/T\w{1,20}\/B\w{1,20}\/)([\w:@/-]{16,400})/dg,
    "webhook's token",
  ],
  [/(?:\/\/|(?<![\w./-]))ntfy\.sh\/(?!docs\b|v1\/)([\w-]{1,64})/dg, "ntfy topic"],
  [
    /(?:\.infura\.io(?:\/ws)?\/v3|\.alchemy(?:api\.io|\.com)\/v2|\.quiknode\.pro|\/\/hc-ping\.com|\bgotifys?:\/\/[^\s/]{1,200})\/([\w.-]{12,200})/dg,
    "token in a URL",
  ],
  [/(?:^|-pass(?:in|out|word)? {1,5})pass:(?![ /])(\S{1,200})/dg, "password for OpenSSL"],
  [/secret_?access_?key["']?\s{0,20}(?:=>|[:=])\s{0,20}["']?([a-z\d/+=]{40,200})/dgi, "AWS secret key"],
  [/\.azurewebsites\.net\/[^\s?"']{0,200}\?(?:[^\s&?]{1,200}&){0,10}code=([^\s&#"']{1,500})/dg, "Azure function's key"],
  [/\b(?:tgram|telegram):\/\/(?:bot)?\d{5,15}:([\w-]{8,200})/dg, "Telegram bot's token"],
];

const BEFORE_AN_AT_SIGN: Shape[] = [
  [
    /(?<![\w./@-])[\w.-]{1,100}:([^\s:/]{1,200})@(?:tcp\(|unix\(|\(|(?!sha\d)[\w.-]{1,200}(?::\d|\/))/dg,
    "password in a connection string",
  ],
  [/(?<![^\s"'=])[\w.-]{1,100}:(?!\/\/)(\S{1,200})@(?:tcp|unix)\(/dg, "password in a connection string"],
  [/jdbc:oracle:\w{1,10}:[\w$#]{1,100}\/([^\s@]{1,200})@/dg, "password in a connection string"],
  [/\bnats:\/\/([^\s:/@,]{1,200})@/dg, "token in a URL"],
  [
    /(?<![^\s"'=])\w{1,100}\/([^\s@/]{1,200})@(?:\/\/[\w.-]{1,200}|[\w.-]{1,200}:\d{4}[/:])/dg,
    "password in a connection string",
  ],
];

const WITH_SPACES_OR_MARKS: Shape[] = [
  [
    /(\$+(?:apr1|2[abxy]?|1|5|6|y|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]{0,10})\$+[^\s,"':]{8,200}|\{S?SHA\}[\w+/=]{20,100})/dg,
    "password hash",
  ],
  [/\b(?:Bearer|Basic) {1,5}((?=[\w.~+/=-]{0,200}[\d_=-])[\w.~+/=-]{8,8000})/dg, "authorization header"],
  [/\b(?:IDENTIFIED(?: WITH \w{1,40})? BY|PASSWORD) {1,5}'([^'\n]{1,200})'/dgi, "password in SQL"],
  [/(?:^|[\s"'])(?:requirepass|masterauth|auth-pass \S{1,100}) {1,5}["']?([^\s"']{1,500})/dgm, "Redis password"],
  [/\.(?:auth|changeUserPassword)\( ?\\?["'][^"'\n]{1,100}["'], ?\\?["']([^"'\\\n]{1,200})/dg, "MongoDB password"],
  [/\buser_[\w.-]{1,100}=\\?"(?<=LoginModule[^;]{1,1000})([^"\\\n]{1,200})/dg, "password in a JAAS configuration"],
  [/<(?:password|secret|token)>([^<]{1,500})</dgi, "password in XML"],
  [
    /\b(?:user \S{1,100} on|setuser \S{1,100})(?: [^\s>]{1,100}){0,10} ["']?>(?![>&])([^\s"']{1,500})/dgi,
    "Redis password",
  ],
];

const IN_PGPASS: Shape = [
  /(?<![^\s"'])(?:[\w.*-]{1,100}:){4}([^\s"']{1,200})(?=["']? {0,5}>>? {0,5}\S{0,100}pgpass)/dg,
  "password in .pgpass",
];

/** Those that heed case and those that do not cannot be one pattern: ignoring case also widens what a pattern rules out. */
function inOnePattern(ignoreCase: boolean): [needs: RegExp, shapes: Shape[]] {
  const shapes = IN_ANY_WORD.filter(([pattern]) => pattern.ignoreCase === ignoreCase);
  return [new RegExp(shapes.map(([{ source }]) => source).join("|"), ignoreCase ? "i" : ""), shapes];
}

/** Most texts are ids, paths and times. One test for each group spares them its patterns. */
const GROUPS: [needs: RegExp, shapes: Shape[]][] = [
  inOnePattern(false),
  inOnePattern(true),
  [/pgpass/, [IN_PGPASS]],
  [/@/, BEFORE_AN_AT_SIGN],
  [/[\s$<>{"']/, WITH_SPACES_OR_MARKS],
];

export function shapedSecrets(text: string): Span[] {
  const spans = [...privateKeys(text), ...urlSecrets(text)];
  if (text.length < 12) return spans;
  for (const [needs, shapes] of GROUPS) {
    if (!needs.test(text)) continue;
    for (const [pattern, reason] of shapes)
      for (const span of captured(pattern, text, reason))
        if (!isHarmless(text.slice(span.start, span.end))) spans.push(span);
  }
  return spans;
}

/** Also a key that is cut short or not well formed, which a stricter rule would let through. */
function privateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  const blocks = text.matchAll(
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{1,40}-----|$)/g,
  );
  return [...blocks].map(({ 0: block, index }) => ({ start: index, end: index + block.length, reason: "private key" }));
}
