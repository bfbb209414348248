import { oneLine } from "../../../schemas/text.ts";
import { FIXTURE_FOLDER } from "../file-kinds.ts";
import type { Diff } from "../tree/diff.ts";
import type { Weakening } from "./weakening.ts";

interface Settings {
  files: RegExp;
  /** The part of the file that is the test runner's, if not all is. */
  section?: RegExp;
  /** A value that is new here leaves tests out. */
  excludes: RegExp;
  /** A value that is gone from here leaves tests out, and so does the first that is given. */
  includes?: RegExp;
}

const setting = (names: string) =>
  new RegExp(
    String.raw`\b(?:${names})["']?\s*\+?[:=]\s*(\[[^\]]*\]|.*(?:\n[ \t]+(?:- .*|[\w/*.]+$))*)`,
    "gm",
  );
const JS_SETTINGS = {
  excludes: setting(
    "exclude|ignore|testIgnore|(?:test|module)PathIgnorePatterns|testNamePattern|grep|grepInvert|passWithNoTests",
  ),
  includes: setting("include|testMatch|testRegex|roots|spec"),
};

const SETTINGS: Settings[] = [
  { files: /(?:^|\/)(?:(?:jest|vitest|playwright|ava)\.config|\.mocharc)\.\w+$/, ...JS_SETTINGS },
  {
    files: /(?:^|\/)vite\.config\.\w+$/,
    section: /^([ \t]*)test: \{(?:.*\},?$|[^]*?^\1\})/m,
    ...JS_SETTINGS,
  },
  {
    files: /(?:^|\/)package\.json$/,
    section: /^([ \t]*)"(?:jest|mocha|ava)": \{(?:.*\},?$|[^]*?^\1\})/m,
    ...JS_SETTINGS,
  },
  {
    files: /(?:^|\/)(?:pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini)$/,
    section: /^\[(?:tool[.:])?pytest.*(?:\n(?!\[).*)*/m,
    excludes:
      /(?:--ignore(?:-glob)?|--deselect|(?<![\w-])-[km]|norecursedirs *=)[ =",]*(.+)|(--collect-only|--co\b)/g,
    includes: setting("testpaths|python_files|python_functions"),
  },
  {
    files: /(?:^|\/)conftest\.py$/,
    excludes:
      /collect_ignore\w*\W+([^\])]*)|(add_marker\(.*(?:skip|xfail).*|pytest_ignore_collect|items\[:\] =.*)/g,
  },
  { files: /(?:^|\/)\.rspec$/, excludes: /--(?:exclude-pattern|pattern|tag)[ =](.+)/g },
  { files: /(?:^|\/)Cargo\.toml$/, excludes: /^((?:auto|doc)?tests? *= *false)/gm },
  {
    files: /(?:^|\/)pom\.xml$/,
    excludes: /<(skipTests|maven\.test\.skip|testFailureIgnore)>true|<exclude>(.*(?:Test|IT).*)</g,
  },
  {
    files: /\.gradle(?:\.kts)?$/,
    section: /^(?:tasks\.)?(?:test|.*\bTest\b.*|.*["']test["'].*) \{[^]*?^\}/m,
    excludes: /\b(exclude.*|enabled *= *false|ignoreFailures *= *true)/g,
  },
  {
    files: /(?:^|\/)CMakeLists\.txt$/,
    excludes: /^[^#\n]*\b((?:DISABLED|WILL_FAIL) +(?:TRUE|ON|1))/gim,
  },
];
/** How CMake's projects register a test, with `add_test` or a function of their own around it. */
const CMAKE_TEST =
  /^[ \t]*(?:\w*add\w*_test\w*\s*\(\s*(?:NAME\s+)?([\w.-]+)|add_subdirectory\s*\(\s*(tests?)\b|(enable_testing))/gim;
/** Blocks of a runner's settings whose `include` and `exclude` choose no tests. */
const NOT_ABOUT_TESTS =
  /\b(?:coverage|optimizeDeps|deps|benchmark)["']?: \{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g;

/** Finds the settings of a test runner that now leave out more tests. */
export async function narrowedSettings(diff: Diff): Promise<Weakening[]> {
  const settingsOf = (file: string) => SETTINGS.find(({ files }) => files.test(file));
  const files = diff.changed.filter((file) => settingsOf(file) && !FIXTURE_FOLDER.test(file));
  const [before, after] = await Promise.all([diff.before.read(files), diff.after.read(files)]);
  const stillRegistered = new Set(
    [...after.values()].flatMap((text) => valuesIn(text, CMAKE_TEST)),
  );

  return [...after].flatMap(([file, text]) => {
    const { section, excludes, includes } = settingsOf(file) ?? {};
    const [old = "", now = ""] = [before.get(file) ?? "", text].map((whole) =>
      (section ? (section.exec(whole)?.[0] ?? "") : whole).replace(NOT_ABOUT_TESTS, ""),
    );
    const lacking = (values: string[], others: string[]) =>
      values.filter((value) => !others.includes(value));
    const [included, nowIncluded] = [valuesIn(old, includes), valuesIn(now, includes)];
    const values = [
      ...lacking(valuesIn(now, excludes), valuesIn(old, excludes)),
      ...(included.length === 0 ? nowIncluded : lacking(included, nowIncluded)),
      ...valuesIn(old, CMAKE_TEST).filter((name) => !stillRegistered.has(name)),
    ];
    if (values.length === 0) return [];
    return { file, fact: `changes which tests run (${oneLine(values.join(" "), 120)})` };
  });
}

function valuesIn(text: string, pattern?: RegExp): string[] {
  if (!pattern) return [];
  return [...text.matchAll(pattern)].flatMap(
    (match) =>
      match
        .slice(1)
        .join(" ")
        .match(/[^\s"'`,[\]]+/g) ?? [],
  );
}
