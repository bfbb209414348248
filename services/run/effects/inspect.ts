import { failure } from "../../../machines/item/failure.ts";
import type { Inspection } from "../../../machines/item/item-effects.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { someOf } from "../../../schemas/text.ts";
import type { Work } from "../../../schemas/work.ts";
import { findItem } from "../../backlog/transitions.ts";
import { inspectWork } from "../../checks/inspect-work.ts";
import { hasSameWording } from "../../store/parked.ts";
import type { RunScope } from "./run-scope.ts";

const CONSENT =
  /^\W*(y|yes|yep|ok|okay|sure|fine|allow(ed)?|approved?|agreed?|go ahead|land it)\b/i;

export const REWORDED = failure("reworded", "The item was reworded while its agent worked.");

export async function inspect(
  scope: RunScope,
  { itemId, work }: { itemId: string; work: Work },
): Promise<Inspection> {
  const {
    checkout,
    projectPath,
    marker,
    options: { verifyCommand },
  } = scope;
  const item = findItem(scope.store.read(), itemId);
  if (!hasSameWording(work, item)) return { failure: REWORDED, notes: [] };
  const protect = marker.options?.protect ?? [];
  const { failures, notes, weakened } = await inspectWork({
    checkout,
    projectPath,
    work,
    item,
    protect,
    verifyCommand,
  });
  const [reason, ...more] = failures;
  if (reason !== undefined) return { failure: failure("work", reason, more.join("\n")), notes };
  if (work.ignoredEdits) {
    const { files, folder } = work.ignoredEdits;
    notes.push(
      `The agent wrote ignored files, which are in no commit: ${someOf(files)}. Copies are in ${folder}`,
    );
  }
  if (!weakened || verifyCommand === "")
    return { notes: [...notes, ...(weakened ? [weakened.facts] : [])] };
  return isAllowed(weakened.files, work, item)
    ? { notes: [...notes, `${weakened.facts} A human has allowed that.`] }
    : { notes, weakened };
}

function isAllowed(files: string[], { askedAbout }: Work, { humanAnswer }: Item): boolean {
  return (
    humanAnswer !== undefined &&
    CONSENT.test(humanAnswer) &&
    files.every((file) => askedAbout.includes(file))
  );
}
