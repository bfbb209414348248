import path from "node:path";
import { describe, expect, test } from "vitest";
import { createUserProject, STRICT_TOOLS } from "./user-project.ts";

const HINT = /The sandbox may be the cause.*options\.sandboxAllow/;

describe.each([
  ["is not installed", undefined, "sudo apt install bubblewrap"],
  ["is blocked", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1", "bwrap: No permissions"],
])("where bubblewrap %s", (_, standIn, advice) => {
  function withoutSandbox() {
    const project = createUserProject();
    project.remove(path.join(project.bin, "bwrap"));
    if (standIn) project.write(path.join(project.bin, "bwrap"), standIn);
    return project;
  }

  test("the run goes ahead, and it and doctor say that there is no sandbox", async () => {
    const project = withoutSandbox();
    for (const { all } of [await project.rauf("doctor"), await project.run()]) {
      expect(all).toContain("There is no sandbox");
      expect(all).toContain(advice);
    }
    expect(project.landed()).toEqual(["001"]);
  });

  test.each(["required", "strict"])("--sandbox %s refuses to start", async (mode) => {
    const project = withoutSandbox();
    const { exitCode, all } = await project.run("--sandbox", mode);
    expect(exitCode).not.toBe(0);
    expect(all).toContain(advice);
    expect(project.told("spawns")).toBe("");
  });
});

test("without bubblewrap, tokens are still hidden, unless they are allowed or the sandbox is off", async () => {
  const project = createUserProject({
    agent: `echo "[$GH_TOKEN] $AWS_SECRET_ACCESS_KEY $GITEA_TOKEN $AWS_PROFILE" > "$SCRATCH/seen"
      echo "RAUF_BLOCKED:401 Unauthorized"`,
    options: { sandboxAllow: { env: ["GITEA_TOKEN"] } },
  });
  project.remove(path.join(project.bin, "bwrap"));
  const tokens = { GH_TOKEN: "a", AWS_SECRET_ACCESS_KEY: "b", GITEA_TOKEN: "c" };
  Object.assign(project.env, tokens, { AWS_PROFILE: "d" });
  expect((await project.run()).all).toContain("hides GH_TOKEN, AWS_SECRET_ACCESS_KEY from");
  expect(project.told("seen")).toBe("[] hidden-by-rauf c d\n");
  await project.run("--retry-blocked", "--sandbox", "off");
  expect(project.told("seen")).toBe("[a] b c d\n");
});

test("reject verifies in the sandbox that the last run asked for", async () => {
  const project = createUserProject({ verify: 'echo ran >> "$SCRATCH/verifies"' });
  await project.run("--sandbox", "required");
  project.remove(path.join(project.bin, "bwrap"));
  const { all } = await project.rauf("reject", "001", "--yes");
  expect([all, project.told("verifies")]).toEqual([expect.stringMatching(/bubblewrap/), "ran\n"]);
});

test("a verify that is red on the base names the sandbox", async () => {
  const project = createUserProject({ verify: "touch ~/file 2> /dev/null" });
  expect((await project.run()).all).toMatch(HINT);
});

test("an agent that is blocked on a denial names the sandbox, and on anything else does not", async () => {
  const project = createUserProject({ agent: 'echo "RAUF_BLOCKED:$(touch ~/file 2>&1)"' });
  expect((await project.run()).all).toMatch(HINT);
  const other = createUserProject({ agent: 'echo "RAUF_BLOCKED:The design is missing"' });
  expect((await other.run()).all).not.toMatch(HINT);
});

test("an agent that dies of a denial names the sandbox", async () => {
  const project = createUserProject({ agent: "mkdir ~/.its-state || exit 1" });
  expect((await project.run()).all).toMatch(HINT);
});

test("a sandbox that cannot start says why, and costs the item nothing", async () => {
  const project = createUserProject({
    tools: STRICT_TOOLS,
    options: { sandbox: "strict", sandboxAllow: { hosts: ["https://example.invalid/"] } },
  });
  const { exitCode, all } = await project.run();
  expect(exitCode).not.toBe(0);
  expect(all).toContain('"https://example.invalid/" is not a host');
  expect(project.statuses()).toEqual({ "001": "pending" });
});
