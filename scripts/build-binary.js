// Compiles `rauf-bin`, which needs neither Node nor Bun, for this machine.
import { existsSync } from "node:fs";
import { buildIfStale, inRoot, installIfStale, step } from "./bootstrap.js";

const BUN_VERSION = "1.4.4";

// The baseline build also runs on processors without AVX2, and so does what it compiles.
const cpu = process.arch === "arm64" ? "aarch64" : `${process.arch}-baseline`;
const bunPackage = `@oven/bun-${process.platform}-${cpu}`;
const folder = inRoot(".cache", `bun-${BUN_VERSION}`);
const bun = `${folder}/node_modules/${bunPackage}/bin/bun`;

installIfStale();
buildIfStale();
if (!existsSync(bun)) {
  const flags = ["--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  step("Installing Bun", "npm", [
    "install",
    "--prefix",
    folder,
    ...flags,
    `${bunPackage}@${BUN_VERSION}`,
  ]);
}
step("Compiling rauf-bin", bun, [
  "build",
  "dist/rauf.js",
  "--compile",
  "--bytecode",
  // rauf runs inside other people's projects, whose .env and bunfig.toml are not meant for it.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  // Without this, the binary finds no optional package, such as those of Temporal.
  "--compile-autoload-package-json",
  "--outfile=rauf-bin",
]);
