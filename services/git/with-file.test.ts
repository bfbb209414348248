import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createScratchProject } from "../../tests/support/scratch-project.ts";
import { withFile } from "./with-file.ts";

// git sorts a folder as if its name ended in a slash, which falls between these.
const NEIGHBOURS = ["a-b", "a.b", "a0", "a/b.c", "a/b0", "a/b/other", "z/deep/file", "new\nline"];

function projectWith(name: string) {
  const project = createScratchProject();
  onTestFinished(project.destroy);
  for (const file of [...NEIGHBOURS, name]) project.write(file, "old\n");
  writeFileSync(Buffer.from(`${project.dir}/not-utf8-\xff`, "latin1"), "");
  project.write(".gitattributes", "*.json text\n");
  project.commitAll();
  return project;
}

test.for(["backlog.json", "a/b/backlog.json", "a/[b]*/é/backlog.json"])(
  "the tree is the one that git makes of the same edit: %s",
  async (name) => {
    const project = projectWith(name);
    const changed = await withFile(project.dir, "HEAD", { name, text: "new\r\n" });
    project.write(name, "new\n");
    project.commitAll();
    expect(changed?.tree).toBe(project.git("rev-parse", "HEAD^{tree}"));
  },
);

test("the text of a file that the tree lacks does not enter the repository", async () => {
  const project = projectWith("backlog.json");
  const objects = project.git("count-objects");
  const file = { name: "a/backlog.json", text: "private" };
  expect(await withFile(project.dir, "HEAD", file)).toBeUndefined();
  expect(project.git("count-objects")).toBe(objects);
});
