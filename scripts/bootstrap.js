// Makes a bare clone ready, and so may import nothing that has to be installed. It prints only to
// stderr, which leaves stdout to the command that follows.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

const SOURCE_FOLDERS = [
  "artifacts",
  "cli",
  "machines",
  "providers",
  "schemas",
  "scripts",
  "services",
];

export const inRoot = (...names) => path.join(import.meta.dirname, "..", ...names);

export function installIfStale() {
  const stamp = inRoot("node_modules", ".rauf-installed");
  const wanted = createHash("sha256")
    .update(readFileSync(inRoot("package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  // When npm installs rauf from a git URL, this inherits its settings, such as --global.
  const settings = [
    "--global=false",
    "--location=project",
    "--dry-run=false",
    "--prefix",
    inRoot(),
  ];
  const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
  const what = ["--no-save", "--include=dev", "--include=optional", "--ignore-scripts"];
  step("Installing dependencies", "npm", ["install", ...what, ...settings, ...quiet]);
  writeFileSync(stamp, wanted);
}

export function buildIfStale() {
  const sources = SOURCE_FOLDERS.filter((folder) => existsSync(inRoot(folder))).flatMap(
    (folder) => [
      folder,
      ...readdirSync(inRoot(folder), { recursive: true }).map((file) => path.join(folder, file)),
    ],
  );
  const built = changedAt("dist/package.json");
  const inputs = [...sources, "package.json", "package-lock.json", "tsup.config.ts"];
  if (inputs.every((file) => changedAt(file) < built)) return;
  step("Building rauf", process.execPath, [
    inRoot("node_modules/tsup/dist/cli-default.js"),
    "--silent",
  ]);
}

export function step(title, command, args) {
  console.error(`${title}…`);
  const { status, error } = spawnSync(command, args, { cwd: inRoot(), stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`${title} failed${error ? `: ${error.message}` : "."}`);
  process.exit(1);
}

function changedAt(file) {
  return statSync(inRoot(file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
