import path from "node:path";
import { renderInstructions } from "../../../artifacts/instructions.ts";
import type { Attempt } from "../../../machines/item/item-effects.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { dependenciesOf } from "../../../schemas/item-facts.ts";
import { archivedItems } from "../../backlog/archive.ts";
import { tryGit } from "../../git/git.ts";
import { findCommits } from "../../backlog/item-commits.ts";
import { followUpPrompt, itemPrompt } from "../../prompt/item-prompt.ts";
import { readInstructions } from "../../prompt/prompt-text.ts";
import { readText } from "../../system/files.ts";
import { locate, type Workspace } from "../../workspace/workspace.ts";
import type { RunScope } from "./run-scope.ts";

const DELIVERIES_SHOWN = 10;

export async function promptFor(
  scope: RunScope,
  workspace: Workspace,
  item: Item,
  attempt: Attempt & { continues: boolean },
) {
  const { paths, marker, store } = scope;
  const {
    lastFailure,
    start: { work },
    buildsOn,
  } = attempt;
  const earlier = {
    item,
    lastFailure,
    hasEdits: work !== undefined,
    conflicts: work?.conflicts ?? [],
  };
  if (attempt.continues) return followUpPrompt(earlier);
  return itemPrompt({
    ...earlier,
    instructions: readInstructions(paths, "RAUF.md") ?? renderInstructions(marker.profile),
    // Their work is in the agent's files already.
    items: store
      .read()
      .items.map((other) => (buildsOn.includes(other.id) ? { ...other, status: "done" } : other)),
    backlogFile: path.relative(paths.projectPath, paths.backlog),
    progressFile: path.relative(paths.projectPath, paths.progress),
    progress: readText(locate(workspace, paths.progress)) ?? "",
    deliveries: await deliveriesTo(scope, item),
  });
}

async function deliveriesTo({ paths, store, checkout }: RunScope, item: Item): Promise<string> {
  const ids = dependenciesOf(item).slice(0, DELIVERIES_SHOWN);
  const present = store.read().items.filter(({ id }) => ids.includes(id));
  const archived =
    present.length < ids.length ? archivedItems(paths).filter(({ id }) => ids.includes(id)) : [];
  const commits = [...(await findCommits(paths, [...present, ...archived])).values()];
  if (commits.length === 0) return "";
  const show = ["show", "--no-show-signature", "--name-only", "--format=Commit %h %s%n%b"];
  const { stdout } = await tryGit(checkout.top, [
    ...show,
    ...commits,
    "--",
    ".",
    ":!*backlog.json",
  ]);
  return stdout.replace(/^Rauf-\w+: .*$/gm, "").replace(/\n+/g, "\n");
}
