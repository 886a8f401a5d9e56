import { MASK_SCOPE, OMITTED_SCOPE, splitAtPlaceholders } from "@/lib/model/placeholder";
import { edgesOf } from "@/lib/util/text";
import { formatCount } from "@/lib/util/units";
import { INVISIBLE, symbolFor } from "@/lib/util/visible";
import { Lock } from "lucide-react";
import { useState, type ReactElement, type ReactNode } from "react";

const CLAMP_ABOVE = 400;
const SPLIT_AT_INVISIBLE = new RegExp(`(${INVISIBLE.source})`, "u");

function Invisible({ children }: { children: string }): ReactElement {
  return (
    <span
      className="rounded-sm bg-warn-soft px-0.5 font-sans text-warn ring-1 ring-warn/40"
      title="An invisible character"
    >
      {children === "␍" ? <span className="text-xs font-semibold">CR</span> : children}
    </span>
  );
}

/** Text from a dump, with placeholders as chips and nothing invisible left so. */
export function Inline({ text }: { text: string }): ReactNode {
  return splitAtPlaceholders(text).map((piece, i) =>
    typeof piece === "string" ? (
      piece
        .split(SPLIT_AT_INVISIBLE)
        .map((part, j) => (j % 2 === 1 ? <Invisible key={`${i} ${j}`}>{symbolFor(part)}</Invisible> : part))
    ) : piece.scope.startsWith(OMITTED_SCOPE) ? (
      <span
        key={i}
        className="tag mx-px ring-1 ring-line ring-inset"
        title="Left out of the share. Equal values have equal numbers."
      >
        left out {piece.number}
      </span>
    ) : (
      <span
        key={i}
        className="tag mx-px ring-1 ring-line ring-inset"
        title={`${piece.scope.startsWith(MASK_SCOPE) ? "Masked in this view" : "Removed before it was shared"}. Equal secrets have equal numbers.`}
      >
        <Lock className="size-3! self-center" aria-hidden />
        {piece.scope.startsWith(MASK_SCOPE) ? "secret" : "removed"} {piece.number}
      </span>
    ),
  );
}

/** A browser would break a line at any hyphen. Here a word with one breaks only if it is longer than the line. */
export function CommandText({ text }: { text: string }): ReactNode {
  return text.split(/(\s+)/).map((word, i) =>
    word.includes("-") ? (
      <span key={i} className="inline-block max-w-full">
        <Inline text={word} />
      </span>
    ) : (
      <Inline key={i} text={word} />
    ),
  );
}

/** White space at the ends of a value, which would not show. */
export function Edge({ text }: { text: string }): ReactNode {
  return [...text.slice(0, 20)].map((character, i) => (
    <Invisible key={i}>{character === " " ? "␣" : symbolFor(character)}</Invisible>
  ));
}

/** A machine value. A long one is cut until it is asked for. */
export function Value({ text, isCommand }: { text: string | null | undefined; isCommand?: boolean }): ReactElement {
  const [isWhole, setWhole] = useState(false);
  if (text === null || text === undefined) return <NotRecorded />;
  if (text === "") return <span className="text-xs text-muted italic">empty</span>;
  const isLong = text.length > CLAMP_ABOVE;
  const [before, core, after] = edgesOf(
    isLong && !isWhole ? `${text.slice(0, CLAMP_ABOVE / 2).replace(/\[redacted[^\]]*$/, "")}…` : text,
  );
  return (
    <span className="mono whitespace-pre-wrap">
      <Edge text={before} />
      {isCommand ? <CommandText text={core} /> : <Inline text={core} />}
      <Edge text={after} />
      {isLong && (
        <button className="link ml-2 font-sans text-xs" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : `Show all ${formatCount(text.length)} characters`}
        </button>
      )}
    </span>
  );
}

/** A sentence in which backticks mark code. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, i) =>
    i % 2 === 1 ? (
      <code key={i} className="rounded bg-ink/6 px-1 py-px font-mono text-[0.9em] wrap-anywhere">
        <CommandText text={part} />
      </code>
    ) : (
      <Inline key={i} text={part} />
    ),
  );
}

/** Keeps both ends of an id or a path, since either may be the telling part. */
export function Middle({
  text,
  tail = 12,
  title = text,
}: {
  text: string;
  tail?: number;
  title?: string;
}): ReactElement {
  if (text.includes("[redacted-") || text.search(INVISIBLE) >= 0) return <Value text={text} />;
  const cut = Math.max(text.length - tail, 0);
  return (
    <span className="inline-flex max-w-full min-w-0 align-bottom font-mono text-code whitespace-pre" title={title}>
      <span className="truncate whitespace-pre">{text.slice(0, cut)}</span>
      <span className="shrink-0">{text.slice(cut)}</span>
    </span>
  );
}

export function NotRecorded(): ReactElement {
  return <span className="font-sans text-xs text-muted italic">not recorded</span>;
}

/** Shortens the hash in `sha256:…` and `name@sha256:…`. */
export const shortImage = (image: string): string => image.replace(/\b([0-9a-f]{12})[0-9a-f]{52}\b/, "$1…");
