import { PLACEHOLDER } from "@/lib/model/placeholder";
import type { Snapshot } from "@/lib/model/snapshot";
import { withDocuments, type Source } from "@/lib/model/source";
import { WordFinder } from "@/lib/secrets/copies";
import { merged, replaced } from "@/lib/secrets/span";
import { unique } from "@/lib/util/group";
import type { JsonObject } from "@/lib/util/json";
import { escapeRegExp } from "@/lib/util/regexp";
import { AddressMap, DASHED_IPV4, IPV4, IPV6, MAC } from "./addresses";
import { DOMAIN, isHostAt, privateDomain } from "./domains";
import { mapValues } from "./fields";
import { lettersOf, machinesIn, numberedHostsIn } from "./machines";
import { imageOwners, isPlatformNamespace, Owners } from "./owners";
import { isTechnical } from "./vocabulary";

export interface Pseudonym {
  kind: "address" | "host" | "domain" | "MAC" | "user" | "name" | "account" | "word";
  real: string;
  standIn: string;
}

const STAND_IN = /anon(?:host|domain|user|name|account|word)\d+/gi;
const MAILBOX =
  /(?:(?<=mailto:)|(?<![\w.+:/%\]-]))[\w.+-]{1,64}(?=(?:@|%40)(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-])|@[\w-]{1,63}:[/~])/gi;
/** An escape ends a word, though its last character is a letter or a digit. */
const ESCAPE = /((?<!\\Users)\\[nrt](?=\d)|%(?:2[0CF]|3[AD]|0A))/i;
const FILE_ENDING = /\.(json|ya?ml|txt|zip|tgz|tar(\.gz)?)$/;
const IMAGE_FIELD = /^(image|image_?name|RepoTags|RepoDigests)$/i;
const TELLING_KEY = /^(?!lines$|message$|Env$)./;
const ESCAPED_DOT = /\\{1,2}\./g;
const DOMAIN_IN_PATTERN = /(?<![\w-])(?:[\w-]{1,63}(\\{1,2}\.)){1,12}[a-z]{2,24}/gi;
const LDAP_DOMAIN = /(?<=\bdc=)[\w-]{1,63}(?=, ?dc=)/gi;
const HOME = /(?<=(?:\/home|\/Users|\\Users)(?:\/|\\{1,2}))[\p{L}\p{N}_][\p{L}\p{N}._-]{0,63}/gu;
const SERVICE_ACCOUNT = /^(git|root|app|node|nonroot|user|ubuntu|runner|core|Shared|Public|Default)$/;
/** A machine of such a name could be anyone's, and the word has other uses in a dump. */
const GENERIC_HOST = /^(control-plane|docker-desktop|runc|.{0,2})$/;
const GENERIC_LABEL =
  /^(www|api|app|db|mail|smtp|registry|auth|cdn|s3|rds|ecr|dkr|svc|pod|cluster|internal|compute|dev|test|qa|stage|staging|prod|production|amazonaws|[a-z]{2}-[a-z]+-\d)$/;

/** Gives what identifies a company or a person a pseudonym, the same one wherever it occurs. */
export class Anonymizer {
  private readonly given = new Map<string, Pseudonym>();
  private readonly counts = new Map<string, number>();
  private readonly taken = new Set<string>();
  private readonly domains = new Set<string>();
  private readonly addresses = new Set<string>();
  private readonly addressMap: AddressMap;
  private readonly owners = new Owners((kind, real) => this.named(this.domainWords.has(real) ? "domain" : kind, real));
  private readonly domainWords = new Set<string>();
  private readonly hosts = new WordFinder();
  /** Each namespace, and each `service.namespace`. */
  private readonly clusterNames: Set<string>;
  /** The words of workloads' names. A subdomain keeps them, so that a rename stays one. */
  private readonly openWords: Set<string>;
  private readonly ownWords: Set<string>;
  private readonly words: RegExp | undefined;
  private readonly done = new Map<string, string>();

  /** It reads the whole snapshots, since what stays behind may be what shows that a name is a host's. */
  constructor(snapshots: Snapshot[], words: string[], otherTexts: string[]) {
    const [containers, resources] = [
      snapshots.flatMap((each) => each.containers),
      snapshots.flatMap((each) => each.resources),
    ];
    this.clusterNames = new Set(
      resources.flatMap(({ kind, name, namespace }) =>
        namespace ? [namespace, ...(kind === "Service" ? [`${name}.${namespace}`] : [])] : [],
      ),
    );
    this.openWords = new Set(
      containers.flatMap(({ name, workload }) =>
        `${name} ${workload?.group} ${workload?.name}`.toLowerCase().split(/[^a-z\d]+/),
      ),
    );
    this.ownWords = new Set(
      [
        ...containers.flatMap(({ name, image, networks, workload }) => [
          name,
          image,
          workload?.name,
          ...(networks ?? []).flatMap(({ aliases }) => aliases),
        ]),
        ...resources.flatMap(({ kind, name }) => (kind === "Node" || kind === "host" ? [] : name)),
      ].flatMap((name) => lettersOf(name ?? "")),
    );
    this.words =
      words.length > 0
        ? new RegExp(
            `${PLACEHOLDER.source}|${STAND_IN.source}|(?<word>${words
              .toSorted((a, b) => b.length - a.length)
              .map(escapeRegExp)
              .join("|")})`,
            "gi",
          )
        : undefined;
    for (const machine of unique(snapshots.flatMap(machinesIn))) this.addMachine(machine.toLowerCase());
    const groups = [
      ...resources.map(({ namespace }) => namespace),
      ...containers.map(({ workload }) => workload?.group),
    ];
    for (const group of unique(groups)) if (group && !isPlatformNamespace(group)) this.owners.addName(group, true);
    for (const scope of unique(snapshots.flatMap(({ sources }) => sources.flatMap((source) => source.scope ?? []))))
      for (const name of scope.split("/")) this.owners.addName(name.replace(FILE_ENDING, ""), true);
    const [texts, images] = [new Set(otherTexts), new Set<string>()];
    for (const { documents } of snapshots.flatMap(({ sources }) => sources))
      mapValues(documents, (text, key) => {
        if (IMAGE_FIELD.test(key)) images.add(text);
        // The key may be what says that it is a host or an account.
        texts.add(TELLING_KEY.test(key) ? `${key}=${text}` : text);
        return text;
      });
    for (const { command } of containers) if (command) texts.add(command.argv.join(" "));
    for (const owner of unique([...images].flatMap(imageOwners))) this.owners.addName(owner, true);
    for (const text of texts) for (const piece of text.split(ESCAPE)) this.learn(piece.replace(ESCAPED_DOT, "."));
    this.addressMap = new AddressMap(new Set([...this.addresses].map((address) => parseInt(address))));
  }

  /** What has been replaced so far. */
  get mapping(): Pseudonym[] {
    return [...this.given.values()];
  }

  source(source: Source): Source {
    const documents = mapValues(source.documents, (text) => this.text(text)) as JsonObject[];
    return withDocuments(source, documents);
  }

  text(text: string): string {
    const result =
      this.done.get(text) ??
      text
        .split(ESCAPE)
        .map((piece, i) => (i % 2 ? piece : this.rewrite(piece)))
        .join("");
    this.done.set(text, result);
    return result;
  }

  private addMachine(name: string): void {
    const [short = ""] = name.split(".");
    // Not an address, a container's id, or what another tool has put in place of a name.
    if (!/^\w[\w.-]*$/.test(name) || /^([\d.]+|[\da-f]{12})$/.test(name)) return;
    if (!GENERIC_HOST.test(short) && (/\d/.test(short) || !isTechnical(short))) this.hosts.add(short);
    if (name !== short) this.addDomain(name);
  }

  private addDomain(name: string): void {
    const domain = privateDomain(name, this.clusterNames);
    if (!domain) return;
    this.domains.add(domain.registered);
    for (const word of lettersOf(domain.owner)) this.domainWords.add(word);
    this.owners.addName(domain.owner, false);
  }

  private learn(text: string): void {
    for (const name of numberedHostsIn(text, this.ownWords)) this.addMachine(name);
    for (const [real] of [...text.matchAll(STAND_IN), ...text.matchAll(MAC)]) this.taken.add(real.toLowerCase());
    for (const [address] of text.matchAll(IPV4)) this.addresses.add(address.split("/")[0] ?? "");
    for (const { 0: name, index } of text.matchAll(DOMAIN)) if (isHostAt(text, index, name)) this.addDomain(name);
    this.owners.learn(text);
  }

  private rewrite(text: string): string {
    const user = (name: string): string => (SERVICE_ACCOUNT.test(name) ? name : this.named("user", name));
    const known = this.withoutHosts(text.replace(MAILBOX, user).replace(HOME, user))
      .replace(DOMAIN, (name) => this.domain(name))
      .replace(DOMAIN_IN_PATTERN, (name, dot: string) =>
        this.domain(name.replace(ESCAPED_DOT, ".")).replaceAll(".", dot),
      )
      .replace(LDAP_DOMAIN, (label) => (/^example$/i.test(label) ? label : this.named("domain", label.toLowerCase())))
      .replace(MAC, (mac) => (/^(00:){5}00$|^(ff:){5}ff$/i.test(mac) ? mac : this.mac(mac.toLowerCase())))
      .replace(IPV4, (address) => this.address(address))
      .replace(IPV6, (address) => this.address(address))
      .replace(DASHED_IPV4, (all, prefix = "", dashed: string) => {
        const address = dashed.replaceAll("-", ".");
        // A smaller first number is more often a version's.
        const isAddress = prefix || this.addresses.has(address) || parseInt(address) >= 10;
        return isAddress ? `${prefix}${this.address(address).replaceAll(".", "-")}` : all;
      });
    const result = this.owners.rewrite(known);
    if (!this.words) return result;
    return result.replace(this.words, (match, ...rest) => {
      if ((rest.at(-1) as { word?: string }).word === undefined) return match;
      const standIn = this.named("word", match.toLowerCase());
      return /\p{Lu}/u.test(match) && match === match.toUpperCase() ? standIn.toUpperCase() : standIn;
    });
  }

  private withoutHosts(text: string): string {
    const lower = text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
    return replaced(text, merged(this.hosts.find(lower)), ({ start, end }) =>
      this.named("host", lower.slice(start, end)),
    );
  }

  private domain(name: string): string {
    const domain = privateDomain(name, this.clusterNames);
    if (!domain || !this.domains.has(domain.registered)) return name;
    const isOpen = (label: string, isRegistered: boolean): boolean =>
      /^anon[a-z]+\d+$/.test(label) || (isRegistered ? label === "amazonaws" : GENERIC_LABEL.test(label));
    const part = (word: string): string =>
      this.openWords.has(word) || GENERIC_LABEL.test(word) || this.owners.hasId(word)
        ? word
        : this.named("domain", word);
    const labels = domain.labels.map((label, i) => {
      const isRegistered = i === domain.labels.length - 1;
      return isOpen(label, isRegistered)
        ? label
        : isRegistered
          ? this.named("domain", label)
          : label.replace(/[a-z\d]+/g, part);
    });
    return [...labels, domain.suffix].join(".");
  }

  private address(real: string): string {
    const standIn = this.given.get(`address ${real}`)?.standIn ?? this.addressMap.standIn(real);
    return standIn === undefined ? real : this.give("address", real, standIn);
  }

  private mac(real: string): string {
    return this.numbered(
      "MAC",
      real,
      (number) =>
        `02:00:00:${number
          .toString(16)
          .padStart(6, "0")
          .replace(/(..)(..)(..)/, "$1:$2:$3")}`,
    );
  }

  private named(kind: Exclude<Pseudonym["kind"], "address" | "MAC">, real: string): string {
    return this.numbered(kind, real, (number) => `anon${kind}${number}`);
  }

  private numbered(kind: Pseudonym["kind"], real: string, spell: (number: number) => string): string {
    const known = this.given.get(`${kind} ${real}`);
    if (known) return known.standIn;
    let number = (this.counts.get(kind) ?? 0) + 1;
    while (this.taken.has(spell(number))) number++;
    this.counts.set(kind, number);
    return this.give(kind, real, spell(number));
  }

  private give(kind: Pseudonym["kind"], real: string, standIn: string): string {
    this.given.set(`${kind} ${real}`, { kind, real, standIn });
    return standIn;
  }
}
