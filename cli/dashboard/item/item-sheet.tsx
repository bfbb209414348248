import "./item.css";
import { useState } from "preact/hooks";
import type { ProjectProps } from "../project/project.tsx";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { OutcomeBadge } from "../shell/badges.tsx";
import { useView } from "../shell/live.ts";
import { Dialog, Problem } from "../shell/parts.tsx";
import { go } from "../shell/route.ts";
import { formatSpend } from "../../../schemas/format.ts";
import { ItemDiff } from "./item-diff.tsx";
import { ItemForm } from "./item-form.tsx";
import { TranscriptPane, Verify } from "./item-output.tsx";
import { Overview } from "./item-overview.tsx";
import { RejectDialog, ReworkDialog } from "./verdict-dialogs.tsx";

const SECTIONS = ["Overview", "Activity", "Verify", "Diff"] as const;

export function ItemSheet({ id, ...project }: ProjectProps & { id: string }) {
  const { place, status, items } = project;
  const query = { ...place, id };
  const { data: item, error } = useView("item", query, "backlog");
  const history = useView("history", query, "run").data;
  const active = status.activeItems.find(({ itemId }) => itemId === id);
  const [section, setSection] = useState<(typeof SECTIONS)[number]>(
    active ? "Activity" : "Overview",
  );
  const [dialog, setDialog] = useState<"edit" | "rework" | "reject">();
  const close = () => setDialog(undefined);
  const row = items.find((candidate) => candidate.id === id);
  const action = useAction([row?.outcome]);
  const title = (
    <>
      <code>{id}</code> {row?.title}
    </>
  );

  return (
    <>
      <Dialog sheet title={title} onClose={() => go({ item: undefined })}>
        <Problem text={error} />
        {action.problem}
        {item && row && (
          <>
            <div class="item-facts">
              <p class="facts">
                <OutcomeBadge outcome={row.outcome} />
                <span>{item.type}</span>
                <span>priority {item.priority}</span>
                {history && <span>{formatSpend(history.spend, status.costIsEstimate)}</span>}
              </p>
              {item.status === "blocked" && row.outcome !== "needs_human" && (
                <button
                  disabled={action.busy}
                  onClick={() => action.run(() => postAction("unblock", query))}
                >
                  Unblock
                </button>
              )}
              {(row.outcome === "done" || row.outcome === "rejected") && (
                <button onClick={() => setDialog("rework")}>Rework</button>
              )}
              {row.outcome === "done" && (
                <button disabled={status.lock.alive} onClick={() => setDialog("reject")}>
                  Reject
                </button>
              )}
              <button onClick={() => setDialog("edit")}>Edit</button>
            </div>
            <nav class="tabs">
              {SECTIONS.map((name) => (
                <button aria-current={name === section} onClick={() => setSection(name)}>
                  {name}
                </button>
              ))}
            </nav>
            {section === "Overview" && (
              <Overview {...project} item={item} row={row} attempts={history?.attempts ?? []} />
            )}
            {section === "Activity" && <TranscriptPane query={query} status={status} />}
            {section === "Verify" && history && <Verify result={history.verify} />}
            {section === "Diff" && <ItemDiff query={query} stage={active?.state ?? item.status} />}
          </>
        )}
      </Dialog>
      {dialog === "edit" && item && <ItemForm place={place} item={item} onClose={close} />}
      {dialog === "rework" && <ReworkDialog place={place} id={id} onClose={close} />}
      {dialog === "reject" && <RejectDialog place={place} id={id} onClose={close} />}
    </>
  );
}
