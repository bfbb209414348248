import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { parseOwnJson } from "../../system/json-file.ts";
import { statOf } from "./file-names.ts";

/** The files that say which dependencies a tree needs. */
export const DEPENDENCY_FILES = {
  node: /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|patches\/[^/]+\.patch)$/,
  python:
    /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry|Pipfile)\.lock|[^/]*requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/,
  other: /(?:^|\/)(?:go\.(?:mod|sum)|Cargo\.(?:toml|lock)|(?:Gemfile|composer|mix|Podfile)\.lock)$/,
};

const INSTALL_FIELDS = /ependencies|^(?:workspaces|overrides|resolutions|pnpm|packageManager)$/;
const OTHER_TOOLS_TABLE = /^\[+tool\.(?!poetry|uv|pdm|setuptools)/;

export function isLockFile(file: string): boolean {
  return Object.values(DEPENDENCY_FILES).some((pattern) => pattern.test(file));
}

/** Differs between two working trees if these files ask for other dependencies in them. */
export function digestLockFiles(top: string, files: string[]): string {
  const hash = createHash("sha1");
  for (const file of files.toSorted()) {
    const absolute = path.join(top, file);
    if (!statOf(absolute)?.isFile()) continue;
    const wanted = dependenciesIn(file, readFileSync(absolute, "latin1").replaceAll("\r\n", "\n"));
    if (wanted !== "") hash.update(`${file}\0${wanted}\0`);
  }
  return hash.digest("hex");
}

/** A new script, version or linter setting is no reason to install. */
function dependenciesIn(file: string, text: string): string {
  if (path.basename(file) === "package.json") {
    const manifest = parseOwnJson(text, z.record(z.string(), z.unknown())) ?? {};
    const fields = Object.entries(manifest).filter(([field]) => INSTALL_FIELDS.test(field));
    return fields.map((field) => JSON.stringify(field)).join();
  }
  if (path.basename(file) !== "pyproject.toml") return text;
  const tables = text.split(/^(?=\[)/m).filter((table) => !OTHER_TOOLS_TABLE.test(table));
  return tables.map((table) => table.replace(/^version *=.*$/m, "").trim()).join("\n");
}
