import { parseDocument } from "yaml";
import { MAX_DEPTH, tooDeep, tooLarge, type Budget } from "@/lib/files/limits";
import { Refusal, type Note } from "@/lib/model/refusal";
import { isObject, setMember, type Json, type JsonObject } from "@/lib/util/json";
import { formatRoughBytes, listOf, MIB } from "@/lib/util/units";
import { ANYWHERE } from "./cuts";
import { isElisionLine, noteElisions } from "./elisions";
import type { Found } from "./found";

/** The parser needs about a hundred times a document's size in memory, so a long list is parsed item by item. */
const SPLIT_LISTS_ABOVE = MIB / 4;
const MAX_DOCUMENT = 4 * MIB;

const TOP_LEVEL_LINE = /^(?:$|[ \t]|#|- |-$|[A-Za-z_][\w./-]*:(?:\s|$))/;
const MESSAGE_LINE = /^(?:warning|warn|error|sudo|bash|zsh|note):/i;

const BLOCK_SCALAR_START = /(?:: |- )[|>][+\d-]{0,2} *$/;
const FOLDED_LENGTH = 70;
/** Each mark costs a look at the lines above it, and nobody elides this often by hand. */
const MAX_ELISION_MARKS = 2000;

interface Piece {
  firstLine: number;
  lines: string[];
  isElided?: boolean;
}

/** The YAML documents from offset `start` on. A line that cannot be YAML, such as a prompt, ends a document. */
export function* yamlDocuments(text: string, start: number, budget: Budget, note: Note): Generator<Found> {
  const pieces = splitDocuments(text, start, note).flatMap(splitLongList);
  for (const piece of pieces) yield* parsePiece(piece, piece === pieces.at(-1), budget, note);
}

function splitDocuments(text: string, start: number, note: Note): Piece[] {
  const before = text.slice(0, start).split("\n").slice(0, -1);
  const skipped = before.flatMap((line, i) => (/^\s*(#|---|$)/.test(line) ? [] : [i + 1]));
  const indent = /^ */.exec(text.slice(start, start + 200))?.[0] ?? "";
  const pieces: Piece[] = [];
  let piece: Piece | undefined;
  let inProse = false;
  const elided: number[] = [];
  let marks = 0;
  const lines = text
    .slice(start)
    .split("\n")
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  for (const [i, line] of lines.entries()) {
    const number = before.length + i + 1;
    if (piece && isElisionLine(line) && ++marks <= MAX_ELISION_MARKS && isGap(lines, i, piece)) {
      elided.push(number);
      piece.isElided = true;
      piece.lines.push("");
    } else if (/^(---|\.\.\.)(\s|$)/.test(line)) {
      piece = undefined;
      inProse = false;
    } else if (
      !TOP_LEVEL_LINE.test(line) ||
      MESSAGE_LINE.test(line) ||
      (inProse && !/^(apiVersion|kind):|^$/.test(line))
    ) {
      skipped.push(number);
      piece = undefined;
      inProse = true;
    } else if (piece) {
      piece.lines.push(line);
    } else if (line !== "") {
      inProse = false;
      pieces.push((piece = { firstLine: number, lines: [line] }));
    }
  }
  if (skipped.length > 0) {
    note(
      "text-skipped",
      `Text around the YAML was skipped (line${skipped.length > 1 ? "s" : ""} ${listOf(skipped.map(String))}).`,
    );
  }
  noteElisions(elided, note);
  return pieces;
}

/** In YAML, `...` can also end a document or be a line of a text value. */
function isGap(lines: string[], i: number, piece: Piece): boolean {
  const line = lines[i] ?? "";
  const above = piece.lines.slice(-1000);
  if (line.trimEnd() === "...") {
    const next = lines.slice(i + 1, i + 10).find((later) => later.trim() !== "") ?? "";
    const key = /^\w+:/.exec(next)?.[0];
    if (!key) return /^(?: |- )/.test(next);
    return !/^(?:apiVersion|kind):/.test(key) && !above.some((earlier) => earlier.startsWith(key));
  }
  let depth = line.search(/\S/);
  const previous = above.at(-1) ?? "";
  if (previous.length > FOLDED_LENGTH && previous.search(/[^\s-]/) < depth) return false;
  for (const earlier of above.reverse()) {
    const own = earlier.search(/\S/);
    if (own === -1 || own >= depth) continue;
    const keyColumn = /^ *- [\w./-]+:/.test(earlier) ? own + 2 : own;
    if (BLOCK_SCALAR_START.test(earlier) && keyColumn < depth) return false;
    depth = own;
  }
  return true;
}

function splitLongList(piece: Piece): Piece[] {
  const { lines, firstLine, isElided } = piece;
  const items = lines.indexOf("items:");
  if (items === -1 || lines.reduce((size, line) => size + line.length, 0) < SPLIT_LISTS_ABOVE) return [piece];
  const dash = /^ *- /.exec(lines[items + 1] ?? "")?.[0];
  if (!dash) return [piece];
  // Each item keeps the list's other fields, which may say what kind the items are.
  const head = [...lines.filter((line) => /^\w+: \S+$/.test(line)).slice(0, 5), "items:"];
  const pieces: Piece[] = [];
  for (let i = items + 1; i < lines.length && !/^\w/.test(lines[i] ?? ""); i++) {
    const line = lines[i] ?? "";
    if (line.startsWith(dash)) pieces.push({ firstLine: firstLine + i - head.length, lines: [...head], isElided });
    pieces.at(-1)?.lines.push(line);
  }
  return pieces;
}

function* parsePiece(
  { lines, firstLine, isElided }: Piece,
  isLast: boolean,
  budget: Budget,
  note: Note,
): Generator<Found> {
  let parsed = parse(lines);
  let cutAt = isElided ? ANYWHERE : undefined;
  const lastLine = lines.findLastIndex((line) => line.trim() !== "");
  const [error] = parsed.errors;
  if (error) {
    if (error.code === "RESOURCE_EXHAUSTION") throw tooDeep();
    const { line = 1, col = 1 } = error.linePos?.[0] ?? {};
    const mayBeCut = isLast && line > lastLine;
    if (mayBeCut) parsed = parse(lines.slice(0, lastLine));
    if (parsed.errors.length > 0) {
      const cause = error.message.replace(/ at line \d+[^]*/, "");
      yield {
        broken: new Refusal(
          "unreadable",
          `The YAML is broken at line ${firstLine + line - 1}, column ${col}: ${cause}.`,
        ),
      };
      return;
    }
    note(
      "truncated",
      `The text is cut short at line ${firstLine + lastLine}. What came before is shown; the rest is not recorded.`,
    );
    cutAt ??= "";
  }
  const value = toJson(expandAliases(parsed), 1, budget);
  for (const document of Array.isArray(value) ? value : [value]) if (isObject(document)) yield { document, cutAt };
}

function parse(lines: string[]): ReturnType<typeof parseDocument> {
  const text = `${lines.join("\n")}\n`;
  if (text.length > MAX_DOCUMENT) {
    throw new Refusal(
      "too-large",
      `One YAML document is larger than ${formatRoughBytes(MAX_DOCUMENT)}. Use \`-o json\` for it.`,
      "one-file",
    );
  }
  if (/[[{]{100}|(?:- ){100}/.test(text)) throw tooDeep();
  // The check for repeated keys takes quadratic time.
  return parseDocument(text, {
    intAsBigInt: true,
    merge: true,
    uniqueKeys: false,
    resolveKnownTags: false,
    logLevel: "silent",
  });
}

function expandAliases(document: ReturnType<typeof parseDocument>): unknown {
  try {
    return document.toJS({ maxAliasCount: 1000 });
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    const message = error instanceof Error ? error.message : "";
    // The library gives this fault no code of its own.
    if (/excessive alias/i.test(message)) throw tooLarge("The YAML's aliases expand to far more than its own size.");
    throw new Refusal("unreadable", `The YAML is broken: ${message}.`);
  }
}

function toJson(value: unknown, depth: number, budget: Budget): Json {
  if (depth > MAX_DEPTH) throw tooDeep();
  budget.spendValues(typeof value === "string" ? 1 + (value.length >> 4) : 2);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1, budget));
  if (!isObject(value)) return null;
  const object: JsonObject = {};
  for (const [key, item] of Object.entries(value)) setMember(object, key, toJson(item, depth + 1, budget));
  return object;
}
