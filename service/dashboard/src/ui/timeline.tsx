// Running, pausing and stepping, and the slider that travels in time.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Watch } from "../watch/watch.js";
import { clock, count } from "./format.js";
import { IconButton } from "./parts.js";

const speeds = [0.25, 0.5, 1, 2, 4, 8];
const listedEpochs = 20;
/** The server makes each past tick anew, so it is asked only when the thumb rests. */
const restMs = 120;

function Slider({ watch }: { watch: Watch }) {
  const { time } = watch;
  const draggedTick = useSignal<number | null>(null);
  const tick = draggedTick.value ?? time.shownTick.value;
  const lastTick = Math.max(time.lastTick.value, tick);
  const thumbTick = time.past.value || draggedTick.value !== null ? tick : lastTick;
  useEffect(() => {
    if (draggedTick.value === null) return;
    const timer = setTimeout(() => {
      time.goTo(draggedTick.value as number);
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
  const speed = watch.speed.value;
  if (watch.followsClock.value && !watch.owner) return null;
  const choose = (chosen: string) => watch.setSpeed(Number(chosen));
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

/** Each reset begins an epoch, which people know as a battle. */
function Epochs({ watch: { time, world } }: { watch: Watch }) {
  const latest = world.value.epoch;
  if (latest === 1) return null;
  const epochs = Array.from({ length: Math.min(latest, listedEpochs) }, (_, i) => latest - i);
  const choose = (epoch: number) => (epoch === latest ? time.goToNow() : time.goTo(0, epoch));
  return (
    <select
      aria-label="Battle"
      value={time.epoch.value}
      onChange={(event) => choose(Number(event.currentTarget.value))}
    >
      {[...new Set([...epochs, time.epoch.value])].map((epoch) => (
        <option key={epoch} value={epoch}>
          Battle {epoch}
        </option>
      ))}
    </select>
  );
}

function Controls({ watch }: { watch: Watch }) {
  const isMoving = watch.isMoving.value;
  const label = isMoving ? "Pause" : watch.time.past.value ? "Watch from here" : watch.turns ? "Play" : "Run";
  if (!watch.mayPlay()) return null;
  return (
    <>
      <IconButton
        icon={isMoving ? "pause" : "play"}
        label={label}
        shortcut="Space"
        class="primary"
        onClick={() => watch.togglePlaying()}
      />
      <IconButton icon="step" label="Step" shortcut="." onClick={() => watch.step()} />
    </>
  );
}

export function Timeline({ watch }: { watch: Watch }) {
  const isPast = watch.time.past.value !== null;
  const isAway = watch.session.state.value !== "connected";
  const isLive = watch.isMoving.value && !isAway;
  return (
    <section class={isPast ? "timeline past" : "timeline"} aria-label="Time">
      <Controls watch={watch} />
      <Speed watch={watch} />
      <Epochs watch={watch} />
      <Slider watch={watch} />
      <button
        type="button"
        class={isLive ? "now live" : "now"}
        title="Back to now (N)"
        disabled={!isPast}
        onClick={() => watch.time.goToNow()}
      >
        {isPast ? "Back to now" : isAway ? "No signal" : isLive ? "Live" : "Paused"}
      </button>
    </section>
  );
}
