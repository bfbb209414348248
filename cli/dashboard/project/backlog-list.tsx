import { useMemo, useState } from "preact/hooks";
import type { ItemRow } from "../../../schemas/dashboard.ts";
import { ItemForm } from "../item/item-form.tsx";
import { OutcomeBadge, OUTCOMES } from "../shell/badges.tsx";
import { useDraft } from "../shell/draft.ts";
import { Icon } from "../shell/icon.tsx";
import { Empty } from "../shell/parts.tsx";
import { linkWith } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";

const PAGE = 100;

export function BacklogList({ place, items }: ProjectProps) {
  const {
    typed: { search = "" },
    field,
  } = useDraft(place, "list");
  const [filter, setFilter] = useState<string>();
  const [limit, setLimit] = useState(PAGE);
  const [adding, setAdding] = useState(false);

  const filters = useMemo(() => {
    const counts = Object.entries(OUTCOMES).map(([name, { label }]) => {
      return { name, label, count: items.filter(({ outcome }) => outcome === name).length };
    });
    const present = counts.filter(({ name, count }) => count > 0 || name === filter);
    return [{ name: undefined, label: "All", count: items.length }, ...present];
  }, [items, filter]);
  const matches = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    return items
      .filter(({ outcome }) => outcome === (filter ?? outcome))
      .filter(({ id, title }) => `${id} ${title}`.toLowerCase().includes(wanted));
  }, [items, filter, search]);
  const rows = useMemo(() => matches.slice(0, limit).map(row), [matches, limit, location.hash]);

  return (
    <section class="panel">
      <div class="toolbar">
        <div class="filters">
          {filters.map(({ name, label, count }) => (
            <button class="quiet" aria-pressed={name === filter} onClick={() => setFilter(name)}>
              {label} <small>{count}</small>
            </button>
          ))}
        </div>
        <input
          type="search"
          placeholder="Search"
          aria-label="Search"
          {...field("search")}
          // Escape would empty the field.
          onKeyDown={(event) => event.key === "Escape" && event.preventDefault()}
        />
        <button onClick={() => setAdding(true)}>
          <Icon name="plus" /> Add item
        </button>
      </div>
      <div>{rows}</div>
      {matches.length === 0 && (
        <Empty>{items.length > 0 ? "No item matches." : "No items yet."}</Empty>
      )}
      {matches.length > limit && (
        <button class="quiet more" onClick={() => setLimit(limit + 2 * PAGE)}>
          Show more <small>{matches.length - limit} left</small>
        </button>
      )}
      {adding && <ItemForm place={place} onClose={() => setAdding(false)} />}
    </section>
  );
}

function row({ id, title, type, priority, outcome, reason, notes, dependsOn }: ItemRow) {
  return (
    <a class="row" key={id} href={linkWith({ item: id })}>
      <code>{id}</code>
      <span class="words">
        <span>{title}</span>
        {reason && <small class="clip">{reason}</small>}
        {notes?.map((note) => (
          <small class="note warning clip">{note}</small>
        ))}
      </span>
      <small class="after clip">{dependsOn.length > 0 && `after ${dependsOn.join(", ")}`}</small>
      <small class="kind">
        {type} · P{priority}
      </small>
      <OutcomeBadge outcome={outcome} />
    </a>
  );
}
