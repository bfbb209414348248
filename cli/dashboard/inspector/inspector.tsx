import "./inspector.css";
import { useState } from "preact/hooks";
import type { Transition } from "../../../schemas/dashboard.ts";
import type { ProjectProps } from "../project/project.tsx";
import { RunChoice } from "../project/run-choice.tsx";
import { Icon } from "../shell/icon.tsx";
import { useView } from "../shell/live.ts";
import { Problem } from "../shell/parts.tsx";
import { move, RUN_START } from "../shell/route.ts";
import { Statechart } from "./chart.tsx";
import { EventButtons } from "./event-buttons.tsx";
import { ReplayBar } from "./replay-bar.tsx";
import { TransitionDetail, TransitionList } from "./transitions.tsx";

const MACHINES = [
  { machine: "loop", title: "Loop" },
  { machine: "item", title: "Item" },
  { machine: "queue", title: "Merge queue" },
] as const;

export function Inspector(props: ProjectProps) {
  const { place, route, status } = props;
  const { run, at, verify } = route;
  /** Without a position, the page follows the run's end. */
  const seek = (to: number | undefined) =>
    move({ ...RUN_START, page: route.page, at: to?.toString() });
  /** The actor whose details are shown. Unset, it is the one that moved last. */
  const [pinned, setPinned] = useState<string>();
  const [enlarged, setEnlarged] = useState<Transition["machine"]>();
  const { data: frame, error } = useView("frame", { ...place, run, at, verify }, "run");
  if (!frame) return <Problem text={error} />;

  const actors = {
    loop: [frame.loop ?? []].flat(),
    item: frame.items,
    queue: [frame.queue ?? []].flat(),
  };
  const focus =
    Object.values(actors)
      .flat()
      .find((actor) => nameOf(actor) === pinned) ?? frame.recent[0];
  const chip = (actor: Transition) => (
    <button
      key={nameOf(actor)}
      class="chip"
      aria-pressed={nameOf(actor) === pinned}
      title="Keep its event and context in view"
      onClick={() => setPinned(nameOf(actor) === pinned ? undefined : nameOf(actor))}
    >
      {actor.itemId && <code>{actor.itemId}</code>} {actor.itemId ? lastName(actor.to) : actor.to}
    </button>
  );

  return (
    <div class="inspector">
      <div class="panel toolbar replay">
        <RunChoice {...props} />
        <ReplayBar
          frame={frame}
          at={at ? Number(at) : verify ? frame.position : undefined}
          live={status.lock.alive && !run}
          onSeek={seek}
        />
      </div>
      {MACHINES.filter(({ machine }) => machine === (enlarged ?? machine)).map(
        ({ machine, title }) => (
          <section
            key={`${machine} ${enlarged}`}
            class={`panel machine ${machine} ${enlarged ? "enlarged" : ""}`}
          >
            <header>
              <h2>{title}</h2>
              <div class="chips">
                {actors[machine].map(chip)}
                {machine === "queue" &&
                  frame.entries.map(({ itemId, stage }) => (
                    <small class="queued">
                      <code>{itemId}</code> {stage}
                    </small>
                  ))}
              </div>
              <button
                class="quiet enlarge"
                title={enlarged ? "Show all charts" : `Enlarge the chart: ${title}`}
                onClick={() => setEnlarged(enlarged ? undefined : machine)}
              >
                <Icon name={enlarged ? "minus" : "plus"} />
              </button>
            </header>
            <Statechart machine={machine} actors={actors[machine]} focus={focus} />
          </section>
        ),
      )}
      <aside class="panel">
        {!run && <EventButtons {...props} />}
        <TransitionDetail transition={focus} frame={frame} />
        <TransitionList frame={frame} onSeek={seek} />
      </aside>
    </div>
  );
}

function nameOf({ machine, itemId = "" }: Transition): string {
  return `${machine} ${itemId}`;
}

function lastName(state: string): string {
  return state.slice(state.lastIndexOf(".") + 1);
}
