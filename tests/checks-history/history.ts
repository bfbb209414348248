import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { inspectWork } from "../../services/checks/inspect-work.ts";
import { readPrivateFiles } from "../../services/checks/files/private-files.ts";
import { screenFiles } from "../../services/checks/screen-files.ts";
import { fieldsOf, git, tryGit } from "../../services/git/git.ts";
import { remove } from "../../services/system/files.ts";

export type History = Awaited<ReturnType<typeof openHistory>>;

export interface Commit {
  hash: string;
  base: string;
  message: string;
}

/** What developers have in their `.env`, whatever the project. */
const USUAL_ENV = `NODE_ENV=development
DATABASE_URL=postgres://postgres:postgres@localhost:5432/app
DB_PASSWORD=password
SESSION_SECRET=development
CACHE_KEY=test-cache
API_TOKEN=
`;

/** An empty checkout that borrows the repository's objects. */
export async function openHistory(repository: string, verify: string) {
  const head = await git(repository, ["rev-parse", "HEAD"]);
  const scratch = mkdtempSync(path.join(tmpdir(), "rauf-history-"));
  const top = path.join(scratch, "checkout");
  const gitDir = path.join(top, ".git");
  await git(scratch, ["clone", "--shared", "--no-checkout", path.resolve(repository), top]);
  await git(top, ["symbolic-ref", "HEAD", "refs/heads/no-commit"]);
  writeFileSync(path.join(top, ".gitignore"), ".env.local\n");
  return { scratch, head, verify, top, checkout: { top, gitDir, commonDir: gitDir } };
}

export async function commitsOf({ top, head }: History, count: number): Promise<Commit[]> {
  const log = ["log", "-z", "--no-merges", "--min-parents=1", "--format=%H %P %B", `-${count}`];
  return fieldsOf(await git(top, [...log, head])).map((entry) => {
    const [hash = "", base = "", ...words] = entry.split(" ");
    return { hash, base, message: words.join(" ") };
  });
}

/** Screens the commit's files as if an agent had left them in a workspace. */
export async function screen({ scratch, top, checkout }: History, commit: Commit) {
  const { hash, base, message } = commit;
  const example = await tryGit(top, ["show", `${base}:.env.example`]);
  writeFileSync(path.join(top, ".env.local"), USUAL_ENV + filledIn(example.stdout));

  const directory = path.join(scratch, "workspace");
  remove(directory);
  mkdirSync(directory);
  const diff = ["diff-tree", "-r", "-z", "--name-only", base, hash];
  const added = new Set(fieldsOf(await git(top, [...diff, "--diff-filter=A"])));
  const input = await git(top, [...diff, "--diff-filter=d"]);
  const env = { GIT_INDEX_FILE: path.join(scratch, "index") };
  await git(top, ["read-tree", hash], { env });
  const write = ["checkout-index", `--prefix=${directory}/`, "-z", "--stdin"];
  // A clone may lack its largest files.
  const { ok, stderr } = await tryGit(top, write, { env, input });
  if (!ok) console.log(`${hash.slice(0, 9)} is screened in part: ${stderr.trim()}`);
  const files = fieldsOf(input).map((path) => ({ path, isNew: added.has(path), forced: false }));
  const user = await readPrivateFiles(checkout);
  return screenFiles({ checkout, directory, base, files, user, messages: [message], secrets: [] });
}

/** Keeps the example's defaults, and gives each blank a value. */
function filledIn(example: string): string {
  return example.replace(
    /^(\w+)=(?:\*+|""|)$/gm,
    (_, name: string) => `${name}=${createHash("sha1").update(name).digest("hex")}`,
  );
}

export function inspect({ checkout, verify }: History, { base, message }: Commit, tree: string) {
  return inspectWork({
    checkout,
    projectPath: checkout.top,
    work: { base, tree },
    item: {
      id: "001",
      type: "feature",
      priority: 1,
      status: "pending",
      title: message,
      description: "",
      acceptanceCriteria: [],
    },
    protect: [],
    verifyCommand: verify,
  });
}
