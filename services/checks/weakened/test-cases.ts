import path from "node:path";
import { SYNTAXES } from "./test-syntaxes.ts";

export interface TestCase {
  file: string;
  name: string;
  /** From its declaration up to the next one. */
  text: string;
  /** How many marks keep it from running or failing: its own, its groups' and its file's. */
  skips: number;
}

/** A test that is commented out is gone. Only a comment that begins its line is certain to be one. */
const COMMENT =
  /^[ \t]*(?:\/\*[^]*?\*\/|\/\/(?!go:build).*|#(?: .*|$)|#if 0\b[^]*?^#(?:endif|else))/gm;

/** The tests that a file declares, found by their form and without parsing the language. */
export function testCasesIn(file: string, source: string): TestCase[] {
  const syntax = SYNTAXES.find(({ files }) => files.test(file));
  if (!syntax) return [];
  const code = source.replaceAll("\r\n", "\n").replace(COMMENT, "");
  const skipsIn = (text: string) => text.match(syntax.skip)?.length ?? 0;
  const declarations = [
    ...[...code.matchAll(syntax.test)].map((match) => ({ match, isTest: true })),
    ...[...(syntax.group ? code.matchAll(syntax.group) : [])].map((match) => ({
      match,
      isTest: false,
    })),
  ].toSorted((one, other) => one.match.index - other.match.index);

  const cases: TestCase[] = [];
  let groups = [{ indent: -1, skips: skipsIn(code.slice(0, declarations[0]?.match.index)) }];
  for (const [position, { match, isTest }] of declarations.entries()) {
    const text = code.slice(match.index, declarations[position + 1]?.match.index);
    const indent = text.search(/\S/);
    groups = groups.filter((group) => group.indent < indent);
    const skips = skipsIn(text) + (groups.at(-1)?.skips ?? 0);
    const name = match.slice(1).join("").replaceAll("DISABLED_", "");
    if (isTest) cases.push({ file, name, text, skips });
    else groups.push({ indent, skips });
  }
  return cases;
}

/** A file that is one test, such as a script of assertions. */
export function wholeFile(file: string, text: string): TestCase {
  return { file, name: path.basename(file), text, skips: 0 };
}
