import type { Item } from "../../../schemas/backlog.ts";
import type { BacklogAddress } from "../../../schemas/dashboard.ts";
import { dependenciesOf } from "../../../schemas/item-facts.ts";
import { ITEM_TYPES, PRIORITIES } from "../../../schemas/item-values.ts";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { useDraft } from "../shell/draft.ts";
import { Dialog } from "../shell/parts.tsx";

interface Props {
  place: BacklogAddress;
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
  // Only what was typed in is sent. A form cannot hold every value exactly, such as a criterion of
  // two lines, and the other fields may have changed since it was opened.
  const { typed, field, discard } = useDraft(place, item ? `edit ${item.id}` : "add");
  const { busy, problem, run } = useAction([JSON.stringify(typed)]);

  function save(event: SubmitEvent) {
    event.preventDefault();
    const fields = Object.fromEntries(
      Object.entries(typed).map(([name, text]) => [name, (PARSERS[name] ?? String)(text)]),
    );
    run(async () => {
      if (!(typed.title ?? item?.title)?.trim()) throw new Error("Give the item a title.");
      await postAction(item ? "edit" : "add", { ...place, id: item?.id }, fields);
    }, leave);
  }
  function leave() {
    discard();
    onClose();
  }

  return (
    <Dialog title={item ? `Edit item ${item.id}` : "Add an item"} onClose={onClose}>
      <form onSubmit={save}>
        <label>
          Title <input {...field("title", item?.title)} autofocus />
        </label>
        <div class="fields">
          <label>
            Type
            <select {...field("type", item?.type ?? "feature")}>{ITEM_TYPES.map(option)}</select>
          </label>
          <label>
            Priority
            <select {...field("priority", item?.priority ?? 2)}>{PRIORITIES.map(option)}</select>
          </label>
          <label>
            Depends on
            <input
              {...field("dependsOn", item && dependenciesOf(item).join(", "))}
              placeholder="001, 002"
            />
          </label>
        </div>
        <label>
          Description
          <textarea {...field("description", item?.description)} rows={7} />
        </label>
        <label>
          Acceptance criteria, one a line
          <textarea
            {...field("acceptanceCriteria", item?.acceptanceCriteria.join("\n"))}
            rows={6}
          />
        </label>
        <label>
          Notes <textarea {...field("notes", item?.notes)} rows={2} />
        </label>
        {problem}
        <footer>
          <button type="button" onClick={leave}>
            Discard
          </button>
          <button class="primary" disabled={busy}>
            {item ? "Save" : "Add"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

function option(value: string | number) {
  return <option value={value}>{value}</option>;
}
