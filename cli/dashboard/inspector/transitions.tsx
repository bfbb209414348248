import type { Frame, Transition } from "../../../schemas/dashboard.ts";
import { Empty } from "../shell/parts.tsx";
import { linkWith } from "../shell/route.ts";

export function TransitionDetail({ transition, frame }: { transition?: Transition; frame: Frame }) {
  if (!transition) return <Empty>This run has no transition yet.</Empty>;
  const { seq, itemId, from, to, trigger, context = {} } = transition;
  const detail = frame.details[seq] ?? { event: { type: trigger }, context };
  return (
    <section class="detail">
      <h3>
        {itemId === undefined ? "Loop" : <a href={linkWith({ item: itemId })}>Item {itemId}</a>}
        <time>{clock(transition)}</time>
      </h3>
      <p class="move clip" title={`${from} → ${to}`}>
        {from || "start"} → <b>{to}</b>
      </p>
      <h3>Event</h3>
      <Json name="event" value={detail.event} />
      <h3>Context</h3>
      <Json name="context" value={detail.context} />
    </section>
  );
}

export function TransitionList({
  frame,
  onSeek,
}: {
  frame: Frame;
  onSeek(this: void, at: number): void;
}) {
  if (frame.recent.length === 0) return null;
  return (
    <section class="history">
      <h3>Transitions</h3>
      <div>
        {frame.recent.map((transition, index) => (
          <button key={transition.seq} onClick={() => onSeek(frame.position - index)}>
            <code class="clip">{transition.itemId ?? "loop"}</code>
            <span class="clip">{transition.to}</span>
            <time>{clock(transition)}</time>
          </button>
        ))}
      </div>
    </section>
  );
}

function Json({ name, value }: { name: string; value: unknown }) {
  // The split leaves the keys at the odd places.
  const parts = JSON.stringify(value, null, 2)
    .replace(/^\{\n|\n\}$/g, "")
    .replace(/^ {2}/gm, "")
    .split(/(?<=^ *)"([^"\\]*)":/m);
  return (
    <pre class={`output ${name}`}>
      {parts.map((part, index) => (index % 2 === 1 ? <small>{part}:</small> : part))}
    </pre>
  );
}

function clock({ timestamp }: Transition): string {
  return new Date(timestamp).toTimeString().slice(0, 8);
}
