import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/remote/**/*.test.ts"],
    globalSetup: "tests/remote/stage.ts",
    testTimeout: 300_000,
    fileParallelism: false,
    reporters: "verbose",
  },
});
