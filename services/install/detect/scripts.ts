import { COMMAND_NAMES, type CommandName, type Commands } from "./detected.ts";

/** A project's named commands: package scripts, Deno tasks, make targets or just recipes. */
export interface Scripts {
  bodies: Map<string, string>;
  /** The scripts that run before or after this one without being called. */
  linked: (name: string) => string[];
  /** The scripts that a shell text calls. */
  calledIn: (text: string) => string[];
  commandOf: (name: string) => string;
  /** Whether the tests are taken to use what the build has made. */
  testsNeedBuild?: boolean;
}

/** The usual names, best first. */
const NAMES: Record<CommandName, string> = {
  test: "test tests test:ci test:run test:unit unit:test unittest",
  typecheck:
    "typecheck type:check check:types test:types test:typescript types:check lint:types tsc mypy",
  lint: "lint lint:check check:lint test:lint clippy vet",
  build: "build all",
  format:
    "format:check check:format fmt:check check:fmt prettier:check test:format fmtcheck format fmt",
};

export const TOOLS: Record<CommandName, RegExp> = {
  test: /\b(vitest|jest|mocha|ava|pytest|ctest|rspec|(go|cargo|deno|bun) test)\b|node --test/,
  typecheck: /\b(tsc|tsgo|svelte-check|mypy|pyright|deno check)\b/,
  lint: /\b(eslint|oxlint|xo|biome (lint|check|ci)|ruff check|flake8|clippy|go vet|golangci-lint|deno lint)\b/,
  build: /\b(go|cargo) build\b/,
  format: /\b(prettier|oxfmt|dprint|biome format|black|ruff format|gofmt|(cargo|deno) fmt)\b/,
};

// A verify command must end by itself and change nothing.
const UNFIT: [RegExp, string][] = [
  [/no test specified/, "it is npm's placeholder"],
  [/(?:^|\s)--watch(?:All)?(?=\s|$|=true)|\b(nodemon|(vitest|cargo) watch)\b/, "it never ends"],
  [/(?:^|\s)--(?:fix|write|apply(?:-unsafe)?)(?=\s|$|=true)/, "it rewrites files"],
  [/\b(prettier|gofmt|goimports|gofumpt)\b.* -w\b|\bgo fmt\b/, "it rewrites files"],
  [/\b(cargo fmt|deno fmt|ruff format|black) (?!.*--(check|diff))/, "it rewrites files"],
];
const ONLY_CHECKS = /(?:^|\s)(?:--check|--list-different|-[cl]|check|ci)(?=\s|$)|biome format/;

type Chosen = Map<CommandName, string>;

/** Chooses a script for each command, so that none runs twice. */
export function chooseScripts(scripts: Scripts, ci: string) {
  const calledByCi = scripts.calledIn(ci);
  const inCi = reach(scripts, calledByCi);
  const reasons = new Map<string, string>();
  const chosen: Chosen = new Map();
  for (const role of COMMAND_NAMES) {
    const candidates = candidatesFor(role, scripts, inCi);
    const name = candidates.find((each) => !unfitness(role, each, scripts)) ?? candidates[0];
    if (name === undefined) continue;
    const flaw = unfitness(role, name, scripts);
    if (flaw) reasons.set(name, flaw);
    else chosen.set(role, name);
  }

  const covered = reach(scripts, [...chosen.values()]);
  for (const name of inCi) {
    const role = roleOf(name, scripts.bodies.get(name) ?? "");
    if (!role || covered.has(name) || unfitness(role, name, scripts)) continue;
    reasons.set(name, "verify takes one script of each kind");
  }

  const ofCi = [...chosen].flatMap(([role, name]) => (inCi.has(name) ? role : []));
  const once = withoutRepeats(chosen, scripts, reasons);
  return {
    commands: commandsOf(once, scripts, calledByCi),
    leftOut: [...reasons].map(([name, because]) => ({ command: scripts.commandOf(name), because })),
    text: [...once.values()].map((name) => bodyOfAll(scripts, name)).join("\n"),
    ofCi,
  };
}

function candidatesFor(role: CommandName, { bodies }: Scripts, inCi: Set<string>): string[] {
  const usual = NAMES[role]
    .split(" ")
    .flatMap((name) => [...bodies.keys()].filter((own) => own.replace(/[-_]/g, ":") === name));
  // Under any other name, a check counts if CI runs it and its tool tells what it is for.
  const others = [...inCi].filter(
    (name) => role !== "build" && roleOf(name, bodies.get(name) ?? "") === role,
  );
  return [...usual.filter((name) => inCi.has(name)), ...usual, ...others];
}

/** Drops each script that another one runs, and adds that to `reasons`. */
function withoutRepeats(chosen: Chosen, scripts: Scripts, reasons: Map<string, string>): Chosen {
  const kept = new Map(chosen);
  for (const [role, name] of [...chosen].toReversed()) {
    const [outerRole, outer] =
      [...kept].find(([own, other]) => own !== role && runs(scripts, other, name)) ?? [];
    if (!outerRole || !outer) continue;
    // The script that runs the tests is the test command, whatever its name.
    if (role === "test") kept.set(role, outer);
    kept.delete(role === "test" ? outerRole : role);
    if (outer !== name) reasons.set(name, `${scripts.commandOf(outer)} runs it`);
  }
  return kept;
}

function commandsOf(chosen: Chosen, scripts: Scripts, calledByCi: string[]): Commands {
  const commands: Commands = Object.fromEntries(
    [...chosen].map(([role, name]) => [role, scripts.commandOf(name)]),
  );
  const turn = (role: CommandName) => calledByCi.indexOf(chosen.get(role) ?? "");
  const buildsFirst =
    scripts.testsNeedBuild || (turn("build") >= 0 && turn("build") < turn("test"));
  if (!buildsFirst || !commands.test || !commands.build) return commands;
  // Tests that ran first would see the build of the item before.
  return { ...commands, test: `${commands.build} && ${commands.test}`, build: null };
}

function roleOf(name: string, body: string): CommandName | undefined {
  if (/build|compile|release|publish|^(pre|post)|e2e|bench|docs/.test(name)) return undefined;
  if (name === "types") return "typecheck";
  return COMMAND_NAMES.find((role) => TOOLS[role].test(body));
}

function unfitness(role: CommandName, name: string, scripts: Scripts): string | undefined {
  const text = bodyOfAll(scripts, name);
  const onlyChecks = role !== "format" || name.includes("check") || ONLY_CHECKS.test(text);
  // A build may well format the files that it makes.
  const ofSources = text.replace(/--write [^&\n]*\b(dist|build|out|generated)\b/g, "");
  return (
    UNFIT.find(([rule]) => rule.test(ofSources))?.[1] ??
    (onlyChecks ? undefined : "it rewrites files")
  );
}

/** Whether one script calls another, or has all of its commands. */
function runs(scripts: Scripts, outer: string, inner: string): boolean {
  if (reach(scripts, [outer]).has(inner)) return true;
  const steps = (name: string) =>
    bodyOfAll(scripts, name)
      .split(/&&|\n/)
      .flatMap((step) => step.trim() || []);
  const [ofOuter, ofInner] = [steps(outer), steps(inner)];
  return ofInner.length > 0 && ofInner.every((step) => ofOuter.includes(step));
}

function bodyOfAll(scripts: Scripts, name: string): string {
  return [...reach(scripts, [name])].map((each) => scripts.bodies.get(each)).join("\n");
}

/** These scripts, and all that they run. */
function reach({ bodies, linked, calledIn }: Scripts, names: string[]): Set<string> {
  const reached = new Set(names.filter((name) => bodies.has(name)));
  for (const name of reached) {
    for (const next of [...linked(name), ...calledIn(bodies.get(name) ?? "")]) {
      if (bodies.has(next)) reached.add(next);
    }
  }
  return reached;
}

/** The words after each use of a program in a shell text, up to the end of that command. */
export function argumentsOf(program: RegExp, text: string): string[][] {
  const uses = new RegExp(String.raw`(?<![\w./-])(?:${program.source})(?![\w.-])([^\n;&]*)`, "g");
  return [...text.matchAll(uses)].map((use) => use.at(-1)?.match(/[^\s"'\\]+/g) ?? []);
}
