/** What a file is, as far as its path tells. Paths are from the top of the repository. */

/** A folder that a package manager or a tool fills. */
export const DEPENDENCY_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|site-packages|__pycache__|CMakeFiles|\.(?:venv|tox|nox|(?:pytest|mypy|ruff)_cache|gradle|next|nuxt|svelte-kit|turbo|parcel-cache|pnpm-store|terraform|dart_tool))(?:\/|$)/;

export const LOCK_FILE =
  /(?:^|\/)(?:[^/]+[.-]lock(?:b|\.json|\.ya?ml|\.hcl)?|npm-shrinkwrap\.json|go\.sum|Package\.resolved)$/;

export const TEST_FOLDER = /(?:^|\/)(?:(?:[\w-]+[-_])?tests?|specs?|__tests?__|e2e|testing)\//i;

/** Holds what tests read, which can look like a test, a package or a dependency. */
export const FIXTURE_FOLDER = /(?:^|\/)_*(?:fixtures?|testdata)_*\//i;

export const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|rb|[ch](?:pp|xx)?|cc|sh|bats)$/;

/** A name by which test runners find a file. */
export const TEST_NAME =
  /(?:(?:^|[/._-])(?:tests?|tst|spec|unittest)(?:-d)?|\/test[_-][^/]*|^test[_-][^/]*|\w(?:Tests?|IT))\.\w+$/;

export function isTestFile(file: string): boolean {
  return (
    CODE_FILE.test(file) &&
    !FIXTURE_FOLDER.test(file) &&
    (TEST_NAME.test(file) || TEST_FOLDER.test(file))
  );
}
