import ipaddr from "ipaddr.js";
import { Refusal } from "@/lib/model/refusal";
import { PEER_HEADER, services } from "../services";
import { hashToken, matchesHash } from "../tokens";
import { problem } from "./responses";

/** The base of the links that are handed out. */
export function originOf({ headers }: Request): string {
  const { publicUrl, trustedProxies, port } = services().settings;
  if (publicUrl) return publicUrl;
  const forwarded = (name: string): string | undefined =>
    trustedProxies > 0 ? headers.get(`x-forwarded-${name}`)?.split(",")[0]?.trim() : undefined;
  const host = forwarded("host") ?? headers.get("host") ?? "";
  return `${forwarded("proto") === "https" ? "https" : "http"}://${/^[\w.:[\]-]+$/.test(host) ? host : `localhost:${port}`}`;
}

/** Each trusted proxy appends one address. Whatever stands before those is the client's own claim. */
export function clientOf({ headers }: Request): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const { trustedProxies } = services().settings;
  const forwarded =
    trustedProxies > 0 ? headers.get("x-forwarded-for")?.split(",").at(-trustedProxies)?.trim() : undefined;
  const address = [forwarded, headers.get(PEER_HEADER)].find((text) => text && ipaddr.isValid(text));
  return address ? ipaddr.process(address) : undefined;
}

/** Browsers say where a request comes from. Programs do not, and a page on another site cannot pass for one. */
export function refuseCrossSite(request: Request): void {
  const { headers } = request;
  const [site, origin] = [headers.get("sec-fetch-site"), headers.get("origin")];
  const ownHosts = [headers.get("host"), new URL(originOf(request)).host];
  const isOwn = site
    ? site === "same-origin" || site === "none"
    : origin === null || (URL.canParse(origin) && ownHosts.includes(new URL(origin).host));
  if (!isOwn) throw new Refusal("forbidden", "A page on another site may not write to this server.");
}

export function requireUploadToken({ headers }: Request): void {
  const { uploadToken } = services().settings;
  if (
    uploadToken &&
    !matchesHash(/^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1], hashToken(uploadToken))
  ) {
    throw new Refusal(
      "unauthorized",
      "This server takes uploads only with its token. Send `Authorization: Bearer TOKEN`.",
    );
  }
}

/** The refusal for a client that is over the limit. */
export async function rateLimit(request: Request): Promise<Response | undefined> {
  const { limiter, settings } = services();
  const client = clientOf(request);
  // One IPv6 client commonly holds a whole /64.
  const key = client instanceof ipaddr.IPv6 ? client.parts.slice(0, 4).join(":") : String(client);
  try {
    await limiter?.consume(key);
    return undefined;
  } catch (rejection) {
    const seconds = Math.max(Math.ceil((rejection as { msBeforeNext: number }).msBeforeNext / 1000), 1);
    return problem(
      "rate-limited",
      `This server takes ${settings.uploadsPerMinute} uploads a minute. Try again in ${seconds} s.`,
      { "retry-after": String(seconds) },
    );
  }
}
