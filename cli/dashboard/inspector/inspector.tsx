import "./inspector.css";
import { useState } from "preact/hooks";
import type { Transition } from "../../../schemas/dashboard.ts";
import type { ProjectProps } from "../project/project.tsx";
import { RunChoice } from "../project/run-choice.tsx";
import { useView } from "../shell/live.ts";
import { Problem } from "../shell/parts.tsx";
import { move, RUN_START } from "../shell/route.ts";
import { Statechart } from "./chart.tsx";
import { EventButtons } from "./event-buttons.tsx";
import { ReplayBar } from "./replay-bar.tsx";
import { TransitionDetail, TransitionList } from "./transitions.tsx";

export function Inspector(props: ProjectProps) {
  const { place, route, status } = props;
  const { run, at, verify } = route;
  /** Without a position, the page follows the run's end. */
  const seek = (to: number | undefined) =>
    move({ ...RUN_START, page: route.page, at: to?.toString() });
  /** The actor whose details are shown. Unset, it is the one that moved last. */
  const [pinned, setPinned] = useState<{ itemId?: string }>();
  const { data: frame, error } = useView("frame", { ...place, run, at, verify }, "run");
  if (!frame) return <Problem text={error} />;

  const loops = frame.loop ? [frame.loop] : [];
  const isPinned = (actor: Transition) => pinned !== undefined && actor.itemId === pinned.itemId;
  const focus = [...loops, ...frame.items].find(isPinned) ?? frame.recent[0];
  const chip = (actor: Transition) => (
    <button
      key={actor.itemId}
      class="chip"
      aria-pressed={isPinned(actor)}
      title="Keep its event and context in view"
      onClick={() => setPinned(isPinned(actor) ? undefined : { itemId: actor.itemId })}
    >
      {actor.itemId && <code>{actor.itemId}</code>} {actor.to}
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
      <section class="panel machine">
        <header>
          <h2>Loop</h2>
          <div class="chips">{loops.map(chip)}</div>
        </header>
        <Statechart machine="loop" actors={loops} focus={focus} />
      </section>
      <section class="panel machine">
        <header>
          <h2>Item</h2>
          <div class="chips">{frame.items.map(chip)}</div>
        </header>
        <Statechart machine="item" actors={frame.items} focus={focus} />
      </section>
      <aside class="panel">
        {!run && <EventButtons {...props} />}
        <TransitionDetail transition={focus} frame={frame} />
        <TransitionList frame={frame} onSeek={seek} />
      </aside>
    </div>
  );
}
