import { expect, test } from "vitest";
import { failureExcerpt } from "./failure-excerpt.ts";

const noise = (line: string) => `${line}\n`.repeat(300);

test.each([
  ["vitest", " FAIL  sum.test.ts > adds\nAssertionError: expected 3 to be 4"],
  ["node:test", "✖ adds (1ms)\n  AssertionError [ERR_ASSERTION]: 3 == 4"],
  ["pytest", "=== FAILURES ===\n    assert add(1, 2) == 4\nE       assert 3 == 4"],
  ["go", "--- FAIL: TestAdd (0.00s)\n    sum_test.go:9: got 3, want 4"],
  ["cargo", "thread 'adds' panicked at src/lib.rs:9:5:\nassertion `left == right` failed"],
  ["tsc", "sum.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'."],
])(
  "the error of %s is found between errors that passing tests log and a long end",
  (_tool, error) => {
    const output = `${noise("Error: logged by a test that passes")}${noise("✓ fine")}${error}\n${noise("cleaning up")}1 test failed`;
    const excerpt = failureExcerpt(output, 600);
    expect(excerpt).toContain(error);
    expect([excerpt.endsWith("1 test failed"), excerpt.length <= 600]).toEqual([true, true]);
  },
);

test("output that names no error keeps its end", () => {
  expect(failureExcerpt(`${noise("working")}gave up`, 16)).toBe("…working\ngave up");
});
