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

/** Where each test runner is told which tests to run. */
export const RUNNER_SETTINGS: Settings[] = [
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
