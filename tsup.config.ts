import { readFile, writeFile } from "node:fs/promises";
import type { Plugin } from "esbuild";
import { defineConfig } from "tsup";
import { pagePlugin } from "./scripts/page/plugin.ts";
import { licensesPlugin } from "./scripts/licenses.ts";

/** yargs imports these for laying out text, and they take 27 ms to load. This loads them on use. */
const lazyLayout: Plugin = {
  name: "lazy-layout",
  setup(build) {
    build.onResolve({ filter: /^(cliui|string-width)$/ }, ({ path, importer, resolveDir }) =>
      importer.includes("/yargs/")
        ? { path, namespace: "lazy", pluginData: resolveDir }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path, pluginData }) => ({
      contents: `export default (...args) => require("${path}").default(...args);`,
      resolveDir: String(pluginData),
    }));
  },
};

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

// `dist/program.js` is all of rauf in one file, where each `import()` still runs its module only on
// use. `dist/rauf.js` starts it. The self-contained binary is compiled from `dist/program.js`.
export default defineConfig({
  entry: { rauf: "cli/launcher.ts", program: "cli/main.ts" },
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  target: "node20",
  clean: true,
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  esbuildPlugins: [lazyLayout, licensesPlugin(["preact"]), pagePlugin],
  esbuildOptions(options) {
    options.lineLimit = 200;
    options.supported = { "dynamic-import": false };
    options.inject = ["scripts/import-meta.ts"];
  },
  async onSuccess() {
    await writeFile("dist/package.json", '{ "type": "commonjs" }\n');
    // esbuild leaves other characters in patterns and comments. One is enough to slow every start
    // by 4 ms, because V8 then holds the whole source in two bytes a character.
    const program = await readFile("dist/program.js", "utf8");
    await writeFile("dist/program.js", program.replace(/[\u0080-\uffff]/g, escaped));
  },
});
