import { defineConfig } from "vitest/config";

export default defineConfig({
  // tsconfig.json leaves the tests out, so its paths do not reach them.
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    reporters: "dot",
    include: ["{lib,components,scripts}/**/*.test.ts"],
    expect: { requireAssertions: true },
    // Loading the modules again for each file would take a third of the time.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
