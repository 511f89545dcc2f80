// A stream that is opened anew whenever what it should ask for changes, and closed while nobody can see it.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Query, StreamMessage } from "muster-client";
import { hasCode, messageOf } from "../session.js";
import type { Watch } from "./watch.js";

export interface Feed {
  /** It may read signals. */
  query(): Query<"streamEvents">;
  /** Called as each stream opens. Returns where it starts and ends. */
  open(signal: AbortSignal): Promise<Pick<Query<"streamEvents">, "fromTick" | "toTick">>;
  /** The stream is also opened anew when this changes. */
  edition?(): unknown;
  /** The next message waits for this. */
  take(message: StreamMessage, signal: AbortSignal): Promise<void>;
  onSkip?(): void;
}

const mostLagSeconds = 3;

/** Returns what stops it. */
export function follow(watch: Watch, feed: Feed): () => void {
  const { session, time } = watch;
  const skips = signal(0);
  const isWanted = computed(
    () => session.isVisible.value && session.state.value === "connected" && watch.failure.value === null,
  );
  // As text, so that an equal query leaves the stream alone.
  const wish = computed(() =>
    JSON.stringify([feed.query(), time.epoch.value, watch.restarts.value, feed.edition?.(), skips.value]),
  );

  // The server drops nothing, so a page that cannot keep up must itself jump to the present.
  const lags = (tick: number) =>
    !time.past.value && watch.world.value.tick - tick > mostLagSeconds * Math.max(watch.ticksPerSecond.value, 100);

  async function read(signal: AbortSignal): Promise<void> {
    const query = { ...feed.query(), epoch: time.past.value?.epoch, ...(await feed.open(signal)), batch: true };
    for await (const message of watch.remote.events(query, { signal })) {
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
    if (!hasCode(error, 0, 401, 404, 503)) session.tell(messageOf(error), true);
  }

  return effect(() => {
    if (!isWanted.value) return;
    void [wish.value, time.past.value];
    const stream = new AbortController();
    untracked(() => read(stream.signal).catch((error) => stream.signal.aborted || report(error)));
    return () => stream.abort();
  });
}
