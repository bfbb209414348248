import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["**/*.test.ts"],
    exclude: [
      "**/node_modules/**",
      ".cache/**",
      "tests/agents/**",
      "tests/browser/**",
      "tests/package/**",
      "tests/remote/**",
      "tests/sandbox/**",
      "tests/forge/**",
    ],
    globalSetup: "tests/support/build.ts",
    testTimeout: 60_000,
    // Most tests wait on child processes, so more workers than cores pay off.
    maxWorkers: 4,
  },
});
