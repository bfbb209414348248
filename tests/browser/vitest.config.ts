import { existsSync } from "node:fs";
import { defineConfig } from "vitest/config";

// One test drives a real agent. It is skipped until `npm run test:agents` has installed these.
const hasAgents = [".cache/agents", ".cache/sandbox"].every(existsSync);

export default defineConfig({
  test: {
    include: ["tests/browser/*.test.ts"],
    globalSetup: hasAgents ? "tests/agents/stage.ts" : "tests/support/build.ts",
    testTimeout: 120_000,
    expect: { poll: { timeout: 45_000 } },
    maxWorkers: 2,
  },
});
