import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/sandbox/**/*.test.ts"],
    globalSetup: "tests/sandbox/stage.ts",
    testTimeout: 240_000,
  },
});
