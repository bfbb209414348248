import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/browser/*.test.ts"],
    globalSetup: "tests/agents/stage.ts",
    testTimeout: 120_000,
    expect: { poll: { timeout: 45_000 } },
    maxWorkers: 2,
  },
});
