import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/agents/**/*.test.ts"],
    globalSetup: "tests/agents/stage.ts",
    testTimeout: 180_000,
    reporters: "verbose",
  },
});
