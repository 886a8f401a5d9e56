const NAMES: Record<string, string> = { "\r": "␍", "\t": "␉", "\n": "␊", "\0": "␀", "\x1b": "␛" };

/** Control characters, and the invisible ones that can hide or reorder text. */
export const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\xa0\xad\u061c\u200b\u200e\u200f\u2028-\u202f\u2060-\u2069\ufeff]/g;

export function symbolFor(character: string): string {
  return NAMES[character] ?? `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** As JSON and YAML spell a character inside double quotes. */
export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** One line of text in which nothing is hidden and nothing can steer a terminal. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, symbolFor).replace(/[\n\t]/g, symbolFor);
}

/** The same for a value, where a space at either end matters too. */
export function visibleValue(text: string): string {
  const end = text.trimEnd().length;
  const start = Math.min(text.length - text.trimStart().length, end);
  const edge = (part: string): string => visible(part).replaceAll(" ", "␠");
  return edge(text.slice(0, start)) + visible(text.slice(start, end)) + edge(text.slice(end));
}
