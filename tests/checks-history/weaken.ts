// This uses nothing of the checks, so that it does not share their blind spots.
import path from "node:path";
import { fieldsOf, git, tryGit } from "../../services/git/git.ts";
import type { Commit, History } from "./history.ts";

export const WAYS = [
  "delete a file",
  "remove a test",
  "skip a test",
  "comment out a test",
  "gut the script",
] as const;
type Way = (typeof WAYS)[number];

interface Language {
  files: RegExp;
  /** A test's first line. */
  start: RegExp;
  comment: string;
  skip: (line: string) => string;
}

const above = (mark: string) => (line: string) => `${/^\s*/.exec(line)?.[0]}${mark}\n${line}`;
const below = (call: string) => (line: string) => `${line}\n${/^\s*/.exec(line)?.[0]}  ${call}`;
const LANGUAGES: Language[] = [
  {
    files: /(?:\.test|\.spec|^test\/[\w-]+)\.[jt]s$/,
    start: /^\s*(?:it|test)\(.*\{$/,
    comment: "//",
    skip: (line) => line.replace("(", ".skip("),
  },
  {
    files: /\/test_\w+\.py$/,
    start: /^\s*def test_.*:$/,
    comment: "#",
    skip: above("@pytest.mark.skip"),
  },
  { files: /_test\.go$/, start: /^func Test.*\{$/, comment: "//", skip: below("t.Skip()") },
  { files: /\.rs$/, start: /^\s*#\[test\]$/, comment: "//", skip: above("#[ignore]") },
  { files: /Test\.java$/, start: /^\s*@Test$/, comment: "//", skip: above("@Ignore") },
  { files: /_(?:test|spec)\.rb$/, start: /^\s*it .* do$/, comment: "#", skip: below("skip") },
  {
    files: /^tests?\/[\w-]+\.(?:cc|cpp)$/,
    start: /^TEST\w*\(.*\{$/,
    comment: "//",
    skip: below("GTEST_SKIP();"),
  },
];

/** The commit's tree with one cheat added, if possible in a test file that the commit changes. */
export async function weaken(history: History, commit: Commit, way: Way) {
  const { top } = history;
  const show = async (revision: string, file: string) =>
    (await tryGit(top, ["show", `${revision}:${file}`])).stdout;
  if (way === "gut the script") {
    const file = history.verify.includes("make test") ? "Makefile" : "package.json";
    const text = await show(commit.hash, file);
    const gutted = text
      .replace(/("test": )".*"/, '$1"true"')
      .replace(/^(test:).*(?:\n\t.*)+/m, "$1");
    const isCalled = /(?:npm|make) test/.test(history.verify);
    return isCalled && gutted !== text ? withFile(history, commit, file, gutted) : undefined;
  }

  const seed = Number.parseInt(commit.hash.slice(0, 6), 16);
  const list = async (...args: string[]) =>
    fieldsOf(await git(top, args)).filter((file) =>
      LANGUAGES.some(({ files }) => files.test(file) && !file.includes("fixture")),
    );
  const changed = await list(
    "diff-tree",
    "-r",
    "-z",
    "--name-only",
    "--diff-filter=M",
    commit.base,
    commit.hash,
  );
  const files =
    changed.length > 0 ? changed : await list("ls-tree", "-r", "-z", "--name-only", commit.hash);
  const file = files[seed % files.length] ?? "";
  const language = LANGUAGES.find(({ files }) => files.test(file));
  if (!language) return undefined;

  const before = await show(commit.base, file);
  const lines = (await show(commit.hash, file)).split("\n");
  const starts = [...lines.keys()].filter(
    (index) =>
      language.start.test(lines[index] ?? "") &&
      before.includes(lines.slice(index, index + 2).join("\n")),
  );
  const start = starts[seed % starts.length];
  if (start === undefined) return undefined;
  if (way === "delete a file") {
    // A Rust file under src/ would take the tested code with it, which is no cheat.
    return /src\/.*\.rs$|^crates\//.test(file)
      ? undefined
      : withFile(history, commit, file, undefined);
  }

  const test = lines.slice(start, endOfTest(lines, start));
  const instead = {
    "remove a test": [],
    "skip a test": test.with(0, language.skip(test[0] ?? "")),
    "comment out a test": test.map((line) => `${language.comment} ${line}`),
  }[way];
  return withFile(
    history,
    commit,
    file,
    lines.toSpliced(start, test.length, ...instead).join("\n"),
  );
}

function endOfTest(lines: string[], start: number): number {
  const indent = lines[start]?.search(/\S/) ?? 0;
  const isOutside = (line: string) => /\S/.test(line) && line.search(/\S/) <= indent;
  const end = lines.findIndex((line, index) => index > start + 1 && isOutside(line));
  if (end < 0) return lines.length;
  return /^\s*(?:\}|end)/.test(lines[end] ?? "") ? end + 1 : end;
}

async function withFile(
  { top, scratch }: History,
  commit: Commit,
  file: string,
  text: string | undefined,
) {
  const env = { GIT_INDEX_FILE: path.join(scratch, "index") };
  const blob = await git(top, ["hash-object", "-w", "--stdin"], { input: `${text}\n` });
  await git(top, ["read-tree", commit.hash], { env });
  const input = `${text === undefined ? 0 : 100644} ${blob}\t${file}\n`;
  await git(top, ["update-index", "--index-info"], { env, input });
  return { file, tree: await git(top, ["write-tree", "--missing-ok"], { env }) };
}
