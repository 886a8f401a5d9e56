import { ANYWHERE, cutOfPart, joinCuts } from "@/lib/intake/cuts";
import type { FoundDocument } from "@/lib/intake/found";
import { MAX_CONTAINERS, tooLarge } from "@/lib/intake/limits";
import type { Container, Dump, Source } from "@/lib/model/container";
import { groupBy } from "@/lib/model/group";
import { isObject, type JsonObject } from "@/lib/model/json";
import { Refusal } from "@/lib/model/refusal";
import { formatCount, listOf, plural } from "@/lib/model/units";
import { isAttachment, isEvent, subjectOf, withEvents, withLog } from "./attachments";
import { dockerDisk } from "./docker-disk";
import { isHostConfig } from "./docker/detect";
import { configSchema, dockerSchema, hostConfigSchema, stateSchema } from "./docker/schema";
import { isEnvelope, openEnvelope } from "./envelope";
import { isUnpaired, pair, pairHostConfigs, type HostConfigFile } from "./host-configs";
import { refuseDocument, refuseLoneEvents, refuseText } from "./near-misses";
import { Notices } from "./notices";
import { restorePart, wrappedDumps } from "./parts";
import { formatOf, FORMATS, readSource } from "./registry";
import { recase } from "./validate";

/** The file that a document came from. */
export interface Origin {
  folder: string;
  /** Starts a notice about it: its name, where there is more than one file. */
  prefix: string;
  bundled: boolean;
}

export interface Candidate {
  source: Source;
  origin: Origin;
  kind: "whole" | "on-disk" | "fragment";
}

const MAX_SKIPPED = 100_000;
const SPELLINGS = [
  ...new Set(FORMATS.map(({ schema }) => schema)),
  hostConfigSchema,
  stateSchema,
  stateSchema.shape.Health,
  configSchema,
];

/** Gathers documents from any number of files into sources, and those into a dump. */
export class Assembly {
  readonly notices = new Notices();
  private readonly candidates: Candidate[] = [];
  private readonly hostConfigs: HostConfigFile[] = [];
  private readonly events: JsonObject[] = [];
  private readonly logs = new Map<string, string>();
  private firstRefusal: Refusal | undefined;
  private skipped = 0;

  addDocument(found: FoundDocument, origin: Origin): void {
    const { document, cutAt, lacksStart } = found;
    if (this.place(found, origin)) return;
    const wrapped = wrappedDumps(found);
    if (wrapped.length > 0) {
      for (const inner of wrapped) this.place(inner, origin);
      return this.notices.add(
        "repaired",
        `${origin.prefix}The dump was inside another document and was taken out of it.`,
      );
    }
    // Trying every spelling is slow, and a file of strangers is not going to turn into containers.
    for (const schema of this.skipped < 100 ? SPELLINGS : []) {
      const recased = recase(schema, document);
      if (isObject(recased) && this.place({ document: recased, cutAt: cutAt && ANYWHERE }, origin)) {
        return this.notices.add(
          "repaired",
          `${origin.prefix}Keys were in another letter case and were read in the runtime's own.`,
        );
      }
    }
    if (cutAt !== undefined) {
      const cause = lacksStart
        ? "starts inside an object that cannot be told"
        : "ends before anything that tells a container";
      return this.refuse(new Refusal("unreadable", `The text ${cause}. Copy the whole output.`), origin);
    }
    // A folder holds all sorts of JSON; only what was meant as a dump is worth a notice.
    if (origin.bundled) this.firstRefusal ??= refuseDocument(document);
    else this.refuse(refuseDocument(document), origin);
  }

  addLog(text: string, origin: Origin): void {
    this.logs.set(origin.folder, text);
  }

  refuse(refusal: Refusal, origin: Origin): void {
    if (refusal.code === "too-large") throw refusal;
    this.firstRefusal ??= new Refusal(refusal.code, origin.prefix + refusal.message);
    if (++this.skipped > MAX_SKIPPED) throw this.firstRefusal;
    this.notices.add("entry-skipped", `${origin.prefix}One entry was skipped. ${refusal.message}`);
  }

  finish(): Dump {
    for (const { document, cutAt, origin } of pairHostConfigs(this.candidates, this.hostConfigs, this.notices)) {
      const source = sourceOf({ HostConfig: document }, cutAt === undefined ? undefined : `/HostConfig${cutAt}`);
      this.add({ source, origin, kind: "fragment" });
    }
    const events = groupBy(this.events, subjectOf);
    const inFolder = groupBy(this.candidates, ({ origin }) => origin.folder);
    const sources: Source[] = [];
    const containers: Container[] = [];
    for (const candidate of this.candidates) {
      const { origin } = candidate;
      const log = inFolder.get(origin.folder)?.length === 1 ? this.logs.get(origin.folder) : undefined;
      let source = log === undefined ? candidate.source : withLog(candidate.source, 0, log);
      const id = source.documents[0]?.Id ?? source.documents[0]?.ID;
      const own = typeof id === "string" ? events.get(id) : undefined;
      if (own) source = withEvents(source, own);
      const read = this.read(source, candidate);
      if (read.length > 0) sources.push(source);
      for (const container of read) containers.push(container);
      if (containers.length > MAX_CONTAINERS) throw tooMany();
    }
    if (containers.length === 0)
      throw this.firstRefusal ?? (this.events.length > 0 ? refuseLoneEvents() : refuseText("[]"));
    if (this.events.length > 0 && !containers.some((container) => events.has(container.id ?? ""))) {
      this.notices.add(
        "events-unmatched",
        `None of the ${plural(this.events.length, "event")} is about a container in this dump.`,
      );
    }
    return { sources, containers, notices: this.notices.list() };
  }

  private read(source: Source, { origin, kind }: Candidate): Container[] {
    try {
      const warnings: string[] = [];
      const read = readSource(source, (message) => warnings.push(message));
      for (const warning of warnings)
        this.notices.add("field-ignored", `${origin.prefix}In ${read[0]?.name ?? "a container"}, ${warning}`);
      if (kind === "fragment") {
        const parts = listOf(Object.keys(source.documents[0] ?? {}));
        this.notices.add(
          "partial",
          `${origin.prefix}This is only part of a dump (${parts}). The rest is not recorded.`,
        );
      }
      return read;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refuse(error, origin);
      return [];
    }
  }

  /** Files a document where it belongs, or answers false if it is of no known kind. */
  private place(found: FoundDocument, origin: Origin): boolean {
    const { document, cutAt, lacksStart } = found;
    const format = formatOf(document);
    const last = this.candidates.at(-1);
    if (isEnvelope(document)) {
      const { sources, notices } = openEnvelope(document);
      for (const source of sources) this.add({ source, origin, kind: "whole" });
      for (const { code, message } of notices) this.notices.add(code, message);
    } else if (format?.schema === dockerSchema && format !== dockerDisk && !("Id" in document || "ID" in document)) {
      this.addFragment(found, origin);
    } else if (format) {
      this.add({ source: sourceOf(document, cutAt), origin, kind: format === dockerDisk ? "on-disk" : "whole" });
    } else if (Array.isArray(document.items)) {
      this.addItems(document.items.filter(isObject), cutAt, origin);
    } else if (isEvent(document)) {
      this.events.push(document);
    } else if (isAttachment(document) && last?.origin === origin) {
      last.source.documents.push(document);
    } else if (isHostConfig(document) && !lacksStart) {
      // In one file, as `inspectdeck redact` writes it, it follows the config that it belongs to.
      if (last?.origin === origin && isUnpaired(last)) pair(last, { document, cutAt });
      else this.hostConfigs.push({ document, cutAt, origin });
    } else {
      const part = restorePart(found);
      if (part) this.addFragment(part, origin);
      return part !== undefined;
    }
    return true;
  }

  private addItems(items: JsonObject[], cutAt: string | undefined, origin: Origin): void {
    for (const [i, document] of items.entries()) {
      // YAML that is cut short does not say where, but it can only be in the last item.
      const isCutLast = cutAt === "" && i === items.length - 1;
      this.addDocument({ document, cutAt: isCutLast ? "" : cutOfPart(cutAt, `/items/${i}`) }, origin);
    }
  }

  /**
   * Parts that follow each other in one text and do not overlap are parts of one container. So is the rest of one that
   * seemed to end early, because an opening bracket was left out with an elision.
   */
  private addFragment({ document, cutAt }: FoundDocument, origin: Origin): void {
    const last = this.candidates.at(-1);
    const isElided = last?.kind !== "fragment" && last?.source.cutAt !== undefined;
    const earlier =
      last?.origin === origin && (last.kind === "fragment" || isElided) ? last.source.documents[0] : undefined;
    const isApart = (other: JsonObject): boolean => Object.keys(document).every((key) => !Object.hasOwn(other, key));
    if (last && earlier && "status" in earlier === "status" in document && isApart(earlier)) {
      const cuts = isElided ? ANYWHERE : joinCuts(cutOfPart(last.source.cutAt, "/0"), cutAt);
      const joined = sourceOf({ ...earlier, ...document }, cuts);
      last.source = { ...joined, documents: [...joined.documents, ...last.source.documents.slice(1)] };
    } else this.add({ source: sourceOf(document, cutAt), origin, kind: "fragment" });
  }

  private add(candidate: Candidate): void {
    if (this.candidates.push(candidate) > MAX_CONTAINERS) throw tooMany();
  }
}

function sourceOf(document: JsonObject, cutAt: string | undefined): Source {
  return cutAt === undefined ? { documents: [document] } : { documents: [document], cutAt: `/0${cutAt}` };
}

function tooMany(): Refusal {
  return tooLarge(`The dump has more than ${formatCount(MAX_CONTAINERS)} containers. Split it, by host or namespace.`);
}
