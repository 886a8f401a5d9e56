import ansiRegex from "ansi-regex";
import { Refusal } from "@/lib/model/refusal";
import { plural } from "@/lib/model/units";
import type { Note } from "./found";

export function encodingOf(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return "utf-8";
}

/** Bytes to text with `\n` line ends, without what terminals and power cuts add. */
export function decodeText(bytes: Uint8Array, note: Note): string {
  let text = decodeCharacters(bytes, note);
  if (text.includes("\0")) text = withoutNuls(text, note);
  if (text.includes("\r")) text = text.replace(/\r{1,2}\n|\r/g, "\n");
  if (text.includes("\x1b")) {
    text = text.replace(ansiRegex(), "");
    note("repaired", "Terminal colour codes were removed.");
  }
  return text;
}

function decodeCharacters(bytes: Uint8Array, note: Note): string {
  const encoding = encodingOf(bytes);
  const whole = new TextDecoder(encoding).decode(bytes);
  if (!whole.includes("\ufffd") || isValid(bytes, encoding)) return whole;
  // Streaming holds back a character that the end of the file cuts in two.
  const text = new TextDecoder(encoding).decode(bytes, { stream: true });
  if (!text.includes("\ufffd")) return text;
  if (encoding !== "utf-8" || /[^\0-\x7f\ufffd]/.test(text)) {
    note("repaired", `Some bytes are not valid ${encoding.toUpperCase()}. They show as \ufffd.`);
    return text;
  }
  note("repaired", "The text is not UTF-8 and was read as Windows-1252. Accented letters may be wrong.");
  return new TextDecoder("windows-1252").decode(bytes);
}

function isValid(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

function withoutNuls(text: string, note: Note): string {
  let end = text.length;
  while (end > 0 && (text[end - 1] === "\0" || text[end - 1] === "\n")) end--;
  const start = text.search(/[^\0]/);
  if (end === 0) {
    throw new Refusal(
      "unreadable",
      "The file holds nothing but NUL bytes. A power cut or a full disk leaves that, and its content is lost. " +
        "Try hostconfig.json beside it, a backup, or `docker inspect NAME` if the engine still knows the container.",
    );
  }
  const padding = start + text.length - end;
  if (start > 0 || text.includes("\0", end)) {
    note("repaired", `${plural(padding, "NUL byte")} of padding, as a power cut leaves, were ignored.`);
  }
  return text.slice(start, end);
}
