// A stream that is opened anew whenever what it should ask for changes, and closed while nobody can see it.
import { computed, effect, signal, untracked } from "@preact/signals";
import { MusterError, type Query, type StreamMessage } from "muster-client";
import { messageOf } from "../session.js";
import type { Watch } from "./watch.js";

export interface Feed {
  /** It may read signals. */
  query(): Query<"streamEvents">;
  /** Called as each stream opens. Returns where it starts and ends. */
  open(): Pick<Query<"streamEvents">, "fromTick" | "toTick">;
  /** The next message waits for this. */
  take(message: StreamMessage, signal: AbortSignal): Promise<void>;
  onSkip?(): void;
}

const mostLagSeconds = 3;

/** Returns what stops it. */
export function follow(watch: Watch, feed: Feed): () => void {
  const { session } = watch;
  const skips = signal(0);
  const isWanted = computed(
    () => session.isVisible.value && session.state.value === "connected" && watch.failure.value === null,
  );
  // As text, so that an equal query leaves the stream alone.
  const wish = computed(() => JSON.stringify([feed.query(), watch.epoch.value, watch.edits.value, skips.value]));

  // The server drops nothing, so a page that cannot keep up must itself jump to the present.
  const lags = (tick: number) =>
    !watch.past.value && watch.world.value.tick - tick > mostLagSeconds * Math.max(watch.ticksPerSecond.value, 100);

  async function read(signal: AbortSignal): Promise<void> {
    for await (const message of watch.remote.events({ ...feed.query(), ...feed.open(), batch: true }, { signal })) {
      await feed.take(message, signal);
      if (message.type === "end" && message.reason === "DELETED") watch.failure.value = "It has been deleted.";
      if ((message.type === "tick" || message.type === "frame") && !signal.aborted && lags(message.tick)) {
        feed.onSkip?.();
        skips.value++;
      }
    }
  }

  function report(error: unknown): void {
    // Polling finds a lost world or token too, and has a better way to show it.
    if (!(error instanceof MusterError && [401, 404].includes(error.code))) session.tell(messageOf(error), true);
  }

  return effect(() => {
    if (!isWanted.value) return;
    void [wish.value, watch.past.value];
    const stream = new AbortController();
    untracked(() => read(stream.signal).catch(report));
    return () => stream.abort();
  });
}
