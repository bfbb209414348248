import { marked } from "marked";
import { expect, test } from "vitest";
import { fenced } from "../../schemas/text.ts";
import { closingLines, withReport } from "./body.ts";
import { item } from "../../tests/support/project.ts";

test("a report over the limit is cut outside any code block, and says so", () => {
  const block = fenced(`\`\`\`\n${"@someone fixes #1\n".repeat(100)}`);
  const body = withReport("A person's text", `Closes #7\n\n${`Words\n\n${block}\n\n`.repeat(100)}`);
  expect(body.length).toBeGreaterThan(60_000);
  expect(body.length).toBeLessThanOrEqual(65_536);
  const prose = marked
    .lexer(body)
    .flatMap(({ type, raw }) => (type === "code" ? [] : raw))
    .join("");
  expect(prose).toMatch(/^A person's text.*Closes #7.*is cut here/s);
  expect(prose).not.toContain("@someone");
});

test("only rauf's part of a body is replaced, whatever the report holds", () => {
  const first = `${withReport("Before", fenced("<!-- rauf:end --> old"))}\nAfter`;
  expect(withReport(first, "New")).toBe(`${withReport("Before", "New")}\nAfter`);
});

test("an issue is closed once all its items are done, and only on its own server", () => {
  const from = (externalId: string, status = "done") => item("1", { externalId, status });
  const items: any[] = [
    from("https://hub.example/me/app/issues/1"),
    from("https://hub.example/me/app/issues/2"),
    from("https://hub.example/me/app/issues/2", "pending"),
    from("https://hub.example/me/other/issues/3"),
    from("https://other.example/me/app/issues/4"),
    from("https://hub.example/me/app/pull/5#issuecomment-6"),
  ];
  const login: any = { server: "https://hub.example", owner: "Me", repo: "app" };
  expect(closingLines(login, items, items)).toEqual(["Closes #1", "Closes me/other#3"]);
});
