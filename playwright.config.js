import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/browsers.js";

export default defineConfig({
  testDir: "e2e",
  tsconfig: "./tsconfig.json",
  fullyParallel: true,
  // One more than the cores of a small machine, since some tests mostly wait for a frozen store.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: "line",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 15_000,
    // A name that is not localhost makes an insecure context, as an address on a LAN does.
    launchOptions: { executablePath: findChromium(), args: ["--host-resolver-rules=MAP lan.test 127.0.0.1"] },
  },
});
