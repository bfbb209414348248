import { expect, test } from "vitest";
import { createProject, item } from "./support/project.ts";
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
