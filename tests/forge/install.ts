// Installs what `npm run test:forge` needs. It takes 1 GB, so it is no dependency.
import { existsSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { installPinned } from "../../scripts/install-pinned.ts";

const FOLDER = path.resolve(import.meta.dirname, "../../.cache/forge");
export const PACKAGES = path.join(FOLDER, "npm");
export const program = (name: string) => path.join(FOLDER, "programs/bin", name);

const packages = {
  "@octokit/graphql-schema": "16.0.0",
  "@octokit/openapi": "24.0.0",
  ajv: "8.21.0",
  // Later versions of this name are another project's.
  emulate: "0.12.2",
};

const programs = { gitea: "1.25", actionlint: "1.7" };

export async function install() {
  await installPinned(PACKAGES, packages, []);
  if (Object.keys(programs).every((name) => existsSync(program(name)))) return;
  const wanted = Object.entries(programs).map(([name, version]) => `${name}=${version}`);
  const where = [
    "--prefix",
    path.join(FOLDER, "programs"),
    "--override-channels",
    "--channel",
    "conda-forge",
  ];
  await execa("micromamba", ["create", "--yes", "--quiet", ...where, ...wanted]).catch((cause) => {
    throw new Error(
      "These tests install Gitea and actionlint with micromamba, which must be on PATH.",
      { cause },
    );
  });
}
