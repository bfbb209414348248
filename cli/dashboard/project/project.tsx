import "./project.css";
import type { ItemRow, Place, Views } from "../../../schemas/dashboard.ts";
import { Graph } from "../graph/graph.tsx";
import { Inspector } from "../inspector/inspector.tsx";
import { ItemSheet } from "../item/item-sheet.tsx";
import { useView } from "../shell/live.ts";
import { Problem } from "../shell/parts.tsx";
import { linkWith, type Route } from "../shell/route.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { BacklogList } from "./backlog-list.tsx";
import { Heading } from "./heading.tsx";
import { Questions } from "./questions.tsx";
import { Workers } from "./workers.tsx";

/** What every part of a project's page is given. */
export interface ProjectProps {
  place: Place;
  route: Route;
  status: Views["status"];
  items: ItemRow[];
}

const TABS = [
  { name: "backlog", label: "Backlog", Content: BacklogList },
  { name: "graph", label: "Graph", Content: Graph },
  { name: "timeline", label: "Timeline", Content: Timeline },
  { name: "inspector", label: "Inspector", Content: Inspector },
] as const;

export function Project({ place, route }: Pick<ProjectProps, "place" | "route">) {
  const { data: status, error } = useView("status", { ...place }, "run");
  const { data: items, error: itemsError } = useView("items", { ...place }, "backlog");
  if (!status || !(items ?? itemsError)) {
    return (
      <main>
        <Problem text={error} />
      </main>
    );
  }
  const props = { place, route, status, items: items ?? [] };
  const tab = TABS.find(({ name }) => name === route.tab) ?? TABS[0];
  return (
    <main>
      <Heading {...props} />
      <Problem text={status.error ?? itemsError} />
      <nav class="tabs">
        {TABS.map(({ name, label }) => (
          <a href={linkWith({ tab: name })} aria-current={name === tab.name && "page"}>
            {label}
            {name === "backlog" && status.backlogSummary.needsHuman > 0 && (
              <span class="count warning" title="Open questions">
                {status.backlogSummary.needsHuman}
              </span>
            )}
          </a>
        ))}
      </nav>
      {tab.name === "backlog" && <Questions {...props} />}
      {tab.name === "backlog" && <Workers {...props} />}
      <tab.Content {...props} />
      {route.item && <ItemSheet key={route.item} id={route.item} {...props} />}
    </main>
  );
}
