import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Not `.test.ts`, which `npm test` would run without a forge.
    include: ["tests/forge/*.suite.ts"],
    globalSetup: ["tests/support/build.ts", "tests/forge/start-gitea.ts"],
    testTimeout: 180_000,
  },
});
