import type { ItemRow } from "../../../schemas/dashboard.ts";
import { post } from "../shell/api.ts";
import { fieldsOf, Problem, useAction } from "../shell/parts.tsx";
import { linkWith } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";

const SHOWN = 5;

export function Questions({ place, status, items }: ProjectProps) {
  // Kept here, since an answered question is gone by the time its resume may be refused.
  const { busy, error, run } = useAction();
  const open = items.filter(({ outcome }) => outcome === "needs_human");

  async function answer({ id }: ItemRow, text: string, resume: boolean) {
    const { live } = await post("control", { ...place }, { type: "ANSWER", itemId: id, text });
    if (resume && !live) await post("control", { ...place }, { type: "RESUME" });
  }

  return (
    <>
      {open.slice(0, SHOWN).map((item) => (
        <form
          key={item.id}
          class="question warning"
          onSubmit={(event) => {
            const field = fieldsOf(event);
            run(() => answer(item, field("answer"), field("then") === "resume"));
          }}
        >
          <a class="clip" href={linkWith({ item: item.id })}>
            <code>{item.id}</code> {item.title}
          </a>
          <p>{item.reason}</p>
          <textarea name="answer" rows={1} required placeholder="Your answer" aria-label="Answer" />
          <footer>
            <button class={status.lock.alive ? "primary" : ""} disabled={busy}>
              Answer
            </button>
            {!status.lock.alive && (
              <button class="primary" name="then" value="resume" disabled={busy}>
                Answer and resume
              </button>
            )}
          </footer>
        </form>
      ))}
      {open.length > SHOWN && <p class="hint">{open.length - SHOWN} more follow after these.</p>}
      <Problem text={error} />
    </>
  );
}
