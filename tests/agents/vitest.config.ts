import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/agents/**/*.test.ts"],
    globalSetup: "tests/agents/stage.ts",
    testTimeout: 300_000,
    reporters: "verbose",
  },
});
