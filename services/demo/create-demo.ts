import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DEMO_AGENT, DEMO_AGENT_FILE } from "../../artifacts/demo/agent.ts";
import { DEMO_ANSWER, DEMO_FILES, DEMO_ITEMS, DEMO_VERIFY } from "../../artifacts/demo/project.ts";
import { RaufError } from "../../schemas/error.ts";
import { resolveAgent } from "../agent/agent-choice.ts";
import { checkAgent } from "../agent/check-agent.ts";
import { addItems } from "../backlog/add-items.ts";
import { BacklogStore } from "../backlog/store.ts";
import { git } from "../git/git.ts";
import { install } from "../install/install.ts";
import {
  commitCreated,
  createFiles,
  createRepository,
  OWN_IDENTITY,
} from "../install/new-repository.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { listDirectory } from "../system/files.ts";

// For this repository only: the user's name, signing key and global hooks are for their own work.
const GIT_SETTINGS = { ...OWN_IDENTITY, "commit.gpgSign": "false", "core.hooksPath": ".git/hooks" };

const SCRIPTED = {
  agent: "generic-cli",
  providerConfig: { binary: "sh", args: [DEMO_AGENT_FILE] },
};

/** Makes the demo's project, by default in a new temporary folder and with its scripted agent. */
export async function createDemo(
  folder: string | undefined,
  agent?: string,
): Promise<BacklogPaths> {
  if (folder !== undefined) assertEmpty(folder);
  if (agent) await assertAvailable(agent);
  const paths = await createRepository(folder ?? mkdtempSync(path.join(tmpdir(), "rauf-demo-")));
  const { projectPath } = paths;
  for (const setting of Object.entries(GIT_SETTINGS))
    await git(projectPath, ["config", ...setting]);

  // A real agent must not find the solutions lying there.
  const files = createFiles(projectPath, {
    ...DEMO_FILES,
    ...(!agent && { [DEMO_AGENT_FILE]: DEMO_AGENT }),
  });
  const { actions } = await install(paths, {
    name: "bill",
    description: "Splits a restaurant bill",
    commands: { test: DEMO_VERIFY },
    ...(agent ? { agent } : SCRIPTED),
  });
  await addItems(new BacklogStore(paths), DEMO_ITEMS);
  await commitCreated(projectPath, [...files, ...actions], "Start bill");
  return paths;
}

/** The demo's answer, if its item is waiting for one. */
export function demoAnswer(paths: BacklogPaths): typeof DEMO_ANSWER | undefined {
  const { items } = new BacklogStore(paths).read();
  return items.some(({ id, needsHuman }) => id === DEMO_ANSWER.itemId && needsHuman)
    ? DEMO_ANSWER
    : undefined;
}

async function assertAvailable(agent: string): Promise<void> {
  const { detail, available } = await checkAgent(resolveAgent(agent, undefined, agent), tmpdir());
  if (!available) throw new RaufError("AGENT_UNAVAILABLE", detail ?? `${agent} cannot start.`);
}

function assertEmpty(folder: string): void {
  if (listDirectory(folder).length === 0) return;
  throw new RaufError(
    "CONFLICT",
    `${path.resolve(folder)} is not an empty folder. Give a new one, or none to use a temporary folder: rauf demo`,
  );
}
