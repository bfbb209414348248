import path from "node:path";
import * as z from "zod";
import { parseOwnJson } from "../../system/json-file.ts";
import { FIXTURE_FOLDER } from "../file-kinds.ts";
import type { Side } from "../tree/diff.ts";
import { makeRules } from "./make-rules.ts";

/** A script of a package.json, a rule of a Makefile, or a whole file, which has no name. */
export interface Script {
  file: string;
  name?: string;
  text: string;
}

const PACKAGE_RUNNER =
  /^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx|nr|--run)$/;
const IN_WORKSPACES = /^(?:-r|-F|-ws?|--recursive|--filter|(?:--)?workspaces?|turbo|lerna|nx)$/;
const FOLDER_FLAG = /^(?:-C|--prefix|--dir|--cwd|--directory)$/;
/** Of other programs, only one that is kept as a tool counts. The rest is the code under test. */
const SCRIPT_FILE =
  /\.(?:ba|z)?sh$|(?:^|\/)(?:(?:scripts?|tools|ci)\/.+|(?:check|verify|run[-_]?tests?)(?:\.\w+)?)$/;

const packageSchema = z.object({ scripts: z.record(z.string(), z.string()).catch({}) });

/** The scripts that a command reaches. Where that is unsure, a script counts as reached. */
export async function calledScripts(side: Side, folder: string, command: string) {
  const paths = await side.paths();
  const texts = await side.read(paths.filter((file) => holdsScripts(file)));
  const reached = new Map<string, Script>();
  const reach = (script: Script, from: string) => {
    const key = `${script.file}\0${script.name}`;
    if (reached.has(key)) return;
    reached.set(key, script);
    follow(script.text, from);
  };

  function follow(text: string, start: string): void {
    let from = start;
    for (const part of text.replaceAll("\\\n", " ").split(/&&|[;|\n]/)) {
      const words = part.replace(/(?:^|\s)#.*/, "").match(/[^\s"'`=()@]+/g) ?? [];
      if (words[0] === "cd" && /^[\w./-]+$/.test(words[1] ?? ""))
        from = path.join(from, words[1] ?? "");
      const flag = words.findIndex((word) => FOLDER_FLAG.test(word));
      const folder = flag < 0 ? from : path.join(from, words[flag + 1] ?? "");
      const named = [...packageScripts(texts, folder, words), ...makeScripts(texts, folder, words)];
      for (const script of named) reach(script, path.dirname(script.file));
      for (const file of words.map((word) => path.join(from, word))) {
        const text = SCRIPT_FILE.test(file) ? texts.get(file) : undefined;
        if (text !== undefined) reach({ file, text }, from);
      }
    }
  }
  follow(command, folder);
  return reached;
}

export function holdsScripts(file: string): boolean {
  return (
    !FIXTURE_FOLDER.test(file) &&
    (/(?:^|\/)(?:package\.json|(?:GNUm|M|m)akefile|[jJ]ustfile)$/.test(file) ||
      SCRIPT_FILE.test(file))
  );
}

function packageScripts(texts: Map<string, string>, folder: string, words: string[]): Script[] {
  if (!words.some((word) => PACKAGE_RUNNER.test(word))) return [];
  const own = path.join(folder, "package.json");
  const files = words.some((word) => IN_WORKSPACES.test(word))
    ? [...texts.keys()].filter((file) => path.basename(file) === "package.json")
    : [own];
  const wanted = words.map((word) => (word === "t" ? "test" : word.replace(/^p?npm:/, "")));
  const isWanted = (name: string) =>
    wanted.some(
      (word) =>
        word === name || (/^[^*]+\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, ""))),
    );
  return files.flatMap((file) => {
    const scripts = scriptsOf(texts.get(file));
    return Object.keys(scripts)
      .filter(isWanted)
      .flatMap((name) => [`pre${name}`, name, `post${name}`])
      .map((name) => ({ file, name, text: scripts[name] ?? "" }));
  });
}

function scriptsOf(text = "{}"): Record<string, string> {
  return parseOwnJson(text, packageSchema)?.scripts ?? {};
}

function makeScripts(texts: Map<string, string>, folder: string, words: string[]): Script[] {
  const start = words.findIndex((word) => /^(?:g?make|MAKE|just)$/.test(word));
  if (start < 0) return [];
  const names =
    words[start] === "just" ? ["justfile", "Justfile"] : ["GNUmakefile", "makefile", "Makefile"];
  const file = names.map((name) => path.join(folder, name)).find((name) => texts.has(name));
  if (!file) return [];
  return makeRules(texts.get(file) ?? "", words.slice(start + 1)).map((rule) => ({
    file,
    ...rule,
  }));
}
