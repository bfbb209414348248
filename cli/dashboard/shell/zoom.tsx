import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

export function useZoom(levels: number[], initial: number) {
  const [zoom, setZoom] = useState(initial);
  const button = (step: number, title: string, icon: "plus" | "minus") => {
    const level = levels[levels.indexOf(zoom) + step];
    return (
      <button class="quiet" title={title} disabled={!level} onClick={() => setZoom(level ?? zoom)}>
        <Icon name={icon} />
      </button>
    );
  };
  const buttons = (
    <span class="zoom">
      {button(-1, "Zoom out", "minus")}
      {button(1, "Zoom in", "plus")}
    </span>
  );
  return { zoom, buttons };
}
