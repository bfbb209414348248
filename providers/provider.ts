import * as z from "zod";
import type {
  BadRequestCause,
  LimitWindow,
  Signal,
  Spend,
  UsageReading,
} from "../schemas/agent.ts";

/** rauf's adapter for one agent: data and pure functions. `services/agent/` has the effects. */
export interface Provider {
  id: string;
  aliases?: string[];
  displayName: string;
  /** The program's usual name. */
  binaryName?: string;
  /** The package of an agent that is a library. Its program is rauf itself, which loads it. */
  library?: string;
  /** What to do when the agent is not there, as a sentence. */
  install: string;
  /** What to do when it is not logged in, as a sentence. */
  login: string;
  /** Whose account pays, as a sentence, unless `account` knows better. */
  pays?: string;
  reportsCost: boolean;
  /** Why a limit on cost cannot fully hold although the agent reports one, as a sentence. */
  costCaveat?: string;
  reportsTokens: boolean;
  /** Whether the agent can be told how hard to think. */
  hasEffort: boolean;
  /** Whether what it says and does is also reported as `llm_progress`. */
  narrates?: boolean;
  /** The signal on which it still reports what it has spent, if SIGTERM is not that. */
  stopSignal?: "SIGINT";
  /** Throws a ZodError if the configuration is not valid. */
  setUp(config: unknown): Setup;
  /** Reads one JSON line of stdout. Without it, all of stdout is the agent's own text. */
  read?: (event: unknown) => Observation[];
  /** Reads the JSON that the agent has left in `Invocation.usageFile`. */
  readUsage?: (usage: unknown) => Observation[];
  /** Finds out, without a request to the model, whether the agent can work and who pays. */
  account?: (host: Host, setup: Setup) => Promise<Account>;
  /** `env` is all of the agent's environment. */
  needs?: (env: Environment) => SandboxNeeds;
  /** Advice to add to a reason or an error that has a known cause. */
  hint?: (text: string) => string | undefined;
}

/** What differs from one start of an agent to the next. */
export interface Invocation {
  prompt: string;
  model?: string;
  effort?: string;
  /** In US dollars. */
  maxCost?: number;
  timeoutMs: number;
  /** The agent's own name for the conversation to continue. */
  conversation?: string;
  /** A name for the conversation, if it is a new one and the set-up has `namesConversation`. */
  newConversation?: string;
  /** All of the agent's environment. */
  env: Environment;
  /** Holds the prompt, if the set-up has `needsPromptFile`. */
  promptFile: string;
  /** For the agent to write, if the provider has `readUsage`. */
  usageFile: string;
}

/** A provider's command under one configuration. */
export interface Setup {
  binary: string;
  args(start: Invocation): string[];
  env: Environment;
  startEnv?(start: Invocation): Environment;
  /** A folder that must exist before the agent starts. */
  folder?(start: Invocation): string;
  /** For an agent that tells its conversation's name too late for a start that is cut off. */
  namesConversation?: boolean;
  /** The cap on each start's cost that the user's own settings give the agent. */
  costCap?: number;
  promptDelivery?: "stdin" | "file" | "arg";
  needsPromptFile?: boolean;
  /** The sandbox and approval settings, for the log. */
  policy?: string;
  /** The user has asked for the key to pay, whatever login there is. */
  billsKey?: boolean;
  /** A variable whose key would override a login. It is left out if `account` says that the login pays. */
  strayKey?: string;
}

/** What an agent must reach from inside the sandbox. A path is absolute, or starts with `~/`. */
export interface SandboxNeeds {
  /** Its own state, and its login, which it refreshes. */
  write: string[];
  /** Settings among those that can name commands, and so must stay as they are. */
  frozen: FrozenPath[];
  /** Credentials that are otherwise hidden, such as a cloud's. */
  read: string[];
  variables: string[];
  hosts: string[];
}

export interface FrozenPath {
  path: string;
  /** The file's text when nothing is set, for making it if it is missing. A folder has none. */
  blank?: string;
}

/** `undefined` removes a variable. */
export type Environment = Record<string, string | undefined>;

export interface Host {
  env: Environment;
  isRoot: boolean;
  /** A path is absolute, or from the folder that the agent works in. */
  readFile: (file: string) => string | undefined;
  /** Runs the agent's program with no input. */
  ask(args: string[], env?: Environment): Promise<{ stdout: string; stderr: string }>;
}

export interface Account {
  /** Why the agent cannot work, with the fix. */
  problem?: string;
  pays?: string;
  subscription?: boolean;
  /** Whether the agent's own login pays, and no key. */
  loggedIn?: boolean;
}

/** An error in the agent's own words, with whatever structured facts came with it. */
export interface ReportedError {
  message: string;
  /** The HTTP status. */
  status?: number;
  resetsAt?: number;
  window?: LimitWindow;
  /** `work` is an ending that the attempt itself brought about, such as a cap on turns. */
  cause?: "limit" | "transient" | "login" | "billing" | "plan" | "work" | BadRequestCause;
  /** The message leaves out the reason, which the error before it gave. */
  isVague?: boolean;
}

/** What one line of an agent's stream says, in terms that are the same for every agent. */
export type Observation =
  /** The main agent's own words. Fragments are joined as they are. */
  | { kind: "text"; text: string }
  /** Its last message again, as the closing event has it. */
  | { kind: "final_text"; text: string }
  | { kind: "thinking"; text: string }
  | { kind: "signal"; signal: Signal }
  | { kind: "tool_start"; id: string; name: string; input: unknown }
  | { kind: "tool_end"; id: string; output?: string }
  /** Adds to the attempt's spend, unless the last one had the same `id`. */
  | { kind: "spend"; id?: string; spend: Spend }
  | { kind: "total_spend"; spend: Spend }
  /** The exact spend since the last of these, in place of each `spend` between them. */
  | { kind: "turn_spend"; spend: Spend }
  /** The tokens of the whole conversation, with those of its earlier starts. */
  | { kind: "conversation_spend"; spend: Spend }
  | { kind: "conversation"; name: string }
  | { kind: "usage"; readings: UsageReading[] }
  /** A usage window has run out. It matters only if the agent then fails. */
  | { kind: "limit"; window?: LimitWindow; resetsAt?: number }
  /** A request failed, and the agent is trying again. */
  | { kind: "retry"; error: ReportedError }
  /** The agent has given up, unless it goes on to say or do something. */
  | { kind: "error"; error: ReportedError }
  /** What runs in the background. The agent takes another turn when it has ended. */
  | { kind: "background"; agents: number; commands: number }
  /** The agent has nothing more to do, and should exit. */
  | { kind: "finished" };

export const environmentSchema = z.record(z.string(), z.coerce.string()).default({});

/** The settings that every built-in agent takes. */
export const commonConfig = z.object({
  executable: z.string().min(1).optional(),
  extraArgs: z.array(z.string()).default([]),
  env: environmentSchema,
  apiKey: z.string().optional(),
});

interface AgentCommand {
  binary: string;
  args: string[];
  /** The variable in which the agent looks for `apiKey`. */
  keyVariable?: string;
  /** The arguments that differ from one start to the next, which go last. */
  startArgs?: (start: Invocation) => string[];
}

/** The set-up of an agent that takes `--model` and reads its prompt from stdin. */
export function commandSetup(config: z.infer<typeof commonConfig>, command: AgentCommand): Setup {
  const { apiKey, env, executable, extraArgs } = config;
  return {
    binary: executable ?? command.binary,
    args: (start) => [
      ...command.args,
      ...extraArgs,
      ...option("--model", start.model),
      ...(command.startArgs?.(start) ?? []),
    ],
    env: apiKey && command.keyVariable ? { ...env, [command.keyVariable]: apiKey } : env,
  };
}

/** A flag with its value, or nothing if there is no value. */
export function option(flag: string, value: string | undefined): string[] {
  return value ? [flag, value] : [];
}
