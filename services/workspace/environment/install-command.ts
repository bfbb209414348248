import { realpathSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { shellWord } from "../../../schemas/text.ts";
import { ifPresent, isInside, listDirectory, readText } from "../../system/files.ts";
import { type Installation, pythonPackagesIn, venvIn } from "./installations.ts";
import { dependencyNames, hasFile, nodePackageManager, readManifest } from "./project-files.ts";

/** The extras of a Python project that verify is likely to need. */
const FOR_CHECKS = /^(?:dev|develop|tests?|testing|lint|typing)\b|\b(?:pytest|mypy|ruff|pyright)\b/;

/**
 * Installs a folder's dependencies without writing a lock file, and without hard links, through
 * which an edit would reach the user's own packages. `original` is that folder in the checkout.
 * There is none for Go and Cargo, which fetch as they build.
 */
export function dependencyCommand(
  language: Installation["language"],
  folder: string,
  original: string,
): string | undefined {
  return language === "node" ? nodeInstall(folder) : pythonInstall(folder, original);
}

function isModernYarn(folder: string): boolean {
  return (
    /^yarn@(?!1\.)/.test(readManifest(folder)?.packageManager ?? "") ||
    /^__metadata:/m.test(readText(path.join(folder, "yarn.lock")) ?? "")
  );
}

export function extraFlags(folder: string, flag: string): string[] {
  const tables = (readText(path.join(folder, "pyproject.toml")) ?? "").split(/^(?=\[)/m);
  const extras = tables.find((table) => table.startsWith("[project.optional-dependencies]")) ?? "";
  return extras.split(/^(?=[\w.-]+ *= *\[)/m).flatMap((extra) => {
    const name = /^[\w.-]+/.exec(extra)?.[0];
    return name && FOR_CHECKS.test(extra) ? [flag + name] : [];
  });
}

function nodeInstall(folder: string): string | undefined {
  const manifest = readManifest(folder);
  if (!manifest) return undefined;
  const hasPackages = manifest.workspaces !== undefined || hasFile(folder, "pnpm-workspace.yaml");
  if (!hasPackages && dependencyNames(manifest).length === 0) return undefined;
  switch (nodePackageManager(folder)) {
    case "pnpm":
      return [
        `pnpm install ${hasFile(folder, "pnpm-lock.yaml") ? "--frozen-lockfile" : "--no-lockfile"}`,
        "--config.package-import-method=clone-or-copy --config.confirm-modules-purge=false",
      ].join(" ");
    case "yarn":
      if (!isModernYarn(folder)) return "yarn install --pure-lockfile";
      return `yarn install ${hasFile(folder, "yarn.lock") ? "--immutable" : "--no-immutable"}`;
    case "bun":
      return "bun install --no-save --backend=copyfile";
    default:
      // Unlike `npm ci`, this keeps the packages that are there already.
      return "npm install --no-save --no-audit --no-fund";
  }
}

function pythonInstall(folder: string, original: string): string | undefined {
  // These tools would install into an active environment, which is the user's own.
  const inProject = "env -u VIRTUAL_ENV -u CONDA_PREFIX -u UV_PROJECT_ENVIRONMENT";
  if (hasFile(folder, "uv.lock")) {
    const sync = `${inProject} uv sync --frozen --inexact --link-mode=copy`;
    return [sync, ...extraFlags(folder, "--extra=")].join(" ");
  }
  if (hasFile(folder, "poetry.lock")) {
    const install = `${inProject} POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction`;
    return [install, ...extraFlags(folder, "--extras=")].join(" ");
  }
  if (hasFile(folder, "Pipfile.lock")) {
    return `${inProject} PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev`;
  }
  return pipInstall(folder, original);
}

/** Only into a virtual environment in the project: any other is shared with the user. */
export function pipInstall(folder: string, original: string): string | undefined {
  const venv = venvIn(original);
  if (venv === undefined) return undefined;
  const isEditable = pythonPackagesIn(original)
    .filter((file) => file.endsWith(".dist-info"))
    .some((info) =>
      readText(path.join(info, "direct_url.json"))?.includes(`${pathToFileURL(original).href}"`),
    );
  const extras = extraFlags(folder, "").join(",");
  const wanted = [
    ...listDirectory(folder)
      .filter((name) =>
        /^(?:(?:dev|test)[-_])?requirements(?:[-_](?:dev|tests?))?\.txt$/.test(name),
      )
      .map((name) => `-r ${name}`),
    ...(isEditable ? [`-e ${shellWord(extras ? `.[${extras}]` : ".")}`] : []),
  ].join(" ");
  if (wanted === "") return undefined;
  const isByUv = /^uv *=/m.test(readText(path.join(original, venv, "pyvenv.cfg")) ?? "");
  const python = `${venv}/bin/python`;
  const install = isByUv
    ? `uv pip install --link-mode=copy --python ${python} ${wanted}`
    : `${python} -m pip install ${wanted}`;
  if (venvIn(folder)) return install;
  const create = `-m venv ${isByUv ? "--without-pip " : ""}${venv}`;
  // The environment's own `python` is a link to the interpreter that made it.
  const base = ifPresent(() => realpathSync(path.join(original, python)));
  return `${base && !isInside(original, base) ? shellWord(base) : "python3"} ${create} && ${install}`;
}
