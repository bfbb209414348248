interface Syntax {
  files: RegExp;
  /** Matches from the start of the declaration, with its annotations. Its captures hold the name. */
  test: RegExp;
  group?: RegExp;
  skip: RegExp;
}

const ANNOTATIONS = String.raw`(?:[ \t]*@[\w.]+(?:\((?:.*|[^@]{0,2000}?\n[ \t]*\)))?[ \t]*\n)*`;
const TITLE = String.raw`(?:"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|\x60([^\x60]*)\x60)`;
const MODIFIERS = String.raw`(?:\.\w+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)(?=[.(])|\x60[^\x60]*\x60)?)*`;
const line = (source: string) => new RegExp(`^${source}`, "gm");

/** How the common frameworks of each language declare a test, and skip one. */
export const SYNTAXES: Syntax[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    test: line(
      String.raw`[ \t]*(?:await )?(?:[xf]?it|x?test|specify|(?:Deno|t)\.test)(?!\.(?:describe|step))${MODIFIERS}\(\s*${TITLE}`,
    ),
    group: line(String.raw`[ \t]*(?:[xf]?describe|x?context|suite|test\.describe)${MODIFIERS}\(`),
    skip: /\b(?:it|test|describe|context|suite|this|t|ctx)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fixme|fails|failing|ignore)\b|^[ \t]*x(?:it|test|describe|context)\(|[{,]\s*(?:skip|todo): *(?:true|["'])[^\n]*\},|\{\s*return;?\n(?!\s*\})/gm,
  },
  {
    files: /\.py$/,
    test: line(String.raw`${ANNOTATIONS}[ \t]*(?:async )?def (test\w*)`),
    group: line(String.raw`${ANNOTATIONS}class \w*Test`),
    skip: /\b(?:mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail)|skipTest|SkipTest|expectedFailure)\b|@(?:unittest\.)?skip|__test__ = False|def test.*:\n\s+return\n/g,
  },
  {
    files: /\.go$/,
    test: line(String.raw`(?:func (?:\(.*?\) )?((?:Test|Fuzz|Example)\w*)\()`),
    skip: /\.Skip(?:f|Now)?\(|^\/\/go:build ignore|testing\.T\) \{\s*return\n/gm,
  },
  {
    files: /\.rs$/,
    test: line(String.raw`(?:[ \t]*#\[.*\n)*[ \t]*#\[(?:\w+::)?(?:rs)?test\b[^{]*?\bfn (\w+)`),
    skip: /#\[(?:ignore|cfg_attr\(.*\bignore|cfg\((?:any\(\)|false)\))/g,
  },
  {
    files: /\.(?:java|kt)$/,
    test: line(
      String.raw`${ANNOTATIONS}[ \t]*(?:@\w*Test\b[^{]*?\b(?:void|fun) (\w+|\x60.*?\x60)|public void (test\w+))`,
    ),
    skip: /@(?:[\w.]+\.)?(?:Disabled|Ignore)|enabled *= *false|assumeTrue\(false/g,
  },
  {
    files: /\.rb$/,
    test: line(String.raw`[ \t]*(?:x?(?:it|specify|scenario|test)[ (]+${TITLE}|def (test_\w+))`),
    group: line(String.raw`[ \t]*(?:RSpec\.)?x?(?:describe|context)\b`),
    skip: /^[ \t]*(?:skip|pending|x(?:it|specify|scenario|describe|context))\b|, (?::skip|skip:)/gm,
  },
  {
    files: /\.(?:[ch](?:pp|xx)?|cc)$/,
    test: line(
      String.raw`[ \t]*(?:(?:TYPED_|TEMPLATE_|BOOST_AUTO_|START_)?TEST(?:_[FP]|_CASE\w*)?|SCENARIO|RUN_TEST|cmocka_unit_test)\s*\(\s*(?:${TITLE}|([\w, ]+))`,
    ),
    skip: /\b(?:DISABLED_|GTEST_SKIP|TEST_IGNORE|SKIP\(|doctest::skip)|"[^"\n]*\[(?:\.|!mayfail|!shouldfail)/g,
  },
];
