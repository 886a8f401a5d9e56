import { EXPORT_FORMATS } from "@/lib/export/formats";
import { CATEGORIES, isCategory, type Category } from "@/lib/share/choices";
import { parseInstant } from "@/lib/util/time";
import * as z from "zod";
import { EXPIRIES } from "./expiry";

// The query parameters of the HTTP API. Add freely; rename or remove none.

const choice = (fallback: "true" | "false") =>
  z
    .enum(["true", "false"])
    .default(fallback)
    .transform((value) => value === "true");

const line = (length: number) =>
  z
    .string()
    .trim()
    .max(length)
    .refine((value) => !value.includes("\0"), "must not hold a NUL");

const LOGS = { true: "all", false: "none", quoted: "quoted" } as const;

const expires = z.enum(EXPIRIES).default("30d");

export const shareQuery = z.object({
  expires,
  redact: choice("true").describe(
    "false stores the upload as it is. The dialog and the CLI send that, having redacted it themselves.",
  ),
  redacted: choice("false").describe(
    "With redact=false: no secret is left in it, so its containers can be shown one at a time.",
  ),
  logs: z
    .enum(["true", "false", "quoted"])
    .optional()
    .transform((value) => value && LOGS[value])
    .describe(
      "quoted, the default, keeps the log lines that the causes rest on; true keeps the logs' ends, and false none. With redact=false they are always kept.",
    ),
  include: z
    .string()
    .default("")
    .transform((list) => list.split(",").filter(Boolean))
    .refine((list): list is Category[] => list.every(isCategory), `must list some of ${CATEGORIES.join(", ")}`)
    .describe(`What else to keep, with commas between: ${CATEGORIES.join(", ")}.`),
  anonymize: choice("false").describe(
    "Give addresses, hosts, domains, accounts, namespaces and users pseudonyms. A multipart body may add `word` parts. It needs redact=true.",
  ),
  encrypted: choice("false").describe("The upload is ciphertext, and is stored as it is."),
  removeCopies: choice("false").describe(
    "Remove a password everywhere even if it is also a name in the dump, such as postgres.",
  ),
  title: line(200).optional().describe("May also be a part of a multipart body."),
  note: line(2000).optional().describe("May also be a part of a multipart body."),
  capturedAt: z
    .string()
    .refine((value) => Boolean(parseInstant(value)), "must be a time such as 2026-04-08T08:25:24Z")
    .optional(),
});

export const expiryQuery = z.object({ expires: z.enum(EXPIRIES) });

export const exportQuery = z.object({
  format: z.enum(EXPORT_FORMATS),
  secrets: choice("false").describe("true writes secrets out instead of ${NAME} references."),
});

export const collectionQuery = z.object({ name: line(200).min(1), expires });

export const pageQuery = z.object({
  q: line(200).default("").describe("Matches titles, notes, container names, images and verdicts."),
  page: z.coerce.number().int().min(1).max(1_000_000).default(1),
  order: z.enum(["newest", "oldest"]).default("newest"),
});

export const historyQuery = z.object({ workload: line(500).min(1) });

export type ShareQuery = z.infer<typeof shareQuery>;

export type PageQuery = z.infer<typeof pageQuery>;
