// Writes the library's declarations to dist/types. They name zod, which rauf bundles and does not
// install, so zod's own declarations go with them.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { inRoot, step } from "./bootstrap.js";

const types = inRoot("dist", "types");
const zod = path.join(types, "zod");

rmSync(types, { recursive: true, force: true });
step("Writing the types", inRoot("node_modules/.bin/tsc"), [
  "--project",
  "scripts/tsconfig.types.json",
]);

for (const name of namesIn(types, /\.d\.ts$/)) {
  const file = path.join(types, name);
  const specifier = path.relative(path.dirname(file), path.join(zod, "index.cjs"));
  writeFileSync(file, readFileSync(file, "utf8").replaceAll('"zod"', `"${specifier}"`));
}
for (const name of namesIn(inRoot("node_modules/zod"), /^(index|v4\/.*)\.d\.cts$/)) {
  cpSync(inRoot("node_modules/zod", name), path.join(zod, name));
}

function namesIn(folder, pattern) {
  return readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
}
