// `npm start` runs the demo, and `npm start -- ARGS` runs rauf in the folder where it was typed.
import { createRequire } from "node:module";
import path from "node:path";
import { buildIfStale, inRoot, installIfStale } from "./bootstrap.js";

installIfStale();
buildIfStale();
process.chdir(process.env.INIT_CWD ?? ".");
forgetNpm(process.env);

const args = process.argv.slice(2);
if (args.length === 0) {
  args.push("demo");
  const hint = "\nIn this clone, type `npm start --` where it says `rauf`, or run `npm link` once.";
  process.on("exit", () => console.error(hint));
}
process.argv = [process.execPath, inRoot("dist", "rauf.js"), ...args];
createRequire(import.meta.url)(process.argv[1]);

/** Otherwise a project's verify command would find this clone's tools and npm settings. */
function forgetNpm(env) {
  const folders = (env.PATH ?? "").split(path.delimiter);
  // npm puts its own folders first, and this one last of them.
  const added = folders.findIndex((folder) => folder.endsWith("node-gyp-bin")) + 1;
  env.PATH = folders.slice(added).join(path.delimiter);
  const ofThisClone = /^(INIT_CWD|npm_(package_|lifecycle_|config_(local_prefix|omit_lockfile)))/;
  for (const name of Object.keys(env)) if (ofThisClone.test(name)) delete env[name];
}
