import { expect, test } from "vitest";
import { readSettings } from "./settings";

test("has the documented defaults, also for a setting that is empty", () => {
  expect(readSettings({ PORT: "" })).toMatchObject({
    port: 3000,
    host: "127.0.0.1",
    maxUploadBytes: 64 << 20,
    uploadsPerMinute: 120,
    trustedProxies: 0,
  });
});

test.each(
  Object.entries({
    PORT: "http",
    DATABASE_URL: "mysql://u:hunter2@a",
    INSPECTDECK_PUBLIC_URL: "example.com",
    INSPECTDECK_MAX_UPLOAD_MB: "-1",
    INSPECTDECK_RATE_LIMIT: "1.5",
  }),
)("names a bad %s, and does not quote it", (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name} must(?!.*hunter2)`));
});
