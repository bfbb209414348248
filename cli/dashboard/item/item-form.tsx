import { useState } from "preact/hooks";
import type { Item } from "../../../schemas/backlog.ts";
import type { Place } from "../../../schemas/dashboard.ts";
import { dependenciesOf } from "../../../schemas/item-facts.ts";
import { ITEM_TYPES, PRIORITIES } from "../../../schemas/item-values.ts";
import { post } from "../shell/api.ts";
import { Dialog, fieldsOf, Problem, useAction } from "../shell/parts.tsx";

interface Props {
  place: Place;
  /** The item to edit. Without one, the form adds an item. */
  item?: Item;
  onClose(this: void): void;
}

const listOf = (text: string, separator: string) =>
  text.split(separator).flatMap((part) => part.trim() || []);

const PARSERS: Record<string, (text: string) => unknown> = {
  priority: Number,
  acceptanceCriteria: (text) => listOf(text, "\n"),
  dependsOn: (text) => listOf(text, ","),
};

export function ItemForm({ place, item, onClose }: Props) {
  const { busy, error, run } = useAction();
  const [initial] = useState(item);
  // Only what was touched is sent. A form cannot hold every value exactly, such as a criterion of
  // two lines, and the other fields may have changed since it was opened.
  const [touched] = useState(new Set<string>());

  function save(field: (name: string) => string) {
    const fields = Object.fromEntries(
      [...touched].map((name) => [name, (PARSERS[name] ?? String)(field(name))]),
    );
    run(() => post(item ? "edit" : "add", { ...place, id: item?.id }, fields), onClose);
  }
  const named = (name: string) => ({ name, onInput: () => touched.add(name) });

  return (
    <Dialog title={item ? `Edit item ${item.id}` : "Add an item"} onClose={onClose}>
      <form onSubmit={(event) => save(fieldsOf(event))}>
        <label>
          Title <input {...named("title")} defaultValue={initial?.title} required autofocus />
        </label>
        <div class="fields">
          <label>
            Type
            <select {...named("type")}>{choices(ITEM_TYPES, initial?.type ?? "feature")}</select>
          </label>
          <label>
            Priority
            <select {...named("priority")}>{choices(PRIORITIES, initial?.priority ?? 2)}</select>
          </label>
          <label>
            Depends on
            <input
              {...named("dependsOn")}
              defaultValue={initial && dependenciesOf(initial).join(", ")}
              placeholder="001, 002"
            />
          </label>
        </div>
        <label>
          Description
          <textarea {...named("description")} rows={7} defaultValue={initial?.description} />
        </label>
        <label>
          Acceptance criteria, one a line
          <textarea
            {...named("acceptanceCriteria")}
            rows={6}
            defaultValue={initial?.acceptanceCriteria.join("\n")}
          />
        </label>
        <label>
          Notes <textarea {...named("notes")} rows={2} defaultValue={initial?.notes} />
        </label>
        <Problem text={error} />
        <footer>
          <button class="primary" disabled={busy}>
            {item ? "Save" : "Add"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

function choices<T extends string | number>(values: readonly T[], chosen: T) {
  return values.map((value) => <option selected={value === chosen}>{value}</option>);
}
