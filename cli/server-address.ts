import { UsageError } from "./terminal";

export function serverAddress(server: string | undefined): string {
  if (!server) throw new UsageError("Name the server with --server URL, or set INSPECTDECK_SERVER.");
  if (!/^https?:\/\//.test(server) || !URL.canParse(server))
    throw new UsageError("The server must be a URL such as https://inspect.example.com.");
  return server.replace(/\/+$/, "");
}
