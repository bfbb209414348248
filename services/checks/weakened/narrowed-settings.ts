import path from "node:path";
import { oneLine } from "../../../schemas/text.ts";
import { isInside } from "../../system/files.ts";
import { FIXTURE_FOLDER, isTestFile } from "../file-kinds.ts";
import type { Diff } from "../tree/diff.ts";
import { RUNNER_SETTINGS } from "./runner-settings.ts";
import type { Weakening } from "./weakened-tests.ts";

/** How CMake's projects register a test, with `add_test` or a function of their own around it. */
const CMAKE_TEST =
  /^[ \t]*(?:\w*add\w*_test\w*\s*\(\s*(?:NAME\s+)?([\w.-]+)|add_subdirectory\s*\(\s*(tests?)\b|(enable_testing))/gim;
/** Blocks of a runner's settings whose `include` and `exclude` choose no tests. */
const NOT_ABOUT_TESTS =
  /\b(?:coverage|optimizeDeps|deps|benchmark)["']?: \{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g;

const HOLDS_NO_TESTS = /node_modules|\bdist\b|configDefaults|defaultExclude/;

/** Finds the settings of a test runner that now leave out more tests. */
export async function narrowedSettings(diff: Diff): Promise<Weakening[]> {
  const settingsOf = (file: string) => RUNNER_SETTINGS.find(({ files }) => files.test(file));
  const files = diff.changed.filter((file) => settingsOf(file) && !FIXTURE_FOLDER.test(file));
  if (files.length === 0) return [];
  const tests = (await diff.before.paths()).filter(isTestFile);
  const hadTests = (file: string) =>
    tests.some((test) => isInside(path.dirname(`/${file}`), `/${test}`));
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
    ].filter((value) => !HOLDS_NO_TESTS.test(value));
    if (values.length === 0 || !(before.has(file) || hadTests(file))) return [];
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
