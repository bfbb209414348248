import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../schemas/error.ts";
import { Icon } from "./icon.tsx";

export function Problem({ text }: { text: string | undefined }) {
  return text ? (
    <p class="callout danger" role="alert">
      {text}
    </p>
  ) : null;
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

interface DialogProps {
  title: ComponentChildren;
  /** A sheet slides in at the side, at full height. */
  sheet?: boolean;
  onClose(this: void): void;
  children: ComponentChildren;
}

export function Dialog({ title, sheet, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class={sheet ? "sheet" : "modal"}
      onClose={onClose}
      // A click beside a form must not throw away what was typed.
      onMouseDown={({ target }) => sheet && target === dialog.current && onClose()}
    >
      <div class="dialog-body" tabIndex={-1}>
        <header>
          <h2>{title}</h2>
          <button class="quiet" title="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  );
}

/** Runs what a button asks for, and keeps whether that is under way and why it failed. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  function run(task: () => Promise<unknown>, then?: () => void): void {
    setState({ busy: true });
    task().then(
      () => {
        setState({ busy: false });
        then?.();
      },
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    );
  }
  return { ...state, run };
}

/** The fields of a form that is being submitted, as text. */
export function fieldsOf(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
  event.preventDefault();
  const form = new FormData(event.currentTarget, event.submitter);
  return (name: string): string => {
    const value = form.get(name);
    return typeof value === "string" ? value : "";
  };
}
