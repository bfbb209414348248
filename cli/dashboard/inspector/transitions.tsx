import { useState } from "preact/hooks";
import type { Frame, Transition } from "../../../schemas/dashboard.ts";
import { clock } from "../shell/clock.ts";
import { Empty } from "../shell/parts.tsx";
import { linkWith } from "../shell/route.ts";

export function TransitionDetail({ transition, frame }: { transition?: Transition; frame: Frame }) {
  if (!transition) return <Empty>This run has no transition yet.</Empty>;
  const { seq, itemId, from, to, trigger, timestamp, failedVerify, context = {} } = transition;
  const detail = frame.details[seq] ?? { event: { type: trigger }, context };
  return (
    <section class="detail">
      <h3>
        {itemId === undefined ? (
          transition.machine === "loop" ? (
            "Loop"
          ) : (
            "Merge queue"
          )
        ) : (
          <a href={linkWith({ item: itemId })}>Item {itemId}</a>
        )}
        <time>{clock(timestamp)}</time>
      </h3>
      <p class="move">
        {from || "start"} → <b>{to}</b>
      </p>
      {failedVerify !== undefined && (
        <>
          <h3 class="failure">Verify failed</h3>
          <pre class="output verify">{frame.outputs[failedVerify] || "It printed nothing."}</pre>
        </>
      )}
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
  const [filtered, setFiltered] = useState(false);
  if (frame.recent.length === 0) return null;
  return (
    <section class="history">
      <h3>
        Transitions
        {frame.failures.length > 0 && (
          <button class="chip" aria-pressed={filtered} onClick={() => setFiltered(!filtered)}>
            Failed verifies <small>{frame.failures.length}</small>
          </button>
        )}
      </h3>
      <div>
        {(filtered ? frame.failures : frame.recent).map((step) => (
          <button
            key={step.seq}
            class={step.failedVerify === undefined ? "" : "failure"}
            aria-current={step.position === frame.position}
            onClick={() => onSeek(step.position)}
          >
            <code>{step.itemId ?? step.machine}</code>
            <span class="clip">
              {step.failedVerify !== undefined && "✗ "}
              {step.to}
            </span>
            <time>{clock(step.timestamp)}</time>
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
