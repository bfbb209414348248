const RULE = /^([^\s:=#][^:=#\n]*)::?(?!=)([^\n]*)((?:\n(?:[ \t].*|#.*|(?=\n)))*)/gm;
const VARIABLE = /^(?:export +)?(\w+) *[:?+]?= *(.*)$/gm;

/**
 * The rules that make runs for these arguments, with the file's variables filled in. A rule's text
 * is its prerequisites and its commands, one to a line.
 */
export function makeRules(makefile: string, args: string[]): { name: string; text: string }[] {
  const source = makefile.replaceAll("\\\n", " ");
  const variables = new Map([...source.matchAll(VARIABLE)].map(([, name, value]) => [name, value]));
  const expand = (text: string) =>
    text.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
  const rules = [...source.matchAll(RULE)].flatMap(([, targets = "", needs = "", recipe = ""]) =>
    wordsOf(targets).map((name) => ({
      name,
      needs: wordsOf(expand(needs.replace(/#.*/, ""))),
      recipe: expand(recipe),
    })),
  );
  const asked = args.filter((word) => rules.some(({ name }) => name === word));
  const first = rules.find(({ name }) => !name.startsWith("."))?.name ?? "";

  const reached = new Map((asked.length > 0 ? asked : [first]).map((name) => [name, ""]));
  for (const name of reached.keys()) {
    const own = rules.filter((rule) => rule.name === name);
    reached.set(name, own.flatMap(({ needs, recipe }) => [...needs, recipe]).join("\n"));
    for (const need of own.flatMap(({ needs }) => needs))
      reached.set(need, reached.get(need) ?? "");
  }
  return [...reached].filter(([, text]) => text !== "").map(([name, text]) => ({ name, text }));
}

function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
