import type { FoundDocument } from "@/lib/intake/found";
import { MAX_CONTAINERS, tooLarge } from "@/lib/intake/limits";
import type { Container, Dump, Source } from "@/lib/model/container";
import { groupBy } from "@/lib/model/group";
import { isObject, type JsonObject } from "@/lib/model/json";
import { Refusal } from "@/lib/model/refusal";
import { formatCount, listOf, plural } from "@/lib/model/units";
import { isAttachment, isEvent, subjectOf, withEvents, withLog } from "./attachments";
import { dockerDisk } from "./docker-disk";
import { dockerInspect } from "./docker-inspect";
import { isHostConfig, wrapFragment } from "./docker/detect";
import { configSchema, hostConfigSchema, stateSchema } from "./docker/schema";
import { isEnvelope, openEnvelope } from "./envelope";
import { refuseDocument, refuseLoneEvents, refuseText } from "./near-misses";
import { Notices } from "./notices";
import { formatOf, FORMATS, readSource } from "./registry";
import { recase } from "./validate";

/** The file that a document came from. */
export interface Origin {
  folder: string;
  /** Starts a notice about it: its name, where there is more than one file. */
  prefix: string;
  bundled: boolean;
}

interface Candidate {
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
  private readonly hostConfigs: (FoundDocument & { origin: Origin })[] = [];
  private readonly events: JsonObject[] = [];
  private readonly logs = new Map<string, string>();
  private firstRefusal: Refusal | undefined;
  private skipped = 0;

  addDocument({ document, cutAt }: FoundDocument, origin: Origin): void {
    if (this.place(document, cutAt, origin)) return;
    // Trying every spelling is slow, and a file of strangers is not going to turn into containers.
    for (const schema of this.skipped < 100 ? SPELLINGS : []) {
      const recased = recase(schema, document);
      if (isObject(recased) && this.place(recased, cutAt, origin)) {
        return this.notices.add(
          "repaired",
          `${origin.prefix}Keys were in another letter case and were read in the runtime's own.`,
        );
      }
    }
    if (cutAt !== undefined) {
      return this.refuse(
        new Refusal("unreadable", "The text ends before anything that tells a container. Copy the whole output."),
        origin,
      );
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
    this.pairHostConfigs();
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
  private place(document: JsonObject, cutAt: string | undefined, origin: Origin): boolean {
    const format = formatOf(document);
    const last = this.candidates.at(-1);
    if (isEnvelope(document)) {
      const { sources, notices } = openEnvelope(document);
      for (const source of sources) this.add({ source, origin, kind: "whole" });
      for (const { code, message } of notices) this.notices.add(code, message);
    } else if (format === dockerInspect && !("Id" in document || "ID" in document) && cutAt === undefined) {
      this.addFragment(document, origin);
    } else if (format) {
      const source = cutAt === undefined ? { documents: [document] } : { documents: [document], cutAt: `/0${cutAt}` };
      this.add({ source, origin, kind: format === dockerDisk ? "on-disk" : "whole" });
    } else if (Array.isArray(document.items)) {
      this.addItems(document.items.filter(isObject), cutAt, origin);
    } else if (isEvent(document)) {
      this.events.push(document);
    } else if (isAttachment(document) && last?.origin === origin) {
      last.source.documents.push(document);
    } else if (isHostConfig(document)) {
      // In one file, as `inspectdeck redact` writes it, it follows the config that it belongs to.
      if (last?.origin === origin && isUnpaired(last)) pair(last, { document, cutAt });
      else this.hostConfigs.push({ document, cutAt, origin });
    } else {
      const wrapped = wrapFragment(document);
      if (wrapped) this.addFragment(wrapped, origin);
      return wrapped !== undefined;
    }
    return true;
  }

  private addItems(items: JsonObject[], cutAt: string | undefined, origin: Origin): void {
    const cutInLast = `/items/${items.length - 1}`;
    for (const [i, document] of items.entries()) {
      const isCut = i === items.length - 1 && (cutAt === "" || cutAt?.startsWith(cutInLast));
      this.addDocument({ document, cutAt: isCut ? cutAt?.slice(cutInLast.length) : undefined }, origin);
    }
  }

  /** Parts that follow each other in one text and do not overlap are parts of one container. */
  private addFragment(document: JsonObject, origin: Origin): void {
    const last = this.candidates.at(-1);
    const earlier = last?.kind === "fragment" && last.origin === origin ? last.source.documents[0] : undefined;
    if (last && earlier && Object.keys(document).every((key) => !Object.hasOwn(earlier, key))) {
      last.source.documents[0] = { ...earlier, ...document };
    } else this.add({ source: { documents: [document] }, origin, kind: "fragment" });
  }

  private add(candidate: Candidate): void {
    if (this.candidates.push(candidate) > MAX_CONTAINERS) throw tooMany();
  }

  /** hostconfig.json holds no id. It goes with the one config in its folder, or the only one there is. */
  private pairHostConfigs(): void {
    const unpaired = this.candidates.filter(isUnpaired);
    const configs = groupBy(unpaired, ({ origin }) => origin.folder);
    for (const [folder, hosts] of groupBy(this.hostConfigs, ({ origin }) => origin.folder)) {
      const isOnlyPair = unpaired.length === 1 && this.hostConfigs.length === 1 && !hosts[0].origin.bundled;
      const [config, ...rivals] = isOnlyPair ? unpaired : (configs.get(folder) ?? []);
      if (config && rivals.length === 0 && hosts.length === 1) pair(config, hosts[0]);
      else if (config) {
        this.notices.add(
          "unpaired",
          "hostconfig.json holds no id, so it could not be matched to its config.v2.json. Drop the containers' folders instead.",
        );
      } else {
        for (const { document, origin } of hosts)
          this.add({ source: { documents: [{ HostConfig: document }] }, origin, kind: "fragment" });
      }
    }
  }
}

function isUnpaired({ kind, source }: Candidate): boolean {
  return kind === "on-disk" && source.documents.length === 1;
}

function pair({ source }: Candidate, { document, cutAt }: FoundDocument): void {
  source.documents.push(document);
  if (cutAt !== undefined) source.cutAt ??= `/1${cutAt}`;
}

function tooMany(): Refusal {
  return tooLarge(`The dump has more than ${formatCount(MAX_CONTAINERS)} containers. Split it, by host or namespace.`);
}
