import { existsSync, readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import path from "node:path";
import { Script } from "node:vm";
import { writeAtomic } from "../../../services/system/files.ts";
import { unwatched } from "./writes.ts";

/**
 * The campaign starts the same program over a thousand times, and compiling it is a large part of
 * each start. So the first run that ends by itself leaves V8's bytecode for the others.
 */
export function runFromCodeCache(): void {
  Reflect.set(Module, "runMain", () => {
    const [, filename = ""] = process.argv;
    const cache = `${filename}.cache`;
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    const source = Module.wrap(readFileSync(filename, "utf8").replace(/^#!/, "//"));
    const script = new Script(source, { filename, cachedData });
    process.on("exit", (code) => {
      if (cachedData || code === 1 || code === 2) return;
      unwatched(() => writeAtomic(cache, script.createCachedData(), { sync: false }));
    });
    const module = { exports: {} };
    const load: (...args: unknown[]) => void = script.runInThisContext();
    load(module.exports, createRequire(filename), module, filename, path.dirname(filename));
  });
}
