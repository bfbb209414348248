import { existsSync, mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";
import { userDirectory } from "../../store/paths.ts";
import { sandboxFolders } from "../../store/home-files.ts";
import { isInside, listDirectory, readText } from "../../system/files.ts";
import { checksum } from "../../system/safe-name.ts";
import type { Workspace } from "../workspace.ts";
import { TOOL_FOLDERS } from "./caches.ts";
import { AGENT_LOGINS, hiddenPaths } from "./credentials.ts";
import { expandPath, findProgram, realPath } from "./find-paths.ts";

/** What a command may do at a path and below it. The rule for the longest path applies. */
export interface Rule {
  path: string;
  access: "read" | "write" | "none";
  /** What is shown at the path, if not what is really there. */
  source?: string;
}

interface AgentPaths {
  read?: string[];
  write?: string[];
  frozen?: string[];
}

/** The rules for one command, shortest path first. What they do not name can only be read. */
export function rulesFor(workspace: Workspace, env: Environment, agent: AgentPaths): Rule[] {
  const { read = [], write = [], sockets = [] } = workspace.settings.sandboxAllow;
  const paths = (texts: string[] = []) => texts.flatMap((text) => expandPath(text, env));
  const rules = (access: Rule["access"], texts?: string[]): Rule[] =>
    paths(texts)
      .flatMap((file) => realPath(file) ?? [])
      .map((file) => ({ path: file, access }));

  // Some agents unpack their program into their cache, so that is the sandbox's own too.
  const caches = paths(["$XDG_CACHE_HOME"]);
  const state = paths(agent.write).filter((file) => !caches.some((each) => isInside(each, file)));
  const tools = TOOL_FOLDERS.filter(({ program }) => program && findProgram(program));
  const wanted = tools.flatMap(({ replaced = [], shared = [] }) => [...replaced, ...shared]);
  const writable = [...state, ...paths(write)];
  [...paths(wanted), ...writable].forEach(makeFolder);
  const otherLogins = paths(AGENT_LOGINS).filter((file) => !writable.includes(path.dirname(file)));

  const basics = [
    ...rules("read", [homedir()]),
    ...rules("write", ["/tmp", "/var/tmp", tmpdir(), "$TMPDIR"]),
  ];
  // People set such variables as KUBECONFIG to /dev/null, and XDG_RUNTIME_DIR to /tmp.
  const canCover = ({ path: file }: Rule) =>
    !isInside("/dev", file) && !basics.some((rule) => rule.path === file);
  return inOrder([
    ...basics,
    ...TOOL_FOLDERS.flatMap(({ replaced, shared }) => [
      ...rules("write", replaced).filter(canCover).map(withOwnFolder),
      ...rules("write", shared),
    ]),
    ...rules("none", [...hiddenPaths(), ...otherLogins]).filter(canCover),
    ...rules("read", [...read, ...sockets, ...(agent.read ?? [])]),
    ...rules("write", state),
    ...rules("read", agent.frozen),
    ...rules("write", write),
    ...rules("none", [userDirectory(), path.dirname(path.dirname(workspace.records))]),
    ...rules("read", [workspace.records, ...userRepository(workspace)]),
    ...rules("write", [workspace.directory]),
  ]);
}

/** Of two rules for one path, the later one counts. */
export function inOrder(rules: Rule[]): Rule[] {
  const byPath = new Map(rules.map((rule) => [rule.path, rule]));
  return [...byPath.values()].toSorted((one, other) => one.path.length - other.path.length);
}

export function ruleAt(rules: Rule[], file: string): Rule | undefined {
  return rules.findLast((rule) => isInside(rule.path, file));
}

function withOwnFolder(rule: Rule): Rule {
  const name = `${path.basename(rule.path).replace(/^\./, "")}-${checksum(rule.path)}`;
  const source = path.join(sandboxFolders().caches, name);
  mkdirSync(source, { recursive: true, mode: 0o700 });
  return { ...rule, source };
}

/** The git directory and all of its working trees. */
function userRepository({ checkout: { top, commonDir } }: Workspace): string[] {
  const worktrees = path.join(commonDir, "worktrees");
  const linked = listDirectory(worktrees).map(
    (name) => readText(path.join(worktrees, name, "gitdir"))?.trim() ?? "",
  );
  const entries = [commonDir, ...linked].filter((entry) => path.basename(entry) === ".git");
  return [top, commonDir, ...entries.map((entry) => path.dirname(entry))];
}

/** Only what exists can be mounted. A name with an extension is taken for a file. */
function makeFolder(folder: string): void {
  if (existsSync(folder) || path.extname(folder)) return;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    // The command could not have made it either.
  }
}
