import { shellWord } from "../../../schemas/text.ts";
import {
  dependencyNames,
  nodePackageManager,
  readManifest,
} from "../../workspace/environment/project-files.ts";
import type { Detected } from "./detected.ts";
import type { ProjectFiles } from "./project.ts";
import { argumentsOf, chooseScripts, type Scripts } from "./scripts.ts";

export function detectNode(project: ProjectFiles): Detected | undefined {
  const manifest = readManifest(project.path);
  if (!manifest) return undefined;
  const packageManager = nodePackageManager(project.path);
  const bodies = new Map(
    Object.entries(manifest.scripts ?? {}).flatMap(([name, body]) =>
      typeof body === "string" && body ? [[name, body] as const] : [],
    ),
  );
  const isModernYarn =
    /^yarn@[^1]/.test(manifest.packageManager ?? "") || project.has(".yarnrc.yml");
  const scripts: Scripts = {
    bodies,
    linked: (name) => (isModernYarn ? [] : [`pre${name}`, `post${name}`]),
    calledIn: (text) => calledIn(text, [...bodies.keys()]),
    commandOf(name) {
      // Create React App's tests watch for changes unless CI is set.
      const prefix = bodies.get(name)?.includes("react-scripts test") ? "CI=true " : "";
      // `bun test` is bun's own test runner, not the script.
      const direct = name === "test" && packageManager !== "bun";
      return `${prefix}${packageManager} ${direct ? "" : "run "}${shellWord(name)}`;
    },
  };
  const typed = project.has("tsconfig.json") || dependencyNames(manifest).includes("typescript");
  return {
    stack: typed ? "node-typescript" : "node-javascript",
    packageManager,
    monorepo: manifest.workspaces !== undefined || project.has("pnpm-workspace.yaml", "lerna.json"),
    ...chooseScripts(scripts, project.ci),
  };
}

function calledIn(text: string, names: string[]): string[] {
  const single = argumentsOf(/npm|pnpm|yarn|bun|nr|node --run/, text)
    // These flags turn to the scripts of other packages.
    .filter(
      (words) =>
        !words.some((word) => /^(-[rCFw]|--(recursive|filter|workspace|prefix))/.test(word)),
    )
    .flatMap((words) => words.find((word) => !/^(-|run(-script)?$)/.test(word)) ?? []);
  const several = argumentsOf(/run-[sp]|npm-run-all2?|concurrently/, text).flat();
  return [...single, ...several].flatMap((word) => {
    // `npm:lint` is concurrently's way to name a script, `test:*` a pattern, and `/^test:/` pnpm's.
    const [start = "", ...rest] = word.replace(/^(p?npm|yarn):|^\/\^/, "").split(/\.?\*|\/$/);
    return names.filter((name) => (rest.length > 0 ? name.startsWith(start) : name === start));
  });
}
