import "./home.css";
import { useEffect } from "preact/hooks";
import type { ProjectCard } from "../../../schemas/dashboard.ts";
import { formatCost } from "../../../schemas/format.ts";
import { stageOf } from "../../../schemas/state-labels.ts";
import type { DerivedStatus } from "../../../schemas/status.ts";
import { plural } from "../../../schemas/text.ts";
import { formatWorked } from "../../../schemas/timeline.ts";
import { BacklogProgress, StateBadge } from "../shell/badges.tsx";
import { useView } from "../shell/live.ts";
import { Empty, Problem } from "../shell/parts.tsx";
import { folderName, linkTo } from "../shell/route.ts";

export function Home() {
  const { data, error } = useView("overview", {}, "run");
  // An inspector has no root, and its one project is its home.
  const only = data?.root === undefined ? data?.projects[0] : undefined;
  useEffect(() => {
    if (only)
      location.replace(linkTo({ project: only.project, backlog: only.backlog, tab: "inspector" }));
  }, [only]);

  return (
    <main>
      <Problem text={error} />
      {data?.root && (
        <>
          <h2 class="section-title">Live loops</h2>
          {data.loops.length === 0 && <Empty>No loop is running.</Empty>}
          <Cards cards={data.loops} withItems />
          <h2 class="section-title">
            Projects <small>in {data.root}</small>
          </h2>
          {data.projects.length === 0 && (
            <Empty>
              There is none. Run <code>rauf install</code> in a project here, or start the dashboard
              with <code>--root DIR</code>.
            </Empty>
          )}
          <Cards cards={data.projects} />
        </>
      )}
    </main>
  );
}

function Cards({ cards, withItems }: { cards: ProjectCard[]; withItems?: boolean }) {
  return (
    <div class={withItems ? "cards wide" : "cards"}>
      {cards.map(({ project, backlog, status, problem }) => (
        <a class="panel card" key={project + backlog} href={linkTo({ project, backlog })}>
          <header>
            <h3 class="clip" title={project}>
              {folderName(project)} {backlog !== ".rauf" && <small>{backlog}</small>}
            </h3>
            {status && <StateBadge status={status} />}
          </header>
          {status && <BacklogProgress status={status} />}
          {status && <Facts status={status} />}
          {withItems && (
            <p class="chips">
              {status?.activeItems.map(({ itemId, state }) => (
                <span class="chip">
                  <code>{itemId}</code> {stageOf(state)}
                </span>
              ))}
            </p>
          )}
          {!!status?.backlogSummary.needsHuman && (
            <p class="dot warning">{plural(status.backlogSummary.needsHuman, "open question")}</p>
          )}
          {problem && <p class="trouble">{problem}</p>}
        </a>
      ))}
    </div>
  );
}

function Facts({ status }: { status: DerivedStatus }) {
  const {
    backlogSummary: { done, total },
    elapsed,
    endUnknown,
    costUsd,
    lock,
  } = status;
  return (
    <p class="facts">
      {total > 0 && (
        <span>
          <b>{done}</b> of {total} done
        </span>
      )}
      {elapsed !== null && (
        <span>
          {lock.alive ? "This" : "Last"} run: {formatWorked({ ms: elapsed * 1000, endUnknown })}
          {!!costUsd && `, ${formatCost(costUsd)}`}
        </span>
      )}
    </p>
  );
}
