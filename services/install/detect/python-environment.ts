import type { Detected } from "./detected.ts";
import type { ProjectFiles } from "./project.ts";

const MANAGERS = { "poetry.lock": "poetry run python", "Pipfile.lock": "pipenv run python" };

/** Says how to run a tool in the project's environment, and notes each that it would not have. */
export function pythonEnvironment(project: ProjectFiles, settings: string) {
  const pythonFor = project.has("uv.lock") ? uv(project) : otherEnvironment(project, settings);
  const leftOut: NonNullable<Detected["leftOut"]> = [];

  function firstInstalled(...commands: (string | false)[]): string | null {
    const wanted = commands.filter((command) => command !== false);
    for (const command of wanted) {
      const python = pythonFor(toolOf(command));
      if (!python) continue;
      const because = `${toolOf(command)} does that job`;
      const others = wanted.filter((other) => other !== command);
      leftOut.push(...others.map((other) => ({ command: toolOf(other), because })));
      return `${python} -m ${command}`;
    }
    const because = project.has("uv.lock")
      ? "uv run would not install it"
      : "it is not in the project's environment";
    leftOut.push(...wanted.map((command) => ({ command: toolOf(command), because })));
    return null;
  }
  return { firstInstalled, leftOut };
}

function toolOf(command: string): string {
  return command.replace(/ .*/, "");
}

function otherEnvironment(project: ProjectFiles, settings: string) {
  const manager = Object.entries(MANAGERS).find(([file]) => project.has(file))?.[1];
  const venv = manager
    ? undefined
    : [".venv", "venv"].find((name) => project.has(`${name}/bin/python`));
  // A table such as `[tool.black]` configures a tool, and does not install it.
  const declarations = settings.replace(/^\[.*|^\s*profile *=.*/gm, "");
  const features = [...listsOf(project.read("pyproject.toml"))].flatMap(([key, list]) =>
    /^project\.optional-dependencies\.(?!dev|test|lint|typ)/.test(key) ? list : [],
  );
  return (tool: string) => {
    // An extra that is not for developers is a feature, which may not be installed.
    const isFeature = features.some((list) => list.includes(tool)) && !project.ci.includes(tool);
    const isThere = venv
      ? project.has(`${venv}/bin/${tool}`)
      : !isFeature && new RegExp(`\\b${tool}\\b`).test(declarations);
    const python = manager ?? (venv ? `${venv}/bin/python` : "python3");
    return isThere || /pytest|unittest/.test(tool) ? python : undefined;
  };
}

/** `uv run` installs the dependencies and the default groups. An extra or a group takes a flag. */
function uv(project: ProjectFiles) {
  const lists = listsOf(project.read("pyproject.toml"));
  const defaults = lists.get("tool.uv.default-groups") ?? '"dev"';
  const groups = new Set(defaults.match(/[\w-]+/g));
  for (const group of groups) {
    const list = lists.get(`dependency-groups.${group}`) ?? "";
    for (const [, name = ""] of list.matchAll(/include-group\W+([\w-]+)/g)) groups.add(name);
  }
  const flagsFor = (tool: string) =>
    [...lists].flatMap(([key, list]) => {
      if (!new RegExp(`["']${tool}${tool === "pytest" ? "" : "(?![\\w-])"}`).test(list)) return [];
      const [, table, name = ""] = /^(.*)\.([^.]+)$/.exec(key) ?? [];
      if (table === "project.optional-dependencies") return ` --extra ${name}`;
      if (table !== "dependency-groups")
        return /^(project\.|tool\.uv\.dev-)dependencies$/.test(key) ? "" : [];
      return groups.has(name) || groups.has("all") ? "" : ` --group ${name}`;
    });
  const [ofTests = " --with pytest"] = flagsFor("pytest").toSorted((a, b) => a.length - b.length);

  return (tool: string) => {
    if (tool === "unittest") return "uv run python";
    if (tool === "pytest") return `uv run${ofTests} python`;
    const flags = flagsFor(tool);
    const flag = ["", ofTests].find((usual) => flags.includes(usual));
    const chosen =
      flag ?? flags.find((own) => project.ci.includes(own) || project.ci.includes(tool));
    return chosen === undefined ? undefined : `uv run${chosen} python`;
  };
}

/** The text of each value in a TOML file, by its dotted name. */
function listsOf(toml: string): Map<string, string> {
  const values = new Map<string, string>();
  let [table, key] = ["", ""];
  for (const line of toml.replace(/#.*/g, "").split("\n")) {
    table = /^\[+([\w.-]+)\]/.exec(line)?.[1] ?? table;
    const [assignment = "", name] = /^\s*"?([\w-]+)"? *=(?!=)/.exec(line) ?? [];
    if (name || line.startsWith("[")) key = `${table}.${name ?? ""}`;
    values.set(key, (values.get(key) ?? "") + line.slice(assignment.length));
  }
  return values;
}
