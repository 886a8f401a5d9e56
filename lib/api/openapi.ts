import * as z from "zod";
import { collectionQuery, expiryQuery, exportQuery, historyQuery, pageQuery, shareQuery } from "./queries";
import * as schemas from "./schemas";

interface Operation {
  summary: string;
  query?: z.ZodObject;
  /** The names of the upload's parts. With `file` alone, a raw body does as well. */
  parts?: string[];
  token?: "X-Delete-Token" | "X-Add-Token";
  status?: number;
  answer: z.ZodType | "text" | "file" | null;
}

const envelope = z.object({
  inspectdeck: z.number().describe("The envelope's version."),
  notices: z.array(schemas.notice),
  files: z.array(schemas.fileUse).optional(),
  sources: z.array(z.unknown()),
});
const source = z.object({
  documents: z.array(z.unknown()),
  cutAt: z.string().optional(),
  scope: z.string().optional(),
});
const CHOSEN_TOKEN = {
  name: "X-Delete-Token",
  in: "header",
  description: "A random token of your own, in place of one from the server.",
  schema: { type: "string", minLength: 32, maxLength: 200 },
};
const deletion = { token: "X-Delete-Token", status: 204, answer: null } as const;
const extension = { query: expiryQuery, token: "X-Delete-Token", answer: schemas.extended } as const;
const sharing = { query: shareQuery, parts: ["file"], status: 201, answer: schemas.createdSnapshot };

const OPERATIONS: Record<string, Record<string, Operation>> = {
  "/api/health": { get: { summary: "Whether the server can use its store", answer: schemas.health } },
  "/api/v1/analyze": {
    post: { summary: "Read a dump. Stores nothing, redacts nothing", parts: ["file"], answer: schemas.analysis },
  },
  "/api/v1/compare": {
    post: { summary: "Compare two dumps. Stores nothing", parts: ["before", "after"], answer: schemas.comparison },
  },
  "/api/v1/export": {
    post: {
      summary: "Export a dump. A further part `before` adds a comparison to a report",
      query: exportQuery,
      parts: ["file"],
      answer: "text",
    },
  },
  "/api/v1/snapshots": { post: { summary: "Redact and store a dump, and get its link", ...sharing } },
  "/api/v1/comparisons": {
    post: {
      summary: "Redact two dumps together, and store them as one link",
      ...sharing,
      parts: ["before", "after"],
      answer: schemas.createdComparison,
    },
  },
  "/api/v1/snapshots/{id}": {
    get: { summary: "The analysis of a stored dump", answer: schemas.snapshot },
    patch: { summary: "Set its expiry, counted from now", ...extension },
    delete: { summary: "Erase it", ...deletion },
  },
  "/api/v1/snapshots/{id}/source": {
    get: {
      summary: "Everything that is stored, as a file that can be uploaded again",
      answer: z.union([envelope, schemas.encrypted]),
    },
  },
  "/api/v1/snapshots/{id}/index": { get: { summary: "A line for each container", answer: schemas.snapshotIndex } },
  "/api/v1/snapshots/{id}/sources/{position}": {
    get: { summary: "The documents of one container or Pod", answer: source },
  },
  "/api/v1/collections": {
    post: {
      summary: "Make a collection",
      query: collectionQuery,
      status: 201,
      answer: schemas.createdCollection,
    },
  },
  "/api/v1/collections/{id}": {
    get: { summary: "One page of its snapshots", query: pageQuery, answer: schemas.collection },
    patch: { summary: "Set its expiry, counted from now", ...extension },
    delete: { summary: "Erase the collection and everything in it", ...deletion },
  },
  "/api/v1/collections/{id}/snapshots": { post: { summary: "Add a dump to it", token: "X-Add-Token", ...sharing } },
  "/api/v1/collections/{id}/workloads": {
    get: { summary: "The workloads that its snapshots hold", answer: schemas.workloads },
  },
  "/api/v1/collections/{id}/history": {
    get: {
      summary: "The latest 2,000 observations of a workload",
      query: historyQuery,
      answer: schemas.history,
    },
  },
  "/api/v1/handoffs": {
    post: {
      summary: "Hold a file in memory for a browser on this machine (`inspectdeck open`)",
      parts: ["file"],
      status: 201,
      answer: schemas.handoff,
    },
  },
  "/api/v1/handoffs/{id}": { get: { summary: "Take that file, once", answer: "file" } },
  "/api/v1/openapi.json": { get: { summary: "This document", answer: z.object({ openapi: z.string() }) } },
};

type JsonSchema = z.core.JSONSchema.BaseSchema;

function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const jsonSchema = z.toJSONSchema(schema, { io: "input" });
  delete jsonSchema.$schema;
  return jsonSchema;
}

const FILE = { type: "string", contentMediaType: "application/octet-stream" };

/** What may go with each file of a share. */
function describingParts(files: string[]): object {
  const text = { type: "string" };
  const pins = { ...text, contentMediaType: "application/json", contentSchema: jsonSchemaOf(schemas.pins) };
  const fields = Object.entries({ title: text, note: text, capturedAt: { ...text, format: "date-time" }, pins });
  return {
    ...Object.fromEntries(
      files.flatMap((file) => fields.map(([name, schema]) => [file === "file" ? name : `${file}.${name}`, schema])),
    ),
    word: { type: "array", items: text, description: "Further words to anonymise." },
  };
}

function operationOf(
  path: string,
  method: string,
  { summary, query, parts, token, status = 200, answer }: Operation,
): object {
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query) : {};
  const parameters = [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: { type: "string" },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
    ...(token ? [{ name: token, in: "header", required: true, schema: { type: "string" } }] : []),
    ...(query === shareQuery ? [CHOSEN_TOKEN] : []),
  ];
  const form = {
    type: "object",
    required: parts,
    properties: {
      ...Object.fromEntries((parts ?? []).map((part) => [part, { type: "array", items: FILE }])),
      ...(query === shareQuery && describingParts(parts ?? [])),
    },
  };
  const raw = parts?.length === 1 ? { "application/octet-stream": { schema: FILE } } : {};
  const content =
    answer === "text"
      ? { "text/plain": { schema: { type: "string" } } }
      : answer === "file"
        ? { "application/octet-stream": { schema: FILE } }
        : answer && { "application/json": { schema: jsonSchemaOf(answer) } };
  return {
    summary,
    parameters,
    ...(parts && { requestBody: { required: true, content: { ...raw, "multipart/form-data": { schema: form } } } }),
    ...(method === "post" && { security: [{}, { uploadToken: [] }] }),
    responses: {
      [status]: { description: summary, ...(content && { content }) },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

export function openApiDocument(): object {
  const paths = Object.entries(OPERATIONS).map(([path, operations]) => [
    path,
    Object.fromEntries(
      Object.entries(operations).map(([method, operation]) => [method, operationOf(path, method, operation)]),
    ),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Inspectdeck", version: "1", license: { name: "MIT", identifier: "MIT" } },
    paths: Object.fromEntries(paths) as object,
    components: {
      responses: {
        Problem: {
          description: "A refusal (RFC 9457)",
          content: { "application/problem+json": { schema: jsonSchemaOf(schemas.problem) } },
        },
      },
      securitySchemes: {
        uploadToken: { type: "http", scheme: "bearer", description: "Needed where INSPECTDECK_UPLOAD_TOKEN is set." },
      },
    },
  };
}
