import { isHarmless } from "./harmless";
import { captured, type Range } from "./span";

/** Addresses that let in whoever knows them. A name that is secret anyway loses its whole value instead. */
const PRIVATE_ADDRESS =
  /^(?!.*(secret|token|pass|key|cred))(.*[^a-z])?((web)?hook|notif(y|ication)|ping|healthcheck|heartbeat|push|gotify|rpc)s?(.?(ur[li]s?|endpoint))?$/i;
/** A part of a path that changes between letters, digits and cases as no word does. */
const RANDOM_SEGMENT = /(?<!\/)\/(?=(?:[\w-]{0,40}?(?:\d[A-Za-z]|[a-z][A-Z]|[A-Z]\d)){2})([\w.-]{12,200})/dg;

const ACCOUNTS =
  /^(?!.*(PASS|PW|SECRET|TOKEN|CRED|RUN_?AS|ALLOW|DEN[IY]|ADMIN_USERS|FTP|SMB|SAMBA))([A-Z\d_]*_)?(USER|LOGIN|ACCOUNT)S?\d*$/;
const GROUP = String.raw`\d{1,5}|root|nobody|nogroup|users|staff|wheel|daemon|docker|www-data`;

/** Variables of which only parts are secret, and only the name tells which. The last group is the secret. */
const LISTS: [name: RegExp, entry: RegExp][] = [
  [/otlp[\w.]{0,20}headers$/i, /(?:^|,) ?[\w-]{1,100}=(?:(?:Bearer|Basic|Token) )?([^,]+)/dg],
  [/(ftp|smb|samba|auth)_users?$/i, /(?<![^\s,])[^\s,:;]{1,100}[:;]([^\s:;]+)/dg],
  // `bob:x`, `bob;x` or `bob|x`. Not `User` or `--user`, which take a user and a group.
  [
    ACCOUNTS,
    new RegExp(
      String.raw`(?<![^\s,])(?!system:|arn:|User:|@)([\w.@-]{1,100})[:;|](?!//|(?:\1|${GROUP})(?![^\s,]))(\S.{0,500}?)(?=[,\s][\w.@-]{1,100}[:;|]|$)`,
      "dg",
    ),
  ],
  [/ntfy\w{0,20}_(ur[li]|endpoint)$/i, /^\w{1,10}:\/\/[^\s/]{1,200}\/([\w-]{1,64})(?=$|[?/])/dg],
  [/^REDIS_HOSTS$/, /:\d{2,5}:\d{1,3}:([^,]+)/dg],
  [PRIVATE_ADDRESS, RANDOM_SEGMENT],
  [/(https?|all|ftp|socks)_?proxy$/i, /^[^\s:]{1,100}:(?!\/\/)(\S{1,500})@/dg],
];

export function isSecretList(name: string): boolean {
  return LISTS.some(([pattern]) => pattern.test(name));
}

export function listedSecrets(name: string, value: string): Range[] {
  if (isHarmless(value)) return [];
  return LISTS.filter(([pattern]) => pattern.test(name))
    .flatMap(([, entry]) => captured(entry, value))
    .map((range) => ({ ...range, name }))
    .filter(({ start, end }) => !isHarmless(value.slice(start, end)));
}
