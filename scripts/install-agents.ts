// Installs the agents that `npm run test:agents` drives. They take 2 GB, so they are no dependency.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { readText, remove } from "../services/system/files.ts";
import { formatJson } from "../services/system/json-file.ts";

const dependencies = {
  "@anthropic-ai/claude-agent-sdk": "0.3.358",
  "@anthropic-ai/claude-code": "2.1.358",
  "@earendil-works/pi-coding-agent": "1.11.0",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.4",
  "opencode-ai": "1.19.5",
  // pi needs Node 22.
  node: "22.24.0",
};

/** These put their binary in place with an install script. No other package's script is run. */
const SCRIPTED = ["@anthropic-ai/claude-code", "opencode-ai", "node"];

const folder = path.resolve(import.meta.dirname, "../.cache/agents");
const stamp = path.join(folder, "installed.json");
const allowScripts = Object.fromEntries(SCRIPTED.map((name) => [name, true]));
const manifest = formatJson({ private: true, dependencies, allowScripts });

if (readText(stamp) !== manifest || !existsSync(path.join(folder, "node_modules"))) {
  console.log(`Installing the agents into ${folder}`);
  remove(stamp);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, "package.json"), manifest);
  const npm = execa({ cwd: folder, stdio: "inherit" });
  await npm`npm install --prefix ${folder} --ignore-scripts --no-audit --no-fund --loglevel=error`;
  await npm`npm rebuild --prefix ${folder} ${SCRIPTED}`;
  writeFileSync(stamp, manifest);
}
