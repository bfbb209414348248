import { readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "esbuild";
import * as z from "zod";
import { listDirectory, writeAtomic } from "../services/system/files.ts";

const manifestSchema = z.object({ name: z.string(), version: z.string(), license: z.string() });

/** Writes the licence of every package that has code in the bundle, or in one embedded in it. */
export function licensesPlugin(embedded: string[]): Plugin {
  return {
    name: "licenses",
    setup(build) {
      build.onEnd(({ metafile }) => {
        if (!metafile) return;
        const folders = Object.keys(metafile.inputs).flatMap(
          (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
        );
        const all = new Set([...folders, ...embedded.map((name) => `node_modules/${name}`)]);
        const notices = new Set([...all].map(noticeOf).toSorted());
        const text = ["rauf includes these packages.", ...notices].join(`\n\n${"=".repeat(72)}\n`);
        writeAtomic("dist/THIRD-PARTY-LICENSES.txt", `${text}\n`, { sync: false });
      });
    },
  };
}

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(path.join(folder, file), "utf8").trim();
  const { name, version, license } = manifestSchema.parse(JSON.parse(read("package.json")));
  const files = listDirectory(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
}
