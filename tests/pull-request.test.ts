import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject, item } from "./support/project.ts";
import { findTool } from "./support/system-tools.ts";
import { succeed } from "./forge/scripts.ts";

/** A project whose `origin` is a folder, where the default branch is `trunk`. */
function withRemote(options: Parameters<typeof createProject>[0] = {}) {
  const project = createProject(options);
  project.git("branch", "--move", "trunk");
  project.git("clone", "--quiet", "--bare", ".", "../origin.git");
  project.git("remote", "add", "origin", `${project.scratch}/origin.git`);
  project.git("switch", "--quiet", "--create", "night");
  return { ...project, remoteRefs: () => project.git("ls-remote", "--refs", "origin") };
}

test("a push is asked for, moves one branch whatever the settings, and prints the body", async () => {
  const project = withRemote();
  await project.run();
  const before = project.remoteRefs();
  expect((await project.rauf("pr")).stderr).toContain("add --yes");
  expect(project.remoteRefs()).toBe(before);

  project.git("config", "remote.origin.push", "+refs/heads/night:refs/heads/trunk");
  project.git("config", "push.followTags", "true");
  project.git("tag", "--message", "Private", "private");
  expect((await project.rauf("pr", "--yes")).stdout).toMatch(/Pushed night to origin.*Item 001/s);
  expect(project.remoteRefs()).toBe(
    `${project.git("rev-parse", "HEAD")}\trefs/heads/night\n${before}`,
  );
  expect((await project.rauf("pr", "sync")).stderr).toContain("not a forge");

  project.git("switch", "--quiet", "--force-create", "trunk");
  expect((await project.rauf("pr", "--yes", "--base", "night")).stderr).toContain(
    "never pushes to trunk",
  );
  expect(project.remoteRefs()).toContain(before);
});

test("--pr pushes only the run's branch, and its body keeps an item that was swept since", async () => {
  const project = withRemote();
  await project.run("--pr");
  await succeed(project, "backlog", "sweep", "--yes");
  project.write(".rauf/backlog.json", { project: "test", description: "", items: [item("002")] });
  expect((await project.run("--pr")).stdout).toMatch(/Pushed night.*Item 001.*Item 002/s);

  project.git("switch", "--quiet", "--create", "private");
  expect((await project.rauf("resume")).stderr).toContain("has left night, so nothing was pushed");
  expect(project.remoteRefs()).not.toContain("private");
});

test("parked work travels only when asked, and a backlog cannot name another ref", async () => {
  const project = withRemote({
    items: [item("001"), item("002", { status: "blocked", parkedWork: "refs/heads/trunk" })],
    agent: 'echo half > work.txt; echo "RAUF_NEEDS_HUMAN:Which?"',
  });
  await project.run();
  await succeed(project, "pr", "--yes");
  project.git("clone", "--quiet", "--branch", "night", "../origin.git", "../second");
  const fetch = () => succeed(project, "pr", "fetch", "../second");
  expect(await fetch()).toEqual({ fetched: [], missing: ["001", "002"] });

  expect((await succeed(project, "pr", "--parked")).parkedRefs).toEqual([
    project.items()[0].parkedWork,
  ]);
  expect(await fetch()).toEqual({ fetched: ["001"], missing: ["002"] });
});

test("the pre-push hook runs in a workspace, without a token, and can refuse the push", async () => {
  const project = withRemote({ files: { ".gitignore": ".env\n" } });
  project.write(".env", "API_KEY=made-up-key-0123456789\n");
  project.env.GH_TOKEN = "made-up-token";
  await project.run();
  project.hook(
    "pre-push",
    'echo "$1 $(cat) $(cat 001.txt) [$GH_TOKEN]"; cat .env; touch stray; ! once refusal',
  );
  const before = project.remoteRefs();
  const head = project.git("rev-parse", "HEAD");
  const { stderr } = await project.rauf("pr", "--yes");
  expect(stderr).toContain(
    `origin refs/heads/night ${head} refs/heads/night ${"0".repeat(40)} 001 []\nAPI_KEY=[redacted]`,
  );
  expect(project.remoteRefs()).toBe(before);

  await succeed(project, "pr", "--yes");
  expect(project.remoteRefs()).toContain(head);
  expect(project.exists("stray")).toBe(false);
});

test.runIf(findTool("git-lfs"))("a push uploads the files that are in Git LFS", async () => {
  const project = withRemote();
  fs.symlinkSync(findTool("git-lfs")!, path.join(project.bin, "git-lfs"));
  project.git("lfs", "install", "--local");
  project.git("lfs", "track", "*.txt");
  project.commitAll();
  await project.run();
  await succeed(project, "pr", "--yes");
  expect(fs.readdirSync(`${project.scratch}/origin.git/lfs/objects`)).toHaveLength(1);
  expect(project.isClean()).toBe(true);
});
