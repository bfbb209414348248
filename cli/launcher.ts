#!/usr/bin/env node
// The `rauf` bin. It runs the bundle of main.ts through V8's code cache, which halves the start-up
// time. Node has this built in only from version 22.
import { accessSync, constants, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { Script } from "node:vm";
import { fingerprint, writeAtomic } from "../services/system/files.ts";

const program = path.join(__dirname, "program.js");
const [command = "", ...rest] = process.argv.slice(2);
// V8 checks only that the source has the same length, so the cache starts with the program's mark.
const mark = Buffer.from(fingerprint(program).padEnd(128));
// A cache holds the functions that its run has called, so each command has its own.
const cacheFile = /^[a-z]+$/.test(command) ? attempt(() => path.join(cacheFolder(), command)) : "";

const stored = cacheFile ? attempt(() => readFileSync(cacheFile)) : undefined;
const cachedData = stored?.subarray(0, mark.length).equals(mark)
  ? stored.subarray(mark.length)
  : undefined;
const script = new Script(
  `(function (require, __filename, __dirname) {${readFileSync(program, "latin1")}\n})`,
  {
    filename: program,
    cachedData,
  },
);

const asksForHelp = rest.includes("--help") || rest.includes("-h");
if (cacheFile && !asksForHelp && (!cachedData || script.cachedDataRejected)) {
  process.on("exit", (code) => {
    if (code === 2) return;
    attempt(() => writeAtomic(cacheFile, Buffer.concat([mark, script.createCachedData()])));
  });
}
script.runInThisContext()(require, program, __dirname);

function cacheFolder(): string {
  try {
    accessSync(__dirname, constants.W_OK);
    return path.join(__dirname, "cache");
  } catch {
    return path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "rauf");
  }
}

/** Without its cache rauf is only slower. */
function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
