import type { Profile } from "../../../schemas/marker.ts";
import { groupBy } from "../../system/group-by.ts";
import { detectDeno } from "./deno.ts";
import { COMMAND_NAMES, type CommandName, type Commands, type Detected } from "./detected.ts";
import { detectNode } from "./node.ts";
import { openProject, type ProjectFiles } from "./project.ts";
import { detectPython } from "./python.ts";
import { detectRecipes } from "./recipes.ts";
import { TOOLS } from "./scripts.ts";
import * as toolchains from "./toolchains.ts";

const LANGUAGES = [
  detectNode,
  detectDeno,
  detectPython,
  toolchains.detectGo,
  toolchains.detectRust,
  toolchains.detectGradle,
  toolchains.detectMaven,
  toolchains.detectDotnet,
  toolchains.detectRuby,
];

/** Checkers that a CI job fetches for itself. */
const OUTSIDE_TOOLS =
  /\b(golangci-lint|staticcheck|clang-format|clang-tidy|cppcheck|shellcheck|codespell|pre-commit)\b/g;

export function detectProfile(projectPath: string): Profile {
  return detectChecks(projectPath).profile;
}

/** Reads the project's files, and runs nothing. `notes` say what verify leaves out, and why. */
export function detectChecks(projectPath: string): { profile: Profile; notes: string[] } {
  const project = openProject(projectPath);
  const languages = LANGUAGES.flatMap((detect) => detect(project) ?? []);
  const found = withBuildTool(languages, project);
  // A package.json that only holds tooling must not hide the Go or Python project beside it.
  const main = [...languages, ...found].find(hasTest) ?? languages[0] ?? found[0];
  const commands = Object.fromEntries(
    COMMAND_NAMES.map((name) => {
      const parts = found.flatMap((stack) => stack.commands[name] ?? []);
      return [name, parts.join(" && ") || null];
    }),
  );
  const profile = {
    stack: main?.stack ?? "unknown",
    packageManager: languages[0]?.packageManager ?? null,
    monorepo: languages.some(({ monorepo }) => monorepo),
    commands,
    verify: composeVerify(commands),
  };
  return { profile, notes: notesOn(found, profile.verify, project.ci) };
}

export function composeVerify(commands: Commands = {}): string {
  const parts = COMMAND_NAMES.flatMap((name) => commands[name] || []);
  // Unbracketed, the `;` or `||` of one command would hide the failure of those before it.
  const contained = (part: string) => (/[;\n]|\|\||\bcd\s/.test(part) ? `( ${part} )` : part);
  return (parts.length > 1 ? parts.map(contained) : parts).join(" && ");
}

/** make, just and CMake mostly wrap a language's tools, and lead only where they add something. */
function withBuildTool(languages: Detected[], project: ProjectFiles): Detected[] {
  const cmake = toolchains.detectCmake(project);
  const tools = [...(cmake ? [cmake] : []), ...detectRecipes(project)];
  const tool =
    tools.find(({ ofCi }) => ofCi?.includes("test")) ??
    (languages.some(hasTest) ? undefined : tools.find(hasTest)) ??
    (languages.length > 0
      ? undefined
      : tools.find(({ commands }) => commands.build ?? commands.lint));
  if (!tool) return languages;
  // A target that CI does not run is often out of date, so the language's own command is safer.
  const isOfTool = (name: CommandName) =>
    tool.commands[name]
      ? tool.ofCi?.includes(name) || !languages.some(({ commands }) => commands[name])
      : TOOLS[name].test(tool.text ?? "");
  const only = (stack: Detected, names: CommandName[]) => ({
    ...stack,
    commands: Object.fromEntries(names.map((name) => [name, stack.commands[name]])),
  });
  const others = COMMAND_NAMES.filter((name) => !isOfTool(name));
  return [
    only(tool, COMMAND_NAMES.filter(isOfTool)),
    ...languages.map((language) => only(language, others)),
  ];
}

/** One sentence for each reason. */
function notesOn(found: Detected[], verify: string, ci: string): string[] {
  const named = found.flatMap(({ leftOut = [] }) => leftOut);
  const covered = [
    verify,
    ...found.map(({ text }) => text),
    ...named.map(({ command }) => command),
  ];
  const ofCi = [...new Set(ci.match(OUTSIDE_TOOLS))]
    .filter((command) => !covered.some((text) => text?.includes(command)))
    .map((command) => ({ command, because: "CI has it, but it may not be installed here" }));
  return [...groupBy([...named, ...ofCi], ({ because }) => because)].map(([because, group]) => {
    const commands = [...new Set(group.map(({ command }) => `"${command}"`))].join(", ");
    return `The verify command leaves out ${commands}: ${because}.`;
  });
}

function hasTest({ commands }: Detected): boolean {
  return Boolean(commands.test);
}
