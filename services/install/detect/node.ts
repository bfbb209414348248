import {
  dependencyNames,
  hasFile,
  nodePackageManager,
  readManifest,
} from "../../workspace/environment/project-files.ts";
import type { Detected } from "./detected.ts";

// A verify command must end by itself and change nothing.
const UNFIT =
  /no test specified|(?:^|\s)(?:--(?:watch(?:All)?|fix|write|apply(?:-unsafe)?))(?=\s|$|=true)/;
const ONLY_CHECKS = /(?:^|\s)(?:--check|--list-different|-[cl]|check|ci)(?=\s|$)|biome format/;

export function detectNode(projectPath: string): Detected | undefined {
  const manifest = readManifest(projectPath);
  if (!manifest) return undefined;
  const packageManager = nodePackageManager(projectPath);

  function firstScript(names: string[], fits = (_name: string, _text: string) => true) {
    const scripts = manifest?.scripts ?? {};
    const name = names.find((candidate) => {
      const text = scripts[candidate];
      return typeof text === "string" && text !== "" && !UNFIT.test(text) && fits(candidate, text);
    });
    if (name === undefined) return null;
    // Create React App's tests watch for changes unless CI is set.
    const prefix = String(scripts[name]).includes("react-scripts test") ? "CI=true " : "";
    // `bun test` is bun's own test runner, not the script.
    const direct = name === "test" && packageManager !== "bun";
    return `${prefix}${packageManager} ${direct ? "" : "run "}${name}`;
  }

  const typed =
    hasFile(projectPath, "tsconfig.json") || dependencyNames(manifest).includes("typescript");
  return {
    stack: typed ? "node-typescript" : "node-javascript",
    packageManager,
    monorepo:
      manifest.workspaces !== undefined ||
      hasFile(projectPath, "pnpm-workspace.yaml", "lerna.json"),
    commands: {
      test: firstScript(["test", "test:ci", "test:run", "test:unit"]),
      typecheck: firstScript(["typecheck", "type-check", "check-types", "check:types", "tsc"]),
      lint: firstScript(["lint", "lint:check", "check:lint"]),
      build: firstScript(["build"]),
      format: firstScript(
        [
          "format:check",
          "check:format",
          "fmt:check",
          "prettier:check",
          "format-check",
          "check-format",
          "format",
          "fmt",
        ],
        (name, text) => name.includes("check") || (ONLY_CHECKS.test(text) && !/\s-w\b/.test(text)),
      ),
    },
  };
}
