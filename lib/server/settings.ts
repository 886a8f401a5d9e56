import * as z from "zod";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { EXPIRIES, type Expiry } from "@/lib/api/expiry";
import { MIB } from "@/lib/util/units";

const whole = (least: number, most: number, fallback: number) => {
  const message = `must be a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, message)
    .transform(Number)
    .pipe(z.number().min(least, message).max(most, message))
    .default(fallback);
};
const megabytes = (fallback: number, most: number) =>
  z.coerce
    .number("must be a number of megabytes")
    .positive("must be above 0")
    .max(most, `must be at most ${most}`)
    .default(fallback)
    .transform((size) => Math.floor(size * MIB));

const schema = z.object({
  PORT: whole(1, 65535, 3000),
  HOST: z
    .string()
    .regex(/^[\w.:-]+$/, "must be a host name or an address")
    .default("127.0.0.1"),
  INSPECTDECK_DATA_DIR: z.string().default(envPaths("inspectdeck", { suffix: "" }).data),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must begin with postgres://")
    .optional(),
  INSPECTDECK_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "must be a URL such as https://inspect.example.com" })
    .refine(
      (url) => /^https?:\/\/[^/?#]+\/*$/i.test(url),
      "must have no path, since the dashboard can be served only from the root of a host",
    )
    .optional(),
  INSPECTDECK_MAX_UPLOAD_MB: megabytes(64, 500),
  INSPECTDECK_MAX_EXPIRY: z.enum(EXPIRIES, `must be one of ${EXPIRIES.join(", ")}`).default("never"),
  INSPECTDECK_METRICS: z.stringbool("must be true or false").default(false),
  INSPECTDECK_QUOTA_MB: megabytes(10_240, 1e9),
  INSPECTDECK_RATE_LIMIT: whole(0, 1_000_000, 120),
  INSPECTDECK_UPLOAD_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, "must be printable ASCII with no spaces")
    .optional(),
  INSPECTDECK_TRUSTED_PROXIES: whole(0, 10, 0),
  INSPECTDECK_LOG_LEVEL: z
    .enum(["info", "warn", "error", "silent"], "must be info, warn, error or silent")
    .default("info"),
});

export interface ServerSettings {
  port: number;
  host: string;
  dataDir: string;
  databaseUrl: string | undefined;
  publicUrl: string | undefined;
  maxUploadBytes: number;
  maxExpiry: Expiry;
  hasMetrics: boolean;
  quotaBytes: number;
  uploadsPerMinute: number;
  uploadToken: string | undefined;
  trustedProxies: number;
  logLevel: string;
}

/** Throws an error that names the setting at fault. A setting that is empty counts as unset. */
export function readSettings(env: Record<string, string | undefined>): ServerSettings {
  const { data, error } = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value !== "")));
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join("\n"));
  return {
    port: data.PORT,
    host: data.HOST,
    dataDir: resolve(data.INSPECTDECK_DATA_DIR),
    databaseUrl: data.DATABASE_URL,
    publicUrl: data.INSPECTDECK_PUBLIC_URL?.replace(/\/+$/, ""),
    maxUploadBytes: data.INSPECTDECK_MAX_UPLOAD_MB,
    maxExpiry: data.INSPECTDECK_MAX_EXPIRY,
    hasMetrics: data.INSPECTDECK_METRICS,
    quotaBytes: data.INSPECTDECK_QUOTA_MB,
    uploadsPerMinute: data.INSPECTDECK_RATE_LIMIT,
    uploadToken: data.INSPECTDECK_UPLOAD_TOKEN,
    trustedProxies: data.INSPECTDECK_TRUSTED_PROXIES,
    logLevel: data.INSPECTDECK_LOG_LEVEL,
  };
}
