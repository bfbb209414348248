import type { Detected } from "./detected.ts";
import type { ProjectFiles } from "./project.ts";
import { pythonEnvironment } from "./python-environment.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];

export function detectPython(project: ProjectFiles): Detected | undefined {
  if (!project.has(...MANIFESTS)) return undefined;
  const requirements = [
    ...project.list().filter((name) => /requirements.*\.(txt|in)$/.test(name)),
    ...project.list("requirements").map((name) => `requirements/${name}`),
  ];
  const settings = project
    .read(...MANIFESTS, ...requirements, "tox.ini", "mypy.ini", ".flake8")
    .replace(/#.*/g, "");
  const uses = (tool: string, ...ownFiles: string[]) =>
    new RegExp(`\\b${tool}(?![\\w-])`).test(settings) || project.has(...ownFiles);
  const ruff = uses("ruff", "ruff.toml", ".ruff.toml");
  const ruffFormats =
    uses("ruff.format") || /ruff.format/.test(project.ci + project.read(".pre-commit-config.yaml"));
  const venv = /exclude/.test(settings) ? "" : " --extend-exclude .venv,venv";

  const { firstInstalled, leftOut } = pythonEnvironment(project, settings);
  return {
    stack: "python",
    commands: {
      test: firstInstalled(
        uses("pytest[\\w-]*", "pytest.ini", "conftest.py") ? "pytest" : testRunner(project),
      ),
      typecheck: firstInstalled(
        uses("mypy") && `mypy${mypyTarget(project, settings)}`,
        uses("pyright") && "pyright",
      ),
      lint: firstInstalled(ruff && "ruff check --no-fix .", uses("flake8") && `flake8${venv}`),
      format: firstInstalled(
        ruff && ruffFormats && "ruff format --check .",
        uses("black") && "black --check .",
      ),
    },
    leftOut,
  };
}

/** unittest passes when it finds no test, so it is chosen only for tests that are written for it. */
function testRunner(project: ProjectFiles): string | false {
  for (const folder of ["tests", "test", "."]) {
    const tests = project.list(folder).filter((name) => /^test.*\.py$|_test\.py$/.test(name));
    if (tests.length === 0) continue;
    const forUnittest = (name: string) =>
      name.startsWith("test") && project.read(`${folder}/${name}`).includes("TestCase");
    return tests.every(forUnittest) ? `unittest discover -s ${folder}` : "pytest";
  }
  return project.has("tests", "test") && "pytest";
}

/** Scripts, examples and tests are seldom typed, so mypy gets the package where there is one. */
function mypyTarget(project: ProjectFiles, settings: string): string {
  if (/^\[(tool\.)?mypy\]\n(?:(?!\[).*\n)*?(files|packages) *=/m.test(settings)) return "";
  const name = /^\s*name *= *["']?([\w-]+)/m.exec(settings)?.[1]?.replaceAll("-", "_");
  return ` ${["src", name].find((folder) => folder && project.has(folder)) ?? "."}`;
}
