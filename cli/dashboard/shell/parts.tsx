import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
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
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement];
    element?.showModal();
    // The browser gives the focus back only if the dialog closes before it leaves the page.
    return () => {
      element?.remove();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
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
