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
