import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/forge/**/*.test.ts"],
    globalSetup: ["tests/support/build.ts", "tests/forge/start-gitea.ts"],
    testTimeout: 300_000,
  },
});
