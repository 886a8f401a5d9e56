import type { Budget } from "@/lib/files/limits";
import { Refusal, type Note } from "@/lib/model/refusal";
import { isObject } from "@/lib/util/json";
import { listOf } from "@/lib/util/text";
import { formatRoughBytes, MIB } from "@/lib/util/units";
import { ANYWHERE } from "./cuts";
import { isElisionLine, noteElisions } from "./elisions";
import type { Found, YamlDumps } from "./found";
import { parseYaml } from "./yaml-value";

/** The parser needs many times a document's size in memory, so a long list is parsed item by item. */
const SPLIT_LISTS_ABOVE = MIB / 4;
const MAX_DOCUMENT = 4 * MIB;

const TOP_LEVEL_LINE = /^(?:$|[ \t]|#|- |-$|[A-Za-z_][\w./-]*:(?:\s|$))/;
const MESSAGE_LINE = /^(?:warning|warn|error|sudo|bash|zsh|note):/i;

const BLOCK_SCALAR_START = /(?:: |- )[|>][+\d-]{0,2} *$/;
/** A value that someone hid, as `***` or `***HIDDEN***:80`. YAML takes it for an alias. */
const STARS = /(?<=: |- )\*{2,}[^\s"\\]*(?= *$)/;
const FOLDED_LENGTH = 70;
/** Each mark costs a look at the lines above it, and nobody elides this often by hand. */
const MAX_ELISION_MARKS = 2000;

interface Piece {
  firstLine: number;
  lines: string[];
  isElided?: boolean;
}

/** The YAML documents of a text. A line that cannot be YAML, such as a prompt, ends a document. */
export function* yamlDocuments(text: string, yaml: YamlDumps, budget: Budget, note: Note): Generator<Found> {
  const documents = splitDocuments(text, yaml.start(text), note);
  for (const document of documents) {
    const pieces = splitLongList(document);
    for (const piece of pieces) {
      const endsDocument = piece === pieces.at(-1);
      const lacksEnd = endsDocument ? yaml.lacksEnd : () => false;
      yield* parsePiece(piece, endsDocument && document === documents.at(-1), lacksEnd, budget, note);
    }
  }
}

function splitDocuments(text: string, start: number, note: Note): Piece[] {
  const before = text.slice(0, start).split("\n").slice(0, -1);
  const skipped = before.flatMap((line, i) => (/^\s*(#|---|$)/.test(line) ? [] : [i + 1]));
  const indent = /^[ \t]*/.exec(text.slice(start, start + 200))?.[0] ?? "";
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
    } else if (piece && closesFlow(line, piece)) {
      piece.lines.push(line);
    } else if (
      !TOP_LEVEL_LINE.test(line) ||
      MESSAGE_LINE.test(line) ||
      (inProse && !/^(apiVersion|kind):|^$/.test(line))
    ) {
      skipped.push(number);
      piece = undefined;
      inProse = true;
    } else if (piece && !startsAgain(line, piece)) {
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

/** Objects that were put one after the other, as `cat` does it, have no `---` between them. */
function startsAgain(line: string, piece: Piece): boolean {
  const key = /^(?:apiVersion|kind):/.exec(line)?.[0];
  return key !== undefined && piece.lines.some((earlier) => earlier.startsWith(key));
}

function closesFlow(line: string, piece: Piece): boolean {
  return /^[\]}],? *$/.test(line) && piece.lines.slice(-200).some((earlier) => /[[{] *$/.test(earlier));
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
  lacksEnd: YamlDumps["lacksEnd"],
  budget: Budget,
  note: Note,
): Generator<Found> {
  let parsed = parse(lines, budget);
  if ("fault" in parsed && parsed.fault.cause.includes('alias "*')) {
    lines = lines.map((line) => line.replace(STARS, '"$&"'));
    note("repaired", "Asterisks in place of a value were read as text.");
    parsed = parse(lines, budget);
  }
  let cutAt = isElided ? ANYWHERE : undefined;
  const lastLine = lines.findLastIndex((line) => line.trim() !== "");
  const fault = "fault" in parsed ? parsed.fault : undefined;
  const isCut = isLast && (fault ? fault.isOfSyntax && fault.line > lastLine : endsInKey(lines));
  if (isCut) parsed = parse(lines.slice(0, lastLine), budget);
  if ("fault" in parsed) {
    const { cause, line, column } = fault ?? parsed.fault;
    const place = `line ${firstLine + line - 1}, column ${column}`;
    return yield { broken: new Refusal("unreadable", `The YAML is broken at ${place}: ${cause}.`) };
  }
  // Whoever marks a gap with dots knows of it.
  if (isCut || (!isElided && isObject(parsed.value) && lacksEnd(parsed.value))) {
    note(
      "truncated",
      `The text is cut short at line ${firstLine + lastLine}. What came before is shown; the rest is not recorded.`,
    );
    cutAt ??= "";
  }
  for (const document of [parsed.value].flat()) if (isObject(document)) yield { document, cutAt };
}

/** The start of a key with no colon and no line end would pass for the value of the key above it. */
const endsInKey = (lines: string[]): boolean => /^ *(?:- )?[\w-]+:\n +[A-Za-z]+$/.test(lines.slice(-2).join("\n"));

function parse(lines: string[], budget: Budget): ReturnType<typeof parseYaml> {
  const text = `${lines.join("\n")}\n`;
  if (text.length > MAX_DOCUMENT) {
    throw new Refusal(
      "too-large",
      `One YAML document is larger than ${formatRoughBytes(MAX_DOCUMENT)}. Use \`-o json\` for it.`,
      "one-file",
    );
  }
  return parseYaml(text, budget);
}
