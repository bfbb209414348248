import type { ItemRow } from "../../../schemas/dashboard.ts";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { useDraft } from "../shell/draft.ts";
import { linkWith } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";

const SHOWN = 5;

export function Questions(props: ProjectProps) {
  // Kept here, since an answered question is gone by the time its resume may be refused.
  const action = useAction([props.status.loopState]);
  const open = props.items.filter(({ outcome }) => outcome === "needs_human");
  return (
    <>
      {open.slice(0, SHOWN).map((item) => (
        <Question key={item.id} {...props} item={item} action={action} />
      ))}
      {open.length > SHOWN && <p class="hint">{open.length - SHOWN} more follow after these.</p>}
      {action.problem}
    </>
  );
}

interface Props extends ProjectProps {
  item: ItemRow;
  action: ReturnType<typeof useAction>;
}

function Question({ place, status, item, action: { busy, run } }: Props) {
  const { typed, field, discard } = useDraft(place, `answer ${item.id}`);
  async function answer(resume: boolean) {
    const event = { type: "ANSWER", itemId: item.id, text: typed.answer };
    const { live } = await postAction("control", { ...place }, event);
    discard();
    if (resume && !live) await postAction("control", { ...place }, { type: "RESUME" });
  }
  return (
    <form
      class="question warning"
      onSubmit={(event) => {
        event.preventDefault();
        run(() => answer(event.submitter?.getAttribute("name") === "resume"));
      }}
    >
      <a class="clip" href={linkWith({ item: item.id })}>
        <code>{item.id}</code> {item.title}
      </a>
      <p>{item.reason}</p>
      <textarea
        {...field("answer")}
        rows={1}
        required
        placeholder="Your answer"
        aria-label="Answer"
      />
      <footer>
        <button class={status.lock.alive ? "primary" : ""} disabled={busy}>
          Answer
        </button>
        {!status.lock.alive && (
          <button class="primary" name="resume" disabled={busy}>
            Answer and resume
          </button>
        )}
      </footer>
    </form>
  );
}
