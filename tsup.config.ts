import { writeFile } from "node:fs/promises";
import { defineConfig } from "tsup";
import { licensesPlugin } from "./scripts/licenses.ts";
import { pagePlugin } from "./scripts/page/plugin.ts";

// `dist/rauf.js` starts one of the program's bundles, and `dist/index.js` is the library. Each is one
// file, so an upgrade cannot pull code from under a run. An `import()` in it runs its module on use.
export default defineConfig({
  entry: {
    rauf: "cli/main.ts",
    commands: "cli/bundles/commands.ts",
    reading: "cli/bundles/reading.ts",
    index: "services/index.ts",
  },
  external: ["./commands.js", "./reading.js"],
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  target: "node20",
  shims: true,
  clean: true,
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  esbuildPlugins: [licensesPlugin(["preact", "elkjs"]), pagePlugin],
  esbuildOptions(options) {
    options.lineLimit = 200;
  },
  async onSuccess() {
    await writeFile("dist/package.json", '{ "type": "commonjs" }\n');
  },
});
