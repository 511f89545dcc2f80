// Running, pausing and stepping, and the slider that travels in time.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Watch } from "../watch/watch.js";
import { clock, count } from "./format.js";
import { IconButton } from "./parts.js";

const speeds = [0.25, 0.5, 1, 2, 4, 8];
/** The server makes each past tick anew, so it is asked only when the thumb rests. */
const restMs = 120;

function Slider({ watch }: { watch: Watch }) {
  const draggedTick = useSignal<number | null>(null);
  const tick = draggedTick.value ?? watch.shownTick.value;
  const lastTick = Math.max(watch.world.value.tick, tick);
  const thumbTick = watch.past.value || draggedTick.value !== null ? tick : lastTick;
  useEffect(() => {
    if (draggedTick.value === null) return;
    const timer = setTimeout(() => {
      watch.goTo(draggedTick.value);
      draggedTick.value = null;
    }, restMs);
    return () => clearTimeout(timer);
  }, [draggedTick.value]);
  return (
    <>
      <input
        type="range"
        aria-label="Timeline"
        min={0}
        max={lastTick}
        value={thumbTick}
        onInput={(event) => (draggedTick.value = event.currentTarget.valueAsNumber)}
      />
      <span class="time">
        <strong>{clock(tick / watch.world.value.tickRate)}</strong> <small>tick {count(tick)}</small>
      </span>
    </>
  );
}

function Speed({ watch }: { watch: Watch }) {
  const { speed } = watch.world.value;
  const choose = (chosen: string) => watch.control(() => watch.remote.update({ speed: Number(chosen) }));
  return (
    <select aria-label="Speed" title="Speed" value={speed} onChange={(event) => choose(event.currentTarget.value)}>
      {[...new Set([...speeds, speed])].map((option) => (
        <option key={option} value={option}>
          {option}×
        </option>
      ))}
    </select>
  );
}

export function Timeline({ watch }: { watch: Watch }) {
  const isPast = watch.past.value !== null;
  const isMoving = watch.isMoving.value;
  const label = isMoving ? "Pause" : isPast ? "Watch from here" : "Run";
  return (
    <section class={isPast ? "timeline past" : "timeline"} aria-label="Time">
      <IconButton
        icon={isMoving ? "pause" : "play"}
        label={label}
        shortcut="Space"
        class="primary"
        onClick={() => watch.togglePlaying()}
      />
      <IconButton icon="step" label="Step" shortcut="." onClick={() => watch.step()} />
      <IconButton icon="reset" label="Reset" onClick={() => watch.control(() => watch.remote.reset())} />
      <Speed watch={watch} />
      <Slider watch={watch} />
      <button
        type="button"
        class={isMoving ? "now live" : "now"}
        title="Back to now (N)"
        disabled={!isPast}
        onClick={() => watch.goTo(null)}
      >
        {isPast ? "Back to now" : isMoving ? "Live" : "Paused"}
      </button>
    </section>
  );
}
