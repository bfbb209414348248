import type { Item } from "../../../schemas/backlog.ts";
import { isRejected } from "../../../schemas/item-facts.ts";
import { oneLine, plain } from "../../../schemas/text.ts";
import { tryGit } from "../../git/git.ts";
import type { Comment, PullRequest } from "../api/forge.ts";
import { titleOf } from "../body.ts";
import { commitsIn } from "../commits.ts";
import { requireForge } from "../remote.ts";
import type { Visit } from "../visit.ts";
import { take, type Taken, takenIds } from "./take.ts";

const LONGEST_COMMENT = 16_000;

/** Nothing of a comment is stored or shown unless its author may write to the repository. */
export async function takeComments(visit: Visit, pullRequest: PullRequest): Promise<Taken[]> {
  const { remote } = visit;
  const forge = requireForge(remote);
  const known = new Set(takenIds(visit));
  const comments = (await forge.reviewComments(pullRequest)).filter(({ url }) => !known.has(url));
  const access = new Map<string, boolean | undefined>();
  const taken: Taken[] = [];
  for (const comment of comments) {
    const { author, url, text } = comment;
    if (!access.has(author)) access.set(author, await forge.mayWrite(author));
    if (access.get(author)) {
      const feedback = {
        externalId: url,
        title: titleOf([`Review: ${oneLine(text, 70)}`]),
        text: wording(comment),
      };
      taken.push(...(await take(visit, pullRequest, feedback, await itemAbout(visit, comment))));
    } else if (access.get(author) === false) {
      remote.notify(`Left out ${url}: ${oneLine(author)} has no write access.`);
    } else {
      remote.notify(
        `Left out ${url}: the forge tells only an administrator whether ${oneLine(author)} has write access. Use an administrator's token.`,
      );
    }
  }
  return taken;
}

function wording({ author, text, place }: Comment): string {
  const line = place?.line ? `, line ${place.line} in commit ${place.commit.slice(0, 7)}` : "";
  const about = place ? `${place.file}${line}` : "the pull request";
  const rest = text.length > LONGEST_COMMENT ? "\n\n(The rest is cut.)" : "";
  return plain(`${author} reviewed ${about}:\n\n${text.slice(0, LONGEST_COMMENT).trim()}${rest}`);
}

/** The branch's item that wrote the line, or else the last that changed the file. */
async function itemAbout(
  { paths, store, remote, branch }: Visit,
  { place }: Comment,
): Promise<Item | undefined> {
  if (!place || !/^[\da-f]+$/.test(place.commit)) return undefined;
  const { file, line, commit } = place;
  const isKnown = (await tryGit(remote.top, ["cat-file", "-e", commit])).ok;
  const range = `${branch.baseCommit}..${isKnown ? commit : "HEAD"}`;
  // No run would take the feedback to a rejected item.
  const items = store.read().items.filter((item) => !isRejected(item));
  const commits = (await commitsIn(paths, range, file)).filter(({ itemId }) =>
    items.some(({ id }) => id === itemId),
  );
  const blame =
    line &&
    (await tryGit(remote.top, ["blame", "--porcelain", `-L${line},${line}`, commit, "--", file]));
  const author = blame ? commits.find(({ sha }) => blame.stdout.startsWith(sha)) : undefined;
  const id = (author ?? commits.at(-1))?.itemId;
  return items.find((item) => item.id === id);
}
