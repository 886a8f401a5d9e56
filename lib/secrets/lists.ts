import { isHarmless } from "./harmless";
import { captured, type Span } from "./span";

/** Variables of which only parts are secret, and only the name tells which. The first group is the secret. */
const LISTS: [name: RegExp, entry: RegExp][] = [
  [/otlp[\w.]{0,20}headers$/i, /(?:^|,) ?[\w-]{1,100}=(?:(?:Bearer|Basic|Token) )?([^,]+)/dg],
  [/(ftp|smb|samba)_users?$/i, /(?<!\S)[^\s:;]{1,100}[:;]([^\s:;]+)/dg],
  [/(https?|all|ftp|socks)_?proxy$/i, /^[^\s:]{1,100}:(?!\/\/)(\S{1,500})@/dg],
];

export function isSecretList(name: string): boolean {
  return LISTS.some(([pattern]) => pattern.test(name));
}

export function listedSecrets(name: string, value: string, reason: string): Span[] {
  return LISTS.filter(([pattern]) => pattern.test(name))
    .flatMap(([, entry]) => captured(entry, value, reason))
    .filter(({ start, end }) => !isHarmless(value.slice(start, end)));
}
