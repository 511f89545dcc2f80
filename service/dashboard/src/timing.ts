// Waiting, and doing things again.
import { effect } from "@preact/signals";

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs `task` now, and again `pauseMs` after each run. Returns what stops it. */
export function repeat(pauseMs: number, task: () => unknown): () => void {
  let isStopped = false;
  (async () => {
    for (; !isStopped; await sleep(pauseMs)) await task();
  })();
  return () => {
    isStopped = true;
  };
}

/** Resolves once a condition on signals holds, or `signal` aborts. */
export async function until(condition: () => boolean, signal: AbortSignal): Promise<void> {
  if (condition() || signal.aborted) return;
  let wake = () => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const stopWatching = effect(() => {
    if (condition()) wake();
  });
  signal.addEventListener("abort", wake);
  await woken;
  signal.removeEventListener("abort", wake);
  stopWatching();
}
