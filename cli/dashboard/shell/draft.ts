// What was typed and not yet sent outlives its field: a change of tab, Escape, a reload.
import { useState } from "preact/hooks";
import type { BacklogAddress } from "../../../schemas/dashboard.ts";

/** The fields of one form that have been typed in. */
export function useDraft({ project, backlog }: BacklogAddress, form: string) {
  const key = JSON.stringify([project, backlog, form]);
  const [, show] = useState({});
  const read = (): Record<string, string> => JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const typed = read();
  return {
    typed,
    /** The properties of a field, which shows `initial` until it is typed in. */
    field: (name: string, initial: string | number = "") => ({
      name,
      value: typed[name] ?? String(initial),
      onInput({ currentTarget }: { currentTarget: { value: string } }) {
        sessionStorage.setItem(key, JSON.stringify({ ...read(), [name]: currentTarget.value }));
        show({});
      },
    }),
    discard(this: void) {
      sessionStorage.removeItem(key);
      show({});
    },
  };
}
