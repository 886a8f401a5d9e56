import { MAX_CONTAINERS, tooLarge } from "@/lib/files/limits";
import { Refusal, type Note } from "@/lib/model/refusal";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Source } from "@/lib/model/source";
import { ANYWHERE, cutOfPart, joinCuts } from "@/lib/parse/cuts";
import type { FoundDocument } from "@/lib/parse/found";
import { isAttachment, withLog } from "@/lib/runtimes/common/attachments";
import { formatOf, FORMATS, RUNTIMES } from "@/lib/runtimes/registry";
import type { Candidate, Companion, Origin, Pile, Placement, Reading, Runtime } from "@/lib/runtimes/runtime";
import { groupBy, unique } from "@/lib/util/group";
import { hasAny, isObject } from "@/lib/util/json";
import { formatCount, listOf } from "@/lib/util/units";
import { isEnvelope, openEnvelope } from "./envelope";
import { Notices } from "./notices";
import { recase } from "./recase";
import { refuseDocument, refuseText } from "./refusals";
import { readSource, snapshotOf } from "./sources";
import { wrappedDumps } from "./wrapped-dumps";

const MAX_SKIPPED = 100_000;
const MAX_RECASED_IN_VAIN = 100;
const SPELLINGS = unique([
  ...FORMATS.map(({ schema }) => schema),
  ...RUNTIMES.flatMap(({ partSchemas }) => partSchemas ?? []),
]);

/** Gathers documents from any number of files into sources, and those into a snapshot. */
export class Assembly implements Pile {
  readonly notices = new Notices();
  readonly candidates: Candidate[] = [];
  readonly note: Note = (code, message) => this.notices.add(code, message);
  private readonly companions = new Map<Runtime, Companion[]>(RUNTIMES.map((runtime) => [runtime, []]));
  private readonly logs = new Map<string, string>();
  private firstRefusal: Refusal | undefined;
  private skipped = 0;
  private unknown = 0;

  /** Each files a document where it belongs, or answers false if it is not of its kind. */
  private readonly recognisers: ((found: FoundDocument, origin: Origin) => boolean)[] = [
    ({ document }, origin) => {
      if (!isEnvelope(document)) return false;
      const { sources, notices } = openEnvelope(document);
      for (const source of sources) this.push({ source, origin, isFragment: false });
      for (const { code, message } of notices) this.note(code, message);
      return true;
    },
    (found, origin) => {
      const format = formatOf(found.document);
      if (format?.isFragment?.(found.document)) this.addFragment(found, origin);
      else if (format) this.add(found, origin, false);
      return format !== undefined;
    },
    // As `inspectdeck redact` writes it: after the document that it belongs to.
    ({ document }, origin) => Boolean(isAttachment(document) && this.lastIn(origin)?.source.documents.push(document)),
    ...RUNTIMES.flatMap((runtime) =>
      (runtime.recognisers ?? []).map((recognise) => (found: FoundDocument, origin: Origin) => {
        const placement = recognise(found);
        if (placement) this.follow(placement, runtime, origin);
        return placement !== undefined;
      }),
    ),
  ];

  addDocument(found: FoundDocument, origin: Origin): void {
    if (this.place(found, origin) || this.repair(found, origin)) return;
    const { document, cutAt, lacksStart } = found;
    if (cutAt !== undefined) {
      const cause = lacksStart
        ? "starts in the middle of an object"
        : "ends before anything that identifies a container";
      return this.refuse(
        new Refusal("unreadable", `The text ${cause}. Copy the whole output.`, "unrecognised"),
        origin,
      );
    }
    // A folder holds all sorts of JSON; only what was meant as a dump is worth a notice.
    if (origin.bundled) this.firstRefusal ??= refuseDocument(document);
    else this.refuse(refuseDocument(document), origin);
  }

  add(found: FoundDocument, origin: Origin, isFragment: boolean): void {
    this.push({ source: toSource(found), origin, isFragment });
  }

  addLog(text: string, origin: Origin): void {
    this.logs.set(origin.folder, text);
  }

  offerRefusal(refusal: Refusal): void {
    this.firstRefusal ??= refusal;
  }

  refuse(refusal: Refusal, origin: Origin): void {
    if (refusal.code === "too-large") throw refusal;
    this.firstRefusal ??= new Refusal(refusal.code, origin.prefix + refusal.message, refusal.reason);
    if (++this.skipped > MAX_SKIPPED) throw this.firstRefusal;
    this.note("entry-skipped", `${origin.prefix}One entry was skipped. ${refusal.message}`);
  }

  finish({ lazy }: { lazy: boolean }): Snapshot {
    for (const [runtime, companions] of this.companions) runtime.join?.(this, companions);
    const inFolder = groupBy(this.logs.size > 0 ? this.candidates : [], ({ origin }) => origin.folder);
    const sources: Source[] = [];
    const readings: Reading[] = [];
    let count = 0;
    for (const candidate of this.candidates) {
      const { folder } = candidate.origin;
      const log = inFolder.get(folder)?.length === 1 ? this.logs.get(folder) : undefined;
      if (log !== undefined) candidate.source = withLog(candidate.source, 0, log);
      const reading = this.read(candidate, lazy);
      if (!reading) continue;
      sources.push(candidate.source);
      readings.push(reading);
      if ((count += reading.containers.length) > MAX_CONTAINERS) throw tooMany();
    }
    if (count === 0) throw this.firstRefusal ?? refuseText("[]");
    return snapshotOf({ sources, notices: this.notices.list() }, readings);
  }

  private read({ source, origin, isFragment }: Candidate, lazy: boolean): Reading | undefined {
    try {
      const warnings: string[] = [];
      const reading = readSource(source, (message) => warnings.push(message));
      if (!lazy) reading.check?.();
      for (const warning of warnings)
        this.note("field-ignored", `${origin.prefix}In ${reading.containers[0]?.name ?? "a container"}, ${warning}`);
      if (isFragment) {
        const parts = listOf(Object.keys(source.documents[0] ?? {}));
        this.note("partial", `${origin.prefix}This is only part of a dump (${parts}). The rest is not recorded.`);
      }
      return reading;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refuse(error, origin);
    }
  }

  private place(found: FoundDocument, origin: Origin): boolean {
    return this.recognisers.some((recognise) => recognise(found, origin));
  }

  private follow(placement: Placement, runtime: Runtime, origin: Origin): void {
    if ("fragment" in placement) this.addFragment(placement.fragment, origin);
    else if ("items" in placement) for (const item of placement.items) this.addDocument(item, origin);
    else this.companions.get(runtime)?.push({ ...placement.companion, origin, follows: this.lastIn(origin) });
  }

  private repair(found: FoundDocument, origin: Origin): boolean {
    const repaired = (how: string): true => (this.note("repaired", origin.prefix + how), true);
    const inner = wrappedDumps(found);
    for (const dump of inner) this.place(dump, origin);
    if (inner.length > 0) return repaired("The dump was inside another document and was taken out of it.");
    // Trying every spelling is slow, and a file of unknown documents is not going to turn into containers.
    for (const schema of this.unknown < MAX_RECASED_IN_VAIN ? SPELLINGS : []) {
      const document = recase(schema, found.document);
      if (isObject(document) && this.place({ document, cutAt: found.cutAt && ANYWHERE }, origin))
        return repaired("Keys were in another letter case and were read in the runtime's own.");
    }
    this.unknown++;
    return false;
  }

  /**
   * Parts that follow each other in one text and do not overlap are parts of one container. So is the rest of one that
   * seemed to end early, because an opening bracket was left out with an elision.
   */
  private addFragment(found: FoundDocument, origin: Origin): void {
    const last = this.lastIn(origin);
    const isElided = !last?.isFragment && last?.source.cutAt !== undefined;
    const [earlier, ...attached] = last?.isFragment || isElided ? (last?.source.documents ?? []) : [];
    const fits =
      earlier &&
      formatOf(earlier)?.schema === formatOf(found.document)?.schema &&
      !hasAny(earlier, ...Object.keys(found.document));
    if (!last || !fits) return this.add(found, origin, true);
    const cutAt = isElided ? ANYWHERE : joinCuts(cutOfPart(last.source.cutAt, "/0"), found.cutAt);
    last.source = toSource({ document: { ...earlier, ...found.document }, cutAt });
    last.source.documents.push(...attached);
  }

  private lastIn(origin: Origin): Candidate | undefined {
    const last = this.candidates.at(-1);
    return last?.origin === origin ? last : undefined;
  }

  private push(candidate: Candidate): void {
    if (this.candidates.push(candidate) > MAX_CONTAINERS) throw tooMany();
  }
}

function toSource({ document, cutAt }: FoundDocument): Source {
  return cutAt === undefined ? { documents: [document] } : { documents: [document], cutAt: `/0${cutAt}` };
}

function tooMany(): Refusal {
  return tooLarge(`The dump has more than ${formatCount(MAX_CONTAINERS)} containers. Split it, by host or namespace.`);
}
