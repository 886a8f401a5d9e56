import { SATURATED, type Signature } from "../signature";

/** What a failed probe or health check printed. */
export const PROBE = [
  { id: "saturated", pattern: SATURATED, examples: ["ERROR 1040: Too many connections"] },
  {
    id: "tool-missing",
    pattern: /(?:^|[\s:])(?!\d+:|HTTP)(?<tool>[\w./-]{1,100}): (?:command )?not found/,
    examples: ["/bin/sh: 1: curl: not found"],
    headline: "probe tool missing",
  },
  {
    id: "tool-missing",
    pattern: /exec: \\?"(?<tool>[^"\\]{1,100})\\?": (?:executable file not found|stat .{1,200} no such file)/,
    examples: ['exec: "curl": executable file not found in $PATH'],
    headline: "probe tool missing",
  },
  {
    id: "wrong-protocol",
    pattern:
      /malformed HTTP|HTTP response to HTTPS|not look like a TLS|HTTP request (was sent )?to (an )?HTTPS|server preface|frame too large|does not implement the grpc health/i,
    examples: ["malformed HTTP response"],
  },
  {
    id: "timed-out",
    pattern: /(?<limit>exceeded timeout)|timed out/i,
    examples: ["Health check exceeded timeout (2s)"],
    headline: "probe timed out",
  },
  {
    id: "refused",
    pattern: /connection refused|ECONNREFUSED|(?:failed to|could ?n.t|can.t|cannot|could not) connect/i,
    examples: ["curl: (7) Failed to connect to localhost port 80"],
    headline: "connection refused",
  },
  { id: "status", pattern: /statuscode: (?<status>\d+)/, examples: ["HTTP probe failed with statuscode: 500"] },
  { id: "cut-off", pattern: /EOF|reset by peer|broken/, examples: ["read: connection reset by peer"] },
] as const satisfies Signature[];
