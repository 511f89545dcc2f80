// How the battle goes: the teams' totals, and plots of the living, damage and events.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { teamCss } from "../palette.js";
import { repeat } from "../timing.js";
import { followEvents } from "../watch/event_feed.js";
import type { Watch } from "../watch/watch.js";
import { eventTypes, SampleNote } from "./event_log.js";
import { compact, count } from "./format.js";
import { TeamDot } from "./parts.js";
import { type LineLook, Plot } from "./plot.js";

const redrawMs = 500;
const distinctColours = 7;

function teamLook(key: string): LineLook {
  const colour = teamCss(Number(key));
  return { label: `Team ${key}`, colour, fill: `${colour}0d` };
}

function typeLook(label: string): LineLook {
  const index = (eventTypes as string[]).indexOf(label);
  return { label, colour: teamCss((index + 2) % distinctColours), dash: index >= distinctColours ? [4, 3] : undefined };
}

function Totals({ watch }: { watch: Watch }) {
  return (
    <table aria-label="Teams now">
      <thead>
        <tr>
          {["Now", "Alive", "Dead", "Kills", "Damage"].map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {watch.world.value.teams.map(({ team, alive, dead, kills, damage }) => (
          <tr key={team}>
            <th>
              <TeamDot team={team} /> Team {team}
            </th>
            <td>{count(alive)}</td>
            <td>{count(dead)}</td>
            <td>{count(kills)}</td>
            <td>{compact(damage)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function allSeries({ history, shownTick }: Watch) {
  const events = history.eventSeries(shownTick.peek());
  return { alive: history.teamSeries("alive"), damage: history.teamSeries("damage"), events };
}

export function Plots({ watch }: { watch: Watch }) {
  const series = useSignal(allSeries(watch));
  useEffect(
    () => followEvents(watch, {}, { onEvents: (tick, events) => watch.history.takeEvents(tick, events) }),
    [watch],
  );
  useEffect(() => repeat(redrawMs, () => (series.value = allSeries(watch))), [watch]);
  return (
    <>
      <Totals watch={watch} />
      <Plot title="Alive" series={series.value.alive} lookOf={teamLook} />
      <Plot title="Damage dealt" series={series.value.damage} lookOf={teamLook} />
      <Plot title="Events a second" series={series.value.events} lookOf={typeLook} />
      <SampleNote watch={watch} />
    </>
  );
}
