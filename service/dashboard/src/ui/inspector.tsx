// One agent: its state now, and its own events.
import { useSignal } from "@preact/signals";
import { type Agent, MusterError } from "muster-client";
import { useEffect } from "preact/hooks";
import { teamCss } from "../palette.js";
import { repeat } from "../timing.js";
import type { Watch } from "../watch/watch.js";
import { EventLog } from "./event_log.js";
import { count, words } from "./format.js";
import { TeamDot } from "./parts.js";

const pollEveryMs = 300;

/** An agent has only those of these that its scenario uses. */
function gauges({ shield, energy, statuses, cooldowns }: Agent, tick: number): Record<string, string> {
  const held = statuses?.map(({ name, stacks }) => (stacks > 1 ? `${name} ×${stacks}` : name));
  const waits = cooldowns?.map(
    ({ name, readyTick }) => `${name} ${readyTick > tick + 1 ? `at tick ${readyTick}` : "ready"}`,
  );
  return {
    ...(shield !== undefined && { Shield: count(shield) }),
    ...(energy !== undefined && { Energy: count(energy) }),
    ...(held && { Statuses: held.join(", ") || "none" }),
    ...(waits && { Abilities: waits.join(", ") }),
  };
}

function facts(agent: Agent, tick: number): Record<string, string> {
  const { alive, animState, order, targetId, position, statistics } = agent;
  const place = (point: number[]) => `${point[0].toFixed(1)}, ${point[1].toFixed(1)}`;
  return {
    State: alive ? words(animState) : "dead",
    Order: order?.type ? words(order.type) : "none",
    Target: targetId < 0 ? "none" : `#${targetId}`,
    Position: place(position),
    ...gauges(agent, tick),
    // A seat is not told these of its enemies.
    ...(statistics && { "Damage dealt": count(statistics.totalDamage), Kills: count(statistics.totalKills) }),
  };
}

function Card({ agent, mostHealth, tick }: { agent: Agent; mostHealth: number; tick: number }) {
  return (
    <>
      <h3>
        <TeamDot team={agent.team} /> {agent.archetype} #{agent.uniqueId}
        <small>
          Team {agent.team} · {count(agent.health)} of {count(mostHealth)} health
        </small>
      </h3>
      <div class="bar">
        <span style={{ width: `${(agent.health / mostHealth) * 100}%`, background: teamCss(agent.team) }} />
      </div>
      <dl>
        {Object.entries(facts(agent, tick)).map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Inspected({ watch, id }: { watch: Watch; id: number }) {
  const found = useSignal<Agent | "gone" | null>(null);
  const tick = useSignal(0);
  useEffect(
    () =>
      repeat(pollEveryMs, async () => {
        if (found.peek() === "gone" || watch.session.state.peek() !== "connected") return;
        try {
          found.value = await watch.remote.getAgent(id);
          if (found.value.cooldowns) tick.value = (await watch.remote.get()).tick;
        } catch (error) {
          if (error instanceof MusterError && error.code === 404) found.value = "gone";
        }
      }),
    [watch, id],
  );
  const agent = found.value;
  const archetypes = watch.scenario.value.archetypes;
  return (
    <>
      {agent === "gone" && <h3>Agent #{id} has left the field</h3>}
      {agent && agent !== "gone" && (
        <Card agent={agent} mostHealth={archetypes?.[agent.archetype]?.health?.max ?? agent.health} tick={tick.value} />
      )}
      {watch.past.value && <p class="hint">That is how it is now. The events below follow the timeline.</p>}
      <EventLog watch={watch} filter={{ agents: [id] }} />
    </>
  );
}

export function Inspector({ watch }: { watch: Watch }) {
  const id = watch.inspectedId.value;
  if (id === null) return <p class="hint">Click an agent on the field to see its state and its own events.</p>;
  return <Inspected key={id} watch={watch} id={id} />;
}
