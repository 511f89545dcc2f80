// One agent: its state at the moment that is shown, and its own events.
import { useSignal } from "@preact/signals";
import type { Agent } from "muster-client";
import { useEffect, useRef } from "preact/hooks";
import { teamCss } from "../palette.js";
import { hasCode } from "../session.js";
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

interface Sighting {
  agent: Agent;
  tick: number;
}

function absenceOf({ isFoggy, world, time }: Watch, { agent, tick }: Sighting, side: number[]): string {
  if (time.past.value && time.shownTick.value < tick) return "has not come yet";
  const mayBeHidden = isFoggy.value && agent.alive && !world.value.seat?.teams.some((team) => side.includes(team));
  return mayBeHidden ? "is out of sight" : "has left the field";
}

/** When the agent is not there at the moment shown, it keeps how it was at its death, or else when it was last seen. */
function useSighting({ remote, time, session, world, edits }: Watch, id: number, seenTick: number) {
  const [last, absentTick, deathTick] = [useSignal<Sighting | null>(null), useSignal(Infinity), useRef<number>()];
  useEffect(() => {
    let known = "";
    const read = async (tick?: number) => {
      const agent = await remote
        .getAgent(id, tick === undefined ? {} : { tick, epoch: time.epoch.value })
        .catch((error) => (hasCode(error, 400, 404) ? null : Promise.reject(error)));
      if (agent) last.value = { agent, tick: tick ?? world.value.tick };
      return agent;
    };
    return repeat(pollEveryMs, async () => {
      const tick = time.past.value ? time.shownTick.value : undefined;
      const wish = String([tick ?? `now ${world.value.tick}`, time.epoch.value, edits.value, deathTick.current]);
      if (wish === known || session.state.value !== "connected") return;
      try {
        const [askedAt, isAbsent] = [time.shownTick.value, !(await read(tick))];
        absentTick.value = isAbsent ? askedAt : Infinity;
        if (isAbsent && deathTick.current && last.value?.agent.alive !== false) await read(deathTick.current);
        if (!last.value) (await read(seenTick)) ?? (await read(seenTick - 1));
        known = wish;
      } catch {
        // The page says elsewhere that the server is away, and the next poll tries again.
      }
    });
  }, [remote, id]);
  // After a move back in time, nothing is known until the next poll.
  return {
    last: last.value,
    isAbsent: absentTick.value <= time.shownTick.value,
    onDeath: (tick: number) => (deathTick.current = tick),
  };
}

function Inspected({ watch, id, tick }: { watch: Watch; id: number; tick: number }) {
  const { last, isAbsent, onDeath } = useSighting(watch, id, tick);
  const mostHealth =
    last && (watch.scenario.value.archetypes?.[last.agent.archetype]?.health?.max ?? last.agent.health);
  return (
    <>
      {last && isAbsent && (
        <p class="absent">
          Agent #{id} {absenceOf(watch, last, watch.sideOf(last.agent.team))}. This is how it was at tick{" "}
          {count(last.tick)}.
        </p>
      )}
      {!last && isAbsent && (
        <p class="absent">
          Agent #{id} {watch.isFoggy.value ? "is out of sight" : "has left the field"}.
        </p>
      )}
      {last && <Card agent={last.agent} mostHealth={mostHealth as number} tick={last.tick} />}
      <EventLog watch={watch} filter={{ agents: [id] }} onDeath={onDeath} />
    </>
  );
}

export function Inspector({ watch }: { watch: Watch }) {
  const inspected = watch.inspected.value;
  if (!inspected) return <p class="hint">Click an agent on the field to see its state and its own events.</p>;
  return <Inspected key={inspected.id} watch={watch} {...inspected} />;
}
