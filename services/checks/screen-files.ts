import type { Checkout } from "../git/checkout.ts";
import { someOf } from "../../schemas/text.ts";
import { groupBy } from "../system/group-by.ts";
import { dependencyFolders } from "./files/dependency-folders.ts";
import { ignoredCopies } from "./files/ignored-copies.ts";
import { largeFiles } from "./files/large-files.ts";
import { nestedRepositories } from "./files/nested-repositories.ts";
import type { UserFiles } from "./files/private-files.ts";
import type { ChangedFile, UnfitFile } from "./files/screening.ts";
import { redactFiles, secretRemover } from "./files/secret-values.ts";

export interface ScreenRequest {
  checkout: Checkout;
  /** The top of the workspace. */
  directory: string;
  base: string;
  files: ChangedFile[];
  user: UserFiles;
  /** The agent's commit messages and its summary. */
  messages: string[];
  /** Those of rauf's environment and the agents' settings. */
  secrets: string[];
}

export interface Screened {
  /** These stay out of the tree. A folder ends with a slash. `keep` asks to save a copy. */
  heldBack: { path: string; keep: boolean }[];
  /** The request's, without secrets. */
  messages: string[];
  /** Each fails the attempt, and is written for the retry's prompt. */
  problems: string[];
}

/**
 * Decides which of an agent's files git may hash, because what enters the user's object store stays
 * there. A secret in a text file is overwritten in the workspace, so that the other edits survive.
 */
export async function screenFiles(request: ScreenRequest): Promise<Screened> {
  const { user } = request;
  const secrets = [...request.secrets, ...user.files.flatMap((file) => file.secrets)];
  const removeSecrets = secretRemover(request, secrets);

  const unfit: UnfitFile[] = [];
  let { files } = request;
  for (const check of [dependencyFolders, nestedRepositories, ignoredCopies, largeFiles]) {
    const found = await check({ ...request, files }, user);
    const paths = new Set(found.map(({ path }) => path));
    const folders = [...paths].filter((path) => path.endsWith("/"));
    files = files.filter(
      ({ path }) => !paths.has(path) && !folders.some((folder) => path.startsWith(folder)),
    );
    unfit.push(...found);
  }
  unfit.push(...(await redactFiles({ ...request, files }, removeSecrets)));

  const messages = await Promise.all(request.messages.map((text) => removeSecrets(text)));
  const problems = [...groupBy(unfit, ({ problem }) => problem)].flatMap(([problem, found]) =>
    problem ? `${someOf(found.map(({ path }) => path))}: ${problem}` : [],
  );
  if (messages.some((message, index) => message !== request.messages[index])) {
    problems.push("A commit message or the summary held a secret. Never write its value.");
  }
  return {
    heldBack: unfit
      .filter(({ action }) => action !== "redacted")
      .map(({ path, action }) => ({ path, keep: action === "keep" })),
    messages,
    problems: await Promise.all(problems.map((text) => removeSecrets(text))),
  };
}
