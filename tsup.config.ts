import { defineConfig } from "tsup";

export default defineConfig({
  entry: { rauf: "cli/main.ts" },
  format: "esm",
  target: "node20",
  splitting: true,
  clean: true,
  // execa's CommonJS dependencies call require(), which an ES module lacks.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
