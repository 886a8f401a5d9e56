import { encodingOf } from "./decode";

const YAML_START =
  /^[ \u00a0]*(?:-[ \u00a0])?(?:(?:apiVersion|kind):\s{1,20}["\u201c]?[\w./]+["\u201d]?|(?:metadata|spec|status|items|info|services|containerStatuses):|Id: [0-9a-f]{12,})[ \t]*(?:#.*)?$/im;
const DESCRIBE_START = /^[ \u00a0]*Name:[ \t\u00a0]+\S+[ \t]*\n(?:[ \t]*\n)?[ \u00a0]*Namespace:/m;
/** A line that only the description of a container has. */
const DESCRIBED_CONTAINER =
  /^[ \u00a0]*(?:Container ID:[ \u00a0]+[\w-]+:\/\/|(?:Last )?State:[ \u00a0]{2,}(?:Running|Waiting|Terminated) *$)/m;
/** Where to start reading a description whose header was not copied. */
const DESCRIBED_FIELD =
  /^[ \u00a0]*(?:(?:Name|Namespace|Node|Start Time|Labels|Annotations|Status|Container ID|Image|State|Last State):[ \u00a0]{2}|(?:Init )?Containers: *$|[a-z0-9][a-z0-9-]*: *\n\n?[ \u00a0]+(?:Container ID|Image):)/m;
const HEADLESS_WITHIN = 64 * 1024;

export const SNIFF_BYTES = 2048;

export const firstYamlOffset = (text: string): number => text.search(YAML_START);

export function firstDescribeOffset(text: string): number {
  const header = text.search(DESCRIBE_START);
  if (header >= 0) return header;
  const head = text.slice(0, HEADLESS_WITHIN);
  const start = DESCRIBED_CONTAINER.test(head) ? head.search(DESCRIBED_FIELD) : -1;
  return start >= 0 && firstYamlOffset(head.slice(0, start)) === -1 ? start : -1;
}

export function packagingOf(head: Uint8Array): "gzip" | "zip" | "tar" | "other-compression" | null {
  const hasAt = (offset: number, magic: string): boolean =>
    [...magic].every((c, i) => head[offset + i] === c.charCodeAt(0));
  if (hasAt(0, "\x1f\x8b")) return "gzip";
  if (hasAt(0, "PK\x03\x04") || hasAt(0, "PK\x05\x06")) return "zip";
  if (hasAt(257, "ustar\0") || hasAt(257, "ustar  \0")) return "tar";
  return ["\xfd7zXZ", "\x28\xb5\x2f\xfd", "BZh9", "7z\xbc\xaf", "Rar!"].some((magic) => hasAt(0, magic))
    ? "other-compression"
    : null;
}

/** What to do with a file in a folder or an archive, judged by how it starts. */
export function roleOf(path: string, head: Uint8Array): "dump" | "log" | "other" {
  if (head.length === 0 && !path.endsWith(".json")) return "other";
  const text = new TextDecoder(encodingOf(head)).decode(head.subarray(0, SNIFF_BYTES)).replaceAll("\r", "");
  if (text.startsWith('{"log":')) return path.endsWith("-json.log") ? "log" : "other";
  if (/\.log(\.\d+)?(\.gz)?$|(^|\/)\._/.test(path)) return "other";
  // These two are read even when they look like nothing, because their loss is worth a notice.
  if (/(^|\/)(config\.v2|hostconfig)\.json$/.test(path)) return "dump";
  const looksLikeJson = /^\s{0,200}[{[]\s{0,200}["{\x1b]/m.test(text);
  return looksLikeJson || firstYamlOffset(text) >= 0 || firstDescribeOffset(text) >= 0 ? "dump" : "other";
}
