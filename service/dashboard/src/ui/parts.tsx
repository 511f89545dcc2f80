// The small pieces that the views share.
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { teamCount, teamCss } from "../palette.js";

const icons = {
  play: "M7 4.5v15l12.5-7.5z",
  pause: "M8 5v14M16 5v14",
  step: "M6 5.5v13l9-6.5zM19 5v14",
  reset: "M4 4v5h5M4.6 9A8 8 0 1 1 4 13",
  look: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  select: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M12 12h.01",
  order: "M6 21V4h12l-3 4.5 3 4.5H6",
  spawn: "M12 5v14M5 12h14",
  effect: "M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  fork: "M6 4v16M18 4v3c0 5-12 3-12 9",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  seats: "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M3 20c0-7 12-7 12 0M16 4.5c3 1 3 5 0 6M18 14c2 1 3 3 3 6",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
};

export type IconName = keyof typeof icons;

interface ButtonProps {
  icon: IconName;
  label: string;
  shortcut?: string;
  showsLabel?: boolean;
  isPressed?: boolean;
  class?: string;
  onClick(event: MouseEvent): void;
}

/** The second click of a double click would often do a thing twice. */
export const once = (action: () => void) => (event: MouseEvent) => event.detail < 2 && action();

export function IconButton({ icon, label, shortcut, showsLabel, isPressed, ...rest }: ButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" aria-label={label} aria-pressed={isPressed} title={title} {...rest}>
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d={icons[icon]} />
      </svg>
      {showsLabel && <span class="label">{label}</span>}
    </button>
  );
}

export function TeamDot({ team }: { team: number }) {
  return <span class="dot" style={{ background: teamCss(team) }} title={`Team ${team}`} />;
}

interface ChoiceProps<Value> {
  label: string;
  value: Signal<Value>;
  options: (readonly [Value, string])[];
}

export function Choice<Value>({ label, value, options }: ChoiceProps<Value>) {
  const choose = (index: number) => {
    value.value = options[index][0];
  };
  return (
    <select aria-label={label} title={label} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
      {options.map(([option, text]) => (
        <option key={text} selected={option === value.value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export const teamOptions = Array.from({ length: teamCount }, (_, team) => [team, `Team ${team}`] as const);

export function Placeholder({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="placeholder">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** A modal dialog. Without `onClose`, it cannot be dismissed. */
export function Dialog({ title, onClose, children }: { title: string; onClose?(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose ?? (() => dialog.current?.showModal())}>
      <header>
        <h2>{title}</h2>
        {onClose && <IconButton icon="close" label="Close" class="quiet" onClick={() => dialog.current?.close()} />}
      </header>
      {children}
    </dialog>
  );
}

interface ConfirmProps {
  title: string;
  action: string;
  children: ComponentChildren;
  onConfirm(): void;
  onClose(): void;
}

export function Confirm({ title, action, children, onConfirm, onClose }: ConfirmProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="stack narrow">
        <p class="hint">{children}</p>
        <button type="button" class="danger" onClick={onConfirm}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}
