// The latest events. The server filters, and only a few rows are kept and drawn, so a flood costs little.
import { useComputed, useSignal } from "@preact/signals";
import type { EventType, WorldEvent } from "muster-client";
import { useEffect, useRef } from "preact/hooks";
import { kept } from "../storage.js";
import { repeat } from "../timing.js";
import { type EventFilter, followEvents, mostEvents, sampleArea } from "../watch/event_feed.js";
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

const redrawMs = 300;
const chosenTypes = kept<EventType[]>("event-types", ["death", "hit"]);
const chosenTeam = kept<number | null>("event-team", null);

function SampleNote({ watch }: { watch: Watch }) {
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
        <button type="button" class="link" onClick={() => watch.inspect(event.uniqueId, event.tick)}>
          <TeamDot team={event.selfEntity.team} /> {event.selfEntity.archetype} #{event.uniqueId}
        </button>
      )}
      <span title={describe(event)}>{describe(event)}</span>
    </li>
  );
}

interface LogProps {
  watch: Watch;
  filter: EventFilter;
  onDeath?(tick: number): void;
}

/** The newest come first. It holds still under the pointer, so that a row can be read and clicked. */
export function EventLog({ watch, filter, onDeath }: LogProps) {
  const rows = useSignal<WorldEvent[] | null>(null);
  const hasSkipped = useSignal(false);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    let latest: WorldEvent[] | null = null;
    const add = (events: WorldEvent[], earlier: WorldEvent[]) => {
      latest = [...events.slice(-mostEvents).reverse(), ...earlier].slice(0, mostEvents);
      const death = onDeath && events.find(({ type }) => type === "death");
      if (death) onDeath(death.tick);
    };
    hasSkipped.value = false;
    const stopFollowing = followEvents(watch, filter, {
      onBacklog: (events) => add(events, []),
      onEvents: (events) => add(events, latest ?? []),
      onSkip: () => (hasSkipped.value = true),
    });
    const stopDrawing = repeat(redrawMs, () => {
      const isHeld = watch.isMoving.peek() && matchMedia("(hover)").matches && list.current?.matches(":hover");
      if (!isHeld && latest) rows.value = latest;
    });
    return () => {
      stopFollowing();
      stopDrawing();
    };
  }, [watch, JSON.stringify(filter)]);
  return (
    <>
      {hasSkipped.value && <p class="hint">Events came faster than this page reads, so it skipped ahead.</p>}
      {!rows.value?.length && <p class="hint">{rows.value ? "No such events so far." : "Loading…"}</p>}
      <ol ref={list} class="log" aria-label="Events">
        {rows.value?.map((event) => Row({ event, watch }))}
      </ol>
    </>
  );
}

export function EventPanel({ watch }: { watch: Watch }) {
  const [types, team] = [chosenTypes, chosenTeam];
  const isOffered = ([option]: readonly [number, string]) =>
    option === team.value || watch.isFoggy.value || watch.world.value.teams.some((each) => each.team === option);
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
        <Choice label="Team filter" value={team} options={[[null, "All teams"], ...teamOptions.filter(isOffered)]} />
      </div>
      <SampleNote watch={watch} />
      <EventLog watch={watch} filter={{ types: types.value, teams: team.value === null ? [] : [team.value] }} />
    </>
  );
}
