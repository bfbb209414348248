import * as fs from "node:fs";
import path from "node:path";
import { tryGit } from "../../git/git.ts";
import { writeAtomic } from "../../system/files.ts";
import { isGuessable, REDACTED, secretLines } from "../../system/secrets.ts";
import { hasPrivateName } from "./private-files.ts";
import { contentOf, type UnfitFile, type Screening } from "./screening.ts";

/** With `latin1`, the text is a file's bytes, one to a character. */
type RemoveSecrets = (text: string, encoding?: "utf8" | "latin1") => Promise<string>;

/** Overwrites the secrets in text files, and finds the other files that hold one. */
export async function redactFiles(
  { directory, files }: Screening,
  removeSecrets: RemoveSecrets,
): Promise<UnfitFile[]> {
  const unfit: UnfitFile[] = [];
  for (const { path: name, isNew } of files) {
    const file = path.join(directory, name);
    const text = contentOf(file)?.toString("latin1") ?? "";
    const redacted = await removeSecrets(text, "latin1");
    const isInName = (await removeSecrets(name)) !== name;
    if (redacted === text && !isInName) continue;

    // A changed copy of a private file may hold more secrets than those that are known.
    const isSource = !isInName && !text.includes("\0") && !(isNew && hasPrivateName(name));
    const isRedacted = isSource && overwrite(file, redacted);
    unfit.push({
      path: name,
      action: isRedacted ? "redacted" : "keep",
      problem: isRedacted
        ? `a secret stood here, and now reads ${REDACTED}. Read it from the environment instead, or use a made-up value.`
        : "this holds a secret, and is not committed. Delete it, ignore it, or make it without the secret.",
    });
  }
  return unfit;
}

/** A value that the base commit holds, such as a default from `.env.example`, is no secret. */
export function secretRemover({ checkout, base }: Screening, secrets: string[]): RemoveSecrets {
  const known = secretLines(secrets).filter((secret) => !isGuessable(secret));
  const searches = new Map<string, Promise<{ ok: boolean }>>();
  const isInBase = async (secret: string) => {
    // `--textconv` lets git read what git-crypt has encrypted.
    const args = ["grep", "--quiet", "--textconv", "--fixed-strings", "-f", "-", base, "--"];
    const search = searches.get(secret) ?? tryGit(checkout.top, args, { input: secret });
    searches.set(secret, search);
    return (await search).ok;
  };
  return async (text, encoding = "utf8") => {
    let rest = text;
    for (const secret of known) {
      const written = Buffer.from(secret).toString(encoding);
      if (rest.includes(written) && !(await isInBase(secret))) {
        rest = rest.replaceAll(written, REDACTED);
      }
    }
    return rest;
  };
}

function overwrite(file: string, bytes: string): boolean {
  try {
    writeAtomic(file, Buffer.from(bytes, "latin1"), { mode: fs.statSync(file).mode, sync: false });
    return true;
  } catch {
    return false;
  }
}
