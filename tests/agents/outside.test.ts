import { expect, test } from "vitest";
import { createRealProject, isInstalled } from "./real-project.ts";

test.skipIf(!isInstalled("codex"))("Codex may write caches in HOME, and no more", async () => {
  const shell =
    "for file in .cache/go-build .npm/a other; do touch ~/$file && echo $file; done > wrote.txt";
  // HOME is in the scratch folder, which the other tests let Codex write.
  const extraArgs = ["-c", "sandbox_workspace_write.writable_roots=[]"];
  const project = await createRealProject({
    providers: ["codex"],
    script: () => [{ shell }, { text: "RAUF_DONE" }],
    options: { sandbox: "off", providerConfig: { extraArgs } },
  });
  project.write("../home/.npm/index", "");
  const { exitCode, all } = await project.run();
  expect(exitCode, all).toBe(0);
  expect(project.read("wrote.txt")).toBe(".cache/go-build\n.npm/a\n");
});

test.skipIf(!isInstalled("copilot"))("Copilot may read a file outside the project", async () => {
  const project = await createRealProject({
    providers: ["copilot"],
    script: () => [
      { call: { name: "view", input: { path: `${project.home}/notes.txt` } } },
      { text: "RAUF_DONE" },
    ],
  });
  project.write("../home/notes.txt", "The key to the shed is lost.");
  const { exitCode, all } = await project.run();
  expect(exitCode, all).toBe(0);
  expect(JSON.stringify(project.model.requests.at(-1)?.body)).toContain("key to the shed");
});
