import path from "node:path";
import { expect, test } from "vitest";
import { createProject, SHELL_HELPERS } from "../../tests/support/project.ts";
import { fetchParcel, packJob, pushJob, pushReply, removeParcels } from "./parcel.ts";

/** A job on a remote, which can hold a push that has seen its refs and has not changed them yet. */
async function withJob() {
  const project = createProject();
  const remote = path.join(project.scratch, "remote.git");
  project.git("init", "--quiet", "--bare", remote);
  const repository = { top: project.dir, remote, queueOf: () => "" };
  const ticket = await packJob(project.dir, { job: true }, []);
  await pushJob(repository, ticket, new AbortController().signal);
  const pushes = {
    reply: (reply = {}) => pushReply(repository, ticket, reply, []),
    removal: () => removeParcels(repository, ticket),
  };
  const holdNextPush = () =>
    project.write(
      path.join(remote, "hooks/pre-receive"),
      `#!/bin/sh\nSCRATCH="${project.scratch}"\n${SHELL_HELPERS}\nif once push; then mark held; await go; fi\n`,
    );
  const fetch = (commit: string) => fetchParcel(repository, ticket, commit);
  return { project, remote, ticket, pushes, holdNextPush, fetch };
}

test.for([
  ["reply", "removal"],
  ["removal", "reply"],
])("no ref stays if a job's %s is overtaken by its %s", async ([slow, fast]) => {
  const { project, remote, pushes, holdNextPush } = await withJob();
  holdNextPush();
  const held = pushes[slow]();
  await project.marked("held");
  await pushes[fast]();
  project.mark("go");
  await Promise.allSettled([held]);
  expect(project.git("ls-remote", remote)).toBe("");
});

test("a job that has a reply can be fetched and replied to again", async () => {
  const { project, ticket, pushes, fetch } = await withJob();
  const replies = [await pushes.reply({ worker: 1 }), await pushes.reply({ worker: 2 })];
  const contents = [];
  for (const commit of [ticket.commit, ...replies]) {
    project.git("prune");
    contents.push(await fetch(commit));
  }
  expect(contents).toEqual([{ job: true }, { worker: 1 }, { worker: 2 }]);
});
