import { useEffect, useState } from "preact/hooks";
import type { Frame } from "../../../schemas/dashboard.ts";
import { Icon } from "../shell/icon.tsx";

const STEP_MS = 450;

interface Props {
  frame: Frame;
  at: number | undefined;
  live: boolean;
  onSeek(this: void, at: number | undefined): void;
}

export function ReplayBar({ frame: { total }, at, live, onSeek }: Props) {
  const position = Math.min(at ?? total, total);
  const [playing, setPlaying] = useState(false);
  const seek = (to: number) => onSeek(to < total ? to : undefined);
  useEffect(() => {
    if (at === undefined) setPlaying(false);
    const timer = playing && at !== undefined ? setTimeout(() => seek(at + 1), STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [playing, at]);
  function togglePlay() {
    if (at === undefined) seek(1);
    setPlaying(!playing);
  }

  return (
    <>
      <span class="steps">
        <button
          class="quiet"
          title="Step back"
          disabled={position < 2}
          onClick={() => seek(position - 1)}
        >
          <Icon name="back" />
        </button>
        <button
          class="quiet"
          title={playing ? "Pause" : "Replay"}
          disabled={total < 2}
          onClick={togglePlay}
        >
          <Icon name={playing ? "pause" : "play"} />
        </button>
        <button
          class="quiet"
          title="Step forward"
          disabled={position >= total}
          onClick={() => seek(position + 1)}
        >
          <Icon name="forward" />
        </button>
      </span>
      <input
        type="range"
        aria-label="Transition"
        min={Math.min(1, total)}
        max={total}
        value={position}
        onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
      />
      <small class="position">
        {position} / {total}
      </small>
      <button class="quiet" aria-pressed={at === undefined} onClick={() => onSeek(undefined)}>
        {live ? <span class="dot success alive">Live</span> : "End"}
      </button>
    </>
  );
}
