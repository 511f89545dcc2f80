// What a tab keeps until it is closed.
import { effect, type Signal, signal } from "@preact/signals";

export const tokenKey = "muster-token";

/** A signal that outlasts a reload. */
export function kept<Value>(key: string, initial: Value): Signal<Value> {
  const stored = sessionStorage.getItem(`muster-${key}`);
  const value = signal<Value>(stored === null ? initial : JSON.parse(stored));
  effect(() => sessionStorage.setItem(`muster-${key}`, JSON.stringify(value.value)));
  return value;
}
