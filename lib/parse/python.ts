import type { Note } from "@/lib/model/refusal";

const START = /\{\s{0,20}u?'[^'\n]{1,100}': /;
const TOKEN = /\bu(?=['"])|'(?:[^'\\\n]|\\.){0,100000}'|"(?:[^"\\\n]|\\.){0,100000}"|\b(?:True|False|None)\b|[()]/g;
const WORDS: Record<string, string> = { True: "true", False: "false", None: "null", "(": "", ")": "", u: "" };
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** What Python prints for a dict, as docker-py and Ansible do, as JSON. `before` is where real JSON starts, or -1. */
export function withoutPythonRepr(text: string, before: number, note: Note): string {
  const start = (before === -1 ? text : text.slice(0, before)).search(START);
  if (start === -1) return text;
  note("repaired", "Python's notation was read as JSON.");
  const json = text
    .slice(start)
    .replace(TOKEN, (token) => WORDS[token] ?? JSON.stringify(unescaped(token.slice(1, -1))));
  // pprint breaks a long string into several, one a line.
  return text.slice(0, start) + json.replace(/"\n\s*"/g, "");
}

function unescaped(literal: string): string {
  return literal.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|.)/g, (_, escape: string) =>
    escape.length > 1 ? String.fromCodePoint(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape),
  );
}
