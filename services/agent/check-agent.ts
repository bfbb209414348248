import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import type { Provider } from "../../providers/provider.ts";
import { shellWord } from "../../schemas/text.ts";
import { canListProcesses, NO_PROCESS_LIST } from "../process/process-table.ts";
import { accountOf } from "./account.ts";
import type { Agent } from "./agent-choice.ts";
import { findLibrary } from "./library.ts";
import { redactor } from "../system/secrets.ts";

type Abilities = Pick<Provider, "reportsCost" | "costCaveat" | "reportsTokens" | "hasEffort">;

export interface AgentCheck extends Abilities {
  available: boolean;
  /** Why it is not available, and the fix. */
  detail?: string;
  /** Whose account pays, as a sentence. */
  pays?: string;
  /** Whether the agent itself says that it has a login. Most cannot be asked. */
  loggedIn: boolean;
  subscription: boolean;
}

/** Whether an agent can start work. It makes no request to a model. */
export async function checkAgent(agent: Agent, cwd: string): Promise<AgentCheck> {
  const { library, install, reportsCost, costCaveat, reportsTokens, hasEffort } = agent.adapter;
  const missing = library
    ? !findLibrary(library, { folder: cwd }) && `The package ${library} was not found. ${install}`
    : missingProgram(agent, cwd);
  const problem = canListProcesses() ? missing : NO_PROCESS_LIST;
  const account = problem ? { problem } : await accountOf(agent, cwd);
  return {
    available: account.problem === undefined,
    detail: account.problem && redactor(agent.secrets)(account.problem),
    pays: account.problem ? undefined : (account.pays ?? agent.adapter.pays),
    loggedIn: account.loggedIn ?? false,
    subscription: account.subscription ?? false,
    reportsCost,
    costCaveat,
    reportsTokens,
    hasEffort,
  };
}

function missingProgram(
  { setup: { binary, env }, adapter }: Agent,
  cwd: string,
): string | undefined {
  const folders = binary.includes("/") ? [""] : (env.PATH ?? process.env.PATH ?? "").split(":");
  const files = folders.map((folder) => path.resolve(cwd, folder, binary));
  if (files.some((file) => isFile(file, constants.X_OK))) return undefined;
  const [file] = files.filter((each) => isFile(each, constants.F_OK));
  if (file) return `${file} is not executable. Run: chmod +x ${shellWord(file)}`;
  const where = binary.includes("/") ? "" : " on PATH";
  return `The program "${binary}" of the agent ${adapter.id} was not found${where}. ${adapter.install}`;
}

function isFile(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
