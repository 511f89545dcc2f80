// What floats at the top of the field: the score, the counters, whom the turn waits for, and the outcome.
import type { World } from "muster-client";
import { teamCss } from "../palette.js";
import type { Watch } from "../watch/watch.js";
import { clock, compact, count, words } from "./format.js";
import { TeamDot } from "./parts.js";

/** Between quick players every turn waits a little, which is no news. */
const noticedSeconds = 0.4;

function teamName({ match }: World, team: number): string {
  return match?.seats.find(({ teams }) => teams.length === 1 && teams[0] === team)?.name ?? `Team ${team}`;
}

/** The World's totals are of the present, so those of the past come from the report. */
function teamsShown({
  world,
  time,
  reports,
}: Watch): { team: number; alive: number; counters?: Record<string, number> }[] {
  if (!time.past.value) return world.value.teams;
  return (reports.past.value?.series.teams ?? []).map(({ team, alive, counters = {} }) => ({
    team,
    alive: alive.at(-1) ?? 0,
    counters: Object.fromEntries(Object.entries(counters).map(([name, values]) => [name, values.at(-1) ?? 0])),
  }));
}

function Score({ watch }: { watch: Watch }) {
  const { maxTicks } = watch.scenario.value;
  const ticksLeft = maxTicks && watch.turns && !watch.world.value.outcome ? maxTicks - watch.time.shownTick.value : 0;
  return (
    <ul class="score glass" aria-label="Alive">
      {teamsShown(watch).map(({ team, alive, counters = {} }) => (
        <li key={team}>
          <TeamDot team={team} /> <small>{teamName(watch.world.value, team)}</small> <strong>{count(alive)}</strong>
          {Object.entries(counters).map(([name, value]) => (
            <span key={name} class="counter">
              <small>{name}</small> <strong>{Math.abs(value) < 1e4 ? count(Math.floor(value)) : compact(value)}</strong>
            </span>
          ))}
        </li>
      ))}
      {ticksLeft > 0 && (
        <li>
          <small>Time left</small> <strong>{clock(ticksLeft / watch.world.value.tickRate)}</strong>
        </li>
      )}
    </ul>
  );
}

function waitOf({ match, seat }: World): string {
  const awaited = (match?.seats ?? []).flatMap(({ name, timeBank, secondsLeft }) =>
    secondsLeft !== undefined && (match?.stepDeadline ?? 0) + timeBank - secondsLeft > noticedSeconds
      ? [{ name, secondsLeft }]
      : [],
  );
  if (awaited.length === 0) return "";
  const names = awaited.map(({ name }) => (name === seat?.name ? "you" : name)).join(" and ");
  return `Waiting for ${names}: ${Math.ceil(Math.max(...awaited.map(({ secondsLeft }) => secondsLeft)))} s left`;
}

function turnText({ world, turns, time, isMoving }: Watch): string {
  if (time.past.value || world.value.outcome) return "";
  const wait = waitOf(world.value);
  if (wait || !turns) return wait;
  const [orders, late] = [turns.orders.value.length, turns.lateSeats.value];
  if (isMoving.value) return late.length > 0 ? `Playing without ${late.join(" and ")}` : "";
  return `Press Play or Space to ${world.value.tick === 0 ? "start" : "go on"}${orders > 0 ? `, with ${count(orders)} new order${orders > 1 ? "s" : ""}` : ""}`;
}

function verdict({ seat }: World, winners: number[]): string {
  if (winners.length === 0) return "A draw";
  if (seat) return seat.teams.some((team) => winners.includes(team)) ? "You win" : "You lose";
  return winners.length > 1 ? `Teams ${winners.join(" and ")} win` : `Team ${winners[0]} wins`;
}

function Outcome({ watch }: { watch: Watch }) {
  const { time, world, reports } = watch;
  const outcome = time.isEarlierEpoch.value ? reports.whole.value?.outcome : world.value.outcome;
  if (!outcome || (time.past.value && time.shownTick.value < outcome.tick)) return null;
  const { winner, winners = winner === null ? [] : [winner], reason, tick } = outcome;
  return (
    <output class="outcome glass">
      <strong style={{ color: winner === null ? "" : teamCss(winner) }}>{verdict(world.value, winners)}</strong>
      <small>
        {reason === "TRIGGER" ? "by the game's rules" : words(reason)}, at tick {count(tick)}
      </small>
      {watch.turns && watch.owner && !time.past.value && (
        <button type="button" class="primary" onClick={() => watch.control((owner) => owner.reset())}>
          Play again
        </button>
      )}
    </output>
  );
}

function Turn({ watch }: { watch: Watch }) {
  const text = turnText(watch);
  return text ? <output class="turn glass">{text}</output> : null;
}

export function Hud({ watch }: { watch: Watch }) {
  return (
    <div class="hud">
      <Score watch={watch} />
      <Turn watch={watch} />
      <Outcome watch={watch} />
    </div>
  );
}
