import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { build, type Plugin } from "esbuild";
import { itemMachine, loopMachine, queueMachine } from "../../services/run/charts.ts";
import type { Page } from "../../services/server/app.ts";
import { layOutChart } from "./chart-layout.ts";

const SOURCE = "cli/dashboard";
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

/**
 * Makes `rauf:page` a module beside the program, with the page's files as text. Only the server
 * requires it, and `bun build --compile` follows that into the binary.
 */
export const pagePlugin: Plugin = {
  name: "page",
  setup(program) {
    program.onResolve({ filter: /^rauf:page$/ }, () => ({ path: "./page.js", external: true }));
    program.onEnd(async () => {
      const { outdir = "dist" } = program.initialOptions;
      const code = `exports.page = ${JSON.stringify(await buildPage())};\n`;
      await mkdir(outdir, { recursive: true });
      await writeFile(path.join(outdir, "page.js"), code);
    });
  },
};

async function buildPage(): Promise<Page> {
  const charts = {
    loop: await layOutChart(loopMachine),
    item: await layOutChart(itemMachine),
    queue: await layOutChart(queueMachine),
  };
  const { outputFiles } = await build({
    entryPoints: { page: `${SOURCE}/main.tsx` },
    outdir: "/",
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    define: { CHARTS: JSON.stringify(charts) },
  });
  const file = (name: string, text: string) => ({ type: TYPES[path.extname(name)] ?? "", text });
  const source = async (name: string) => file(name, await readFile(`${SOURCE}/${name}`, "utf8"));
  return {
    "/": await source("index.html"),
    "/elk.js": file("elk.js", await readFile("node_modules/elkjs/lib/elk-worker.min.js", "utf8")),
    "/icon.svg": await source("icon.svg"),
    ...Object.fromEntries(outputFiles.map(({ path: name, text }) => [name, file(name, text)])),
  };
}
