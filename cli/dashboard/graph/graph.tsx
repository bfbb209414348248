import "./graph.css";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../schemas/error.ts";
import type { ProjectProps } from "../project/project.tsx";
import { Legend, OUTCOMES } from "../shell/badges.tsx";
import { Empty, Problem } from "../shell/parts.tsx";
import { linkWith } from "../shell/route.ts";
import { useZoom } from "../shell/zoom.tsx";
import { type GraphLayout, layOutGraph, NODE } from "./graph-layout.ts";

/** Only what lies within a screen and this much of the scroll position is drawn. */
const MARGIN = 600;
const NO_LAYOUT: GraphLayout = { width: 0, height: 0, nodes: new Map(), edges: [] };

export function Graph({ items }: ProjectProps) {
  const shape = useMemo(
    () => JSON.stringify(items.map((item) => [item.id, item.dependsOn])),
    [items],
  );
  const [layout, setLayout] = useState(NO_LAYOUT);
  const [error, setError] = useState<string>();
  useEffect(() => {
    const stale = new AbortController();
    setError(undefined);
    layOutGraph(items, stale.signal).then(setLayout, (cause: unknown) =>
      setError(`The graph cannot be laid out: ${messageOf(cause)}`),
    );
    return () => stale.abort();
  }, [shape]);
  const { zoom, buttons } = useZoom([0.4, 0.55, 0.75, 1], innerWidth < 640 ? 0.75 : 1);
  const [scroll, setScroll] = useState({ left: 0, top: 0 });
  const [pointed, setPointed] = useState<string>();
  const viewport = useRef<HTMLDivElement>(null);

  // Start where the work is.
  useLayoutEffect(() => {
    const first =
      items.find(({ outcome }) => outcome === "in_progress") ??
      items.find(({ outcome }) => outcome !== "done") ??
      items[0];
    const { x = 0, y = 0 } = layout.nodes.get(first?.id ?? "") ?? {};
    const { clientWidth = 0, clientHeight = 0 } = viewport.current ?? {};
    viewport.current?.scrollTo(
      (x + NODE.width / 2) * zoom - clientWidth / 2,
      y * zoom - clientHeight / 2,
    );
  }, [zoom, layout === NO_LAYOUT]);

  const near = (from: number, to: number, start: number, extent: number) =>
    to * zoom > start - MARGIN && from * zoom < start + extent + MARGIN;
  const drawing = useMemo(() => {
    const edges = layout.edges
      .filter(({ top, bottom }) => near(top, bottom, scroll.top, screen.height))
      .map(({ from, to, path }) => (
        <path d={path} class={pointed === from || pointed === to ? "lit" : ""} />
      ));
    const nodes = items.flatMap(({ id, title, outcome }) => {
      const { x = NaN, y = NaN } = layout.nodes.get(id) ?? {};
      if (!near(y, y, scroll.top, screen.height) || !near(x, x, scroll.left, screen.width))
        return [];
      const { label, tone } = OUTCOMES[outcome];
      return (
        <a
          key={id}
          class={`node ${tone}`}
          href={linkWith({ item: id })}
          title={title}
          style={{ translate: `${x}px ${y}px`, ...pixels(NODE, 1) }}
          onPointerEnter={() => setPointed(id)}
          onPointerLeave={() => setPointed(undefined)}
        >
          <small class="clip">
            <code>{id}</code> {label}
          </small>
          <span>{title}</span>
        </a>
      );
    });
    return (
      <div class="drawing" style={{ scale: String(zoom), ...pixels(layout, 1) }}>
        <svg aria-hidden="true">{edges}</svg>
        {nodes}
      </div>
    );
  }, [items, layout, scroll, pointed, zoom, location.hash]);

  return (
    <section class="panel">
      <div class="toolbar">
        <Legend
          outcomes={["done", "in_progress", "needs_human", "blocked", "deferred", "pending"]}
        />
        {buttons}
      </div>
      {items.length === 0 && <Empty>No items yet.</Empty>}
      {layout === NO_LAYOUT && items.length > 0 && !error && <Empty>Laying out…</Empty>}
      <Problem text={error} />
      <div
        class="graph"
        ref={viewport}
        onScroll={({ currentTarget: { scrollLeft: left, scrollTop: top } }) => {
          if (Math.hypot(left - scroll.left, top - scroll.top) > MARGIN / 3)
            setScroll({ left, top });
        }}
      >
        <div class="canvas" style={pixels(layout, zoom)}>
          {drawing}
        </div>
      </div>
    </section>
  );
}

function pixels({ width, height }: { width: number; height: number }, zoom: number) {
  return { width: `${width * zoom}px`, height: `${height * zoom}px` };
}
