import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { createSandbox, item } from "./support/project.ts";

test("projects are found under a root with all their backlogs, and a broken one hides no other", async () => {
  const { write, rauf, dir } = createSandbox();
  const backlog = { project: "Shop", description: "", items: [item("001")] };
  write("shop/.rauf.json", { rauf: true });
  for (const folder of [".rauf", "specs/a", "specs/b/.rauf", "node_modules/x", "nested"]) {
    write(`shop/${folder}/backlog.json`, backlog);
  }
  write("shop/nested/.rauf.json", { rauf: true });
  write("broken/.rauf.json", "{");
  write("hidden/.rauf.json", { rauf: true, options: { ignoreInTool: true } });
  write("plain/backlog.json", backlog);
  symlinkSync(`${dir}/plain`, `${dir}/shop/specs/.rauf`);

  expect((await rauf("projects", "list", "--json")).json()).toMatchObject([
    { id: "broken", error: expect.stringContaining("not valid JSON") },
    { id: "shop", name: "Shop", path: `${dir}/shop`, marker: { rauf: true } },
  ]);
  const [shop] = (await rauf("projects", "status", "--root", "shop", "--json")).json();
  expect(shop.backlogs.map(({ backlog, status }) => `${backlog} ${status.loopState}`)).toEqual([
    ".rauf IDLE",
    "specs/a IDLE",
    "specs/b IDLE",
  ]);
});
