import path from "node:path";
import { listDirectory, readText } from "../../system/files.ts";
import { hasFile } from "../../workspace/environment/project-files.ts";
import type { Detected } from "./detected.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];
const INTERPRETERS = {
  "uv.lock": "uv run python",
  "poetry.lock": "poetry run python",
  "Pipfile.lock": "pipenv run python",
  ".venv/bin/python": ".venv/bin/python",
  "venv/bin/python": "venv/bin/python",
};

export function detectPython(projectPath: string): Detected | undefined {
  if (!hasFile(projectPath, ...MANIFESTS)) return undefined;
  const settings = [...MANIFESTS, "requirements-dev.txt", "tox.ini"]
    .map((name) => readText(path.join(projectPath, name)))
    .join("\n");
  const uses = (tool: string, ...ownFiles: string[]) =>
    new RegExp(`^[^#\\n]*\\b${tool}\\b`, "m").test(settings) || hasFile(projectPath, ...ownFiles);
  const python =
    Object.entries(INTERPRETERS).find(([file]) => hasFile(projectPath, file))?.[1] ?? "python3";
  const run = (module: string | false) => (module ? `${python} -m ${module}` : null);
  const ruff = uses("ruff", "ruff.toml", ".ruff.toml");
  return {
    stack: "python",
    commands: {
      test: run(uses("pytest", "pytest.ini", "conftest.py") ? "pytest" : testRunner(projectPath)),
      typecheck: run(uses("mypy", "mypy.ini") ? "mypy ." : uses("pyright") && "pyright"),
      lint: run(ruff ? "ruff check --no-fix ." : uses("flake8", ".flake8") && "flake8"),
      format: run(
        uses("black") ? "black --check ." : uses("ruff.format") && "ruff format --check .",
      ),
    },
  };
}

/** unittest passes when it finds no test, so it is chosen only for tests that are written for it. */
function testRunner(projectPath: string): string | false {
  for (const folder of ["tests", "test", "."]) {
    const directory = path.join(projectPath, folder);
    const tests = listDirectory(directory).filter((name) => /^test.*\.py$|_test\.py$/.test(name));
    if (tests.length === 0) continue;
    const forUnittest = (name: string) =>
      name.startsWith("test") && readText(path.join(directory, name))?.includes("TestCase");
    return tests.every(forUnittest) ? `unittest discover -s ${folder}` : "pytest";
  }
  return hasFile(projectPath, "tests", "test") && "pytest";
}
