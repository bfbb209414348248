import { expect } from "vitest";
import { createProject, item, until } from "./project.ts";

/** 002 depends on 001. */
export const ITEMS = [item("001"), item("002", { dependsOn: ["001"] })];

/** A project whose night's run has ended. With `local`, git ignores rauf's files. */
export async function afterNight({
  local = false,
  ...options
}: { local?: boolean } & Parameters<typeof createProject>[0] = {}) {
  const project = createProject({ items: ITEMS, ...options });
  if (local) {
    project.git("rm", "-r", "--quiet", "--cached", ".rauf", ".rauf.json");
    project.git("commit", "--quiet", "--message", "Without rauf");
    project.write(".git/info/exclude", ".rauf/\n.rauf.json\n");
  }
  expect(await project.run()).toMatchObject({ code: 0 });
  const json = async (...args: string[]) => (await project.rauf(...args, "--json")).json();
  return {
    ...project,
    json,
    night: project.git("branch", "--show-current"),
    commitOf: (id: string) => project.git("log", "-1", "--format=%H", `--grep=^Rauf-Item: ${id}$`),
    outcomes: async () =>
      Object.fromEntries((await json("report")).items.map(({ id, outcome }) => [id, outcome])),
    add(id: string, fields = {}) {
      const backlog = project.readJson(".rauf/backlog.json");
      project.write(".rauf/backlog.json", {
        ...backlog,
        items: [...backlog.items, item(id, fields)],
      });
    },
    /** git tells time in whole seconds. */
    async nextSecond() {
      const second = Math.floor(Date.now() / 1000);
      await until(() => Date.now() >= (second + 1) * 1000);
    },
  };
}
