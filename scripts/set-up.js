import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import path from "node:path";
import { buildIfStale, inRoot, installIfStale } from "./bootstrap.js";

installIfStale();
if (process.argv.includes("--build")) {
  buildIfStale();
  await import("./emit-types.js");
}
undoLinkToTemporaryClone();

/**
 * For `npm install --global GIT_URL`, npm prepares a temporary clone with a second `npm install`,
 * which inherits --global and so links the clone in as the package. The first would then unpack
 * through that link, into a folder that it deletes. This puts back the empty folder that it made.
 */
function undoLinkToTemporaryClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isSecond } = process.env;
  if (!prefix || isSecond || !/_cacache\/tmp\/git-clone/.test(inRoot())) return;
  const installed = path.join(prefix, "lib", "node_modules", "rauf");
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(inRoot())) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
