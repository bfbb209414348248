import "./project.css";
import type { ItemRow, BacklogAddress, Views } from "../../../schemas/dashboard.ts";
import { Graph } from "../graph/graph.tsx";
import { Inspector } from "../inspector/inspector.tsx";
import { ItemSheet } from "../item/item-sheet.tsx";
import { useView } from "../shell/live.ts";
import { Problem } from "../shell/parts.tsx";
import { folderName, linkWith, RUN_START, type Route } from "../shell/route.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { BacklogList } from "./backlog-list.tsx";
import { Heading } from "./heading.tsx";
import { Questions } from "./questions.tsx";
import { ActiveItems } from "./active-items.tsx";

/** What every part of a project's page is given. */
export interface ProjectProps {
  place: BacklogAddress;
  route: Route;
  status: Views["status"];
  items: ItemRow[];
}

const TABS = [
  { name: "backlog", label: "Backlog", Content: BacklogList, ofOneRun: false },
  { name: "graph", label: "Graph", Content: Graph, ofOneRun: false },
  { name: "timeline", label: "Timeline", Content: Timeline, ofOneRun: true },
  { name: "inspector", label: "Inspector", Content: Inspector, ofOneRun: true },
] as const;

/** Once the server has `closed`, what the page has stays readable and its controls are off. */
export function Project({
  place,
  route,
  closed,
}: Pick<ProjectProps, "place" | "route"> & { closed: boolean }) {
  const { data: status, error } = useView("status", { ...place, run: route.run }, "run");
  const { data: items, error: itemsError } = useView("items", { ...place }, "backlog");
  if (!status || !items) {
    return (
      <main>
        {itemsError && <h1 class="clip">{folderName(place.project)}</h1>}
        <Problem text={itemsError ?? error} />
        {error && route.run && <a href={linkWith({ run: undefined })}>To the latest run</a>}
      </main>
    );
  }
  const props = { place, route, status, items };
  const tab = TABS.find(({ name }) => name === route.tab) ?? TABS[0];
  return (
    <main>
      <fieldset disabled={closed}>
        <Heading {...props} />
        <Problem text={route.run ? undefined : status.error} />
        <nav class="tabs">
          {TABS.map(({ name, label, ofOneRun }) => (
            <a
              href={linkWith({
                tab: name,
                ...(!ofOneRun && route.run && { ...RUN_START, run: undefined }),
              })}
              aria-current={name === tab.name && "page"}
            >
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
        {tab.name === "backlog" && <ActiveItems {...props} />}
        <tab.Content key={route.run} {...props} />
      </fieldset>
      {route.item && <ItemSheet key={route.item} id={route.item} {...props} />}
    </main>
  );
}
