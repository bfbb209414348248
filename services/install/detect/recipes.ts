import type { ProjectFiles } from "./project.ts";
import { argumentsOf, chooseScripts } from "./scripts.ts";

const MAKE_RULE =
  /^([\w][\w ./%-]*?) *::?(?!=)([^=;#\n]*)(?:;(.*)|#.*)?\n((?:(?:\t.*|#.*|(?:if|else|endif).*|)\n)*)/gm;
// A recipe with a parameter that has no default cannot be run by its name alone.
const JUST_RECIPE =
  /^@?([\w-]+)(?: +(?:\*\$?[\w-]+|[+$]*[\w-]+=\S+))* *:(?!=)([^#\n]*)()(?:#.*)?\n((?:(?:[ \t].*|)\n)*)/gm;

/** The checks in a justfile and in a Makefile. */
export function detectRecipes(project: ProjectFiles) {
  const files = project.list();
  const justfile = files.find((name) => /^\.?justfile$/i.test(name));
  const makefile = ["GNUmakefile", "makefile", "Makefile"].find((name) => files.includes(name));
  return [
    ...(justfile ? [choose("just", project.read(justfile), JUST_RECIPE, project)] : []),
    ...(makefile ? [choose("make", project.read(makefile), MAKE_RULE, project)] : []),
  ];
}

function choose(program: string, file: string, rule: RegExp, { ci }: ProjectFiles) {
  const bodies = new Map<string, string>();
  const before = new Map<string, string[]>();
  for (const [, names = "", needs = "", inline = "", body = ""] of `${file}\n`
    .replace(/\\\n\s*/g, " ")
    .matchAll(rule)) {
    for (const name of names.split(" ")) {
      const lines = `${inline}\n${body}`.replace(/^\s*#.*|^\s*@/gm, "");
      bodies.set(name, `${bodies.get(name) ?? ""}${lines}`);
      before.set(name, [...(before.get(name) ?? []), ...(needs.match(/[\w./-]+/g) ?? [])]);
    }
  }
  // By make's custom, `check` runs the tests, and the first target builds.
  const [first = ""] = bodies.keys();
  const isPhony = new RegExp(`^\\.PHONY *:.*\\b${first.replace(/\W/g, ".")}\\b`, "m").test(file);
  const aliases = new Map<string, string>();
  if (!bodies.has("test") && bodies.has("check")) aliases.set("test", "check");
  if (program === "make" && !bodies.has("build") && !bodies.has("all")) {
    const isFile = !isPhony && !/^(help|default|install|clean|run|test|check|lint)/.test(first);
    if (isFile && bodies.get(first)?.includes("-o ")) aliases.set("build", first);
  }
  for (const [alias, name] of aliases) {
    bodies.set(alias, "");
    before.set(alias, [name]);
  }
  const aliasOf = (word: string) => [...aliases].find(([, name]) => name === word)?.[0] ?? word;
  const self = program === "make" ? /g?make|\$[({]MAKE[)}]/ : /just/;
  return {
    stack: program,
    ...chooseScripts(
      {
        bodies,
        linked: (name) => before.get(name) ?? [],
        calledIn: (text) =>
          argumentsOf(self, text)
            .flatMap((words) => (words.includes("-C") ? [] : words))
            .map(aliasOf),
        commandOf: (name) => `${program} ${aliases.get(name) ?? name}`,
        testsNeedBuild: program === "make",
      },
      ci,
    ),
  };
}
