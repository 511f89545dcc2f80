// The latest events. The server filters, and only a few rows are kept and drawn, so a flood costs little.
import { useComputed, useSignal } from "@preact/signals";
import type { EventType, WorldEvent } from "muster-client";
import { useEffect, useRef } from "preact/hooks";
import { repeat } from "../timing.js";
import { type EventFilter, followEvents, sampleArea } from "../watch/event_feed.js";
import type { Watch } from "../watch/watch.js";
import { describe } from "./format.js";
import { Choice, TeamDot, teamOptions } from "./parts.js";

export const eventTypes: EventType[] = [
  "death",
  "hit",
  "attack",
  "fx",
  "move",
  "heal",
  "status",
  "ability",
  "transform",
  "trace",
  "chase",
  "appear",
  "sleep",
  "patrol",
  "reinforce",
  "pool",
  "statisticsChange",
  "animStateChange",
  "terrain",
  "trigger",
  "counter",
  "outcome",
];

const mostRows = 80;
const redrawMs = 300;

export function SampleNote({ watch }: { watch: Watch }) {
  const side = useComputed(() => {
    const area = sampleArea(watch);
    return area && area[2] - area[0];
  }).value;
  return side ? (
    <p class="hint">This world is large: events are from the {side} m square at the middle of the view.</p>
  ) : null;
}

function Row({ event, watch }: { event: WorldEvent; watch: Watch }) {
  return (
    <li>
      <small>{event.tick}</small>
      <b>{event.type.replace(/Change$/, "")}</b>
      {"selfEntity" in event && (
        <button type="button" class="link" onClick={() => watch.select([event.uniqueId])}>
          <TeamDot team={event.selfEntity.team} /> {event.selfEntity.archetype} #{event.uniqueId}
        </button>
      )}
      <span title={describe(event)}>{describe(event)}</span>
    </li>
  );
}

/** The newest come first. It holds still under the pointer, so that a row can be read and clicked. */
export function EventLog({ watch, filter }: { watch: Watch; filter: EventFilter }) {
  const rows = useSignal<WorldEvent[]>([]);
  const hasSkipped = useSignal(false);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    let latest: WorldEvent[] = [];
    hasSkipped.value = false;
    const stopFollowing = followEvents(watch, filter, {
      onOpen: () => (latest = []),
      onEvents: (_tick, events) => (latest = [...events.slice(-mostRows).reverse(), ...latest].slice(0, mostRows)),
      onSkip: () => (hasSkipped.value = true),
    });
    const stopDrawing = repeat(redrawMs, () => {
      const isHeld = watch.isMoving.peek() && matchMedia("(hover)").matches && list.current?.matches(":hover");
      if (!isHeld) rows.value = latest;
    });
    return () => {
      stopFollowing();
      stopDrawing();
    };
  }, [watch, JSON.stringify(filter)]);
  return (
    <>
      {hasSkipped.value && <p class="hint">Events came faster than this page reads, so it skipped ahead.</p>}
      {rows.value.length === 0 && <p class="hint">No such events lately.</p>}
      <ol ref={list} class="log" aria-label="Events">
        {rows.value.map((event) => Row({ event, watch }))}
      </ol>
    </>
  );
}

export function EventPanel({ watch }: { watch: Watch }) {
  const types = useSignal<EventType[]>(["death", "hit"]);
  const team = useSignal<number | null>(null);
  const toggle = (type: EventType) => {
    types.value = types.value.includes(type) ? types.value.filter((other) => other !== type) : [...types.value, type];
  };
  return (
    <>
      <div class="chips">
        {eventTypes.map((type) => (
          <button key={type} type="button" aria-pressed={types.value.includes(type)} onClick={() => toggle(type)}>
            {type}
          </button>
        ))}
        <Choice label="Team filter" value={team} options={[[null, "All teams"], ...teamOptions]} />
      </div>
      <SampleNote watch={watch} />
      <EventLog watch={watch} filter={{ types: types.value, teams: team.value === null ? [] : [team.value] }} />
    </>
  );
}
