import { bearer, callJson } from "@/lib/api/client";
import { addLink } from "@/lib/api/links";
import type { CreatedCollection } from "@/lib/api/schemas";
import { visible } from "@/lib/util/visible";
import { serverAddress } from "./server-address";
import { print, printJson } from "./terminal";

export async function run(
  name: string,
  { server, token, expires, json }: { server?: string; token?: string; expires: string; json?: boolean },
): Promise<void> {
  const created = await callJson<CreatedCollection>(serverAddress(server), "v1/collections", {
    method: "POST",
    query: { name, expires },
    headers: bearer(token),
  });
  if (json) return printJson(created);
  print(
    [
      `To read:       ${created.url}`,
      `To add:        ${addLink(created.url, created.addToken)}`,
      `Delete token:  ${created.deleteToken}`,
    ].map(visible),
  );
}
