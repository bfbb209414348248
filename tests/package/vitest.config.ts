import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/package/*.test.ts"],
    globalSetup: "tests/support/build.ts",
    testTimeout: 600_000,
    hookTimeout: 600_000,
    // Much of the time goes to waiting for npm and for other child processes.
    maxWorkers: 3,
  },
});
