// How the whole battle has gone, from its report: the teams' totals, and plots of the living, damage, counters and events.
import { useComputed } from "@preact/signals";
import { teamCss } from "../palette.js";
import type { Report } from "../watch/reports.js";
import type { Watch } from "../watch/watch.js";
import { eventTypes } from "./event_log.js";
import { compact, count } from "./format.js";
import { type LineLook, Plot, type Series } from "./plot.js";
import { Table } from "./table.js";

const distinctColours = 7;

function teamLook(key: string): LineLook {
  const colour = teamCss(Number(key));
  return { label: `Team ${key}`, colour, fill: `${colour}0d` };
}

function typeLook(label: string): LineLook {
  const index = (eventTypes as string[]).indexOf(label);
  return { label, colour: teamCss((index + 2) % distinctColours), dash: index >= distinctColours ? [4, 3] : undefined };
}

/** A kill is also a fall for which the log names one of the team. */
function Totals({ watch }: { watch: Watch }) {
  const rows = watch.world.value.teams.map(({ team, alive, dead, kills, fallKills = 0, damage }) => ({
    team,
    name: `Team ${team}`,
    figures: [count(alive), count(dead), count(kills + fallKills), compact(damage)],
  }));
  return <Table label="Teams now" titles={["Now", "Alive", "Dead", "Kills", "Damage"]} rows={rows} />;
}

function plotsOf({ series: { ticks, teams, events } }: Report, tickRate: number): [string, Series, typeof teamLook][] {
  const seconds = ticks.map((tick) => tick / tickRate);
  const byTeam = (pick: (team: (typeof teams)[number]) => number[]): Series => ({
    seconds,
    lines: teams.map((team) => ({ key: String(team.team), values: pick(team) })),
  });
  // The report counts from the start, so a rate is the rise since the sample before.
  const rates = (totals: number[]) =>
    totals.map((total, i) =>
      seconds[i] > seconds[i - 1] ? (total - totals[i - 1]) / (seconds[i] - seconds[i - 1]) : 0,
    );
  const plots: ReturnType<typeof plotsOf> = [
    ["Alive", byTeam(({ alive }) => alive), teamLook],
    ["Damage dealt", byTeam(({ damage }) => damage), teamLook],
  ];
  for (const name of Object.keys(teams[0]?.counters ?? {}))
    plots.push([name, byTeam(({ counters }) => counters?.[name] ?? []), teamLook]);
  if (events)
    plots.push([
      "Events a second",
      { seconds, lines: Object.entries(events).map(([key, totals]) => ({ key, values: rates(totals) })) },
      typeLook,
    ]);
  return plots;
}

export function Plots({ watch }: { watch: Watch }) {
  const plots = useComputed(() => {
    const report = watch.reports.whole.value;
    return report ? plotsOf(report, watch.world.peek().tickRate) : [];
  });
  return (
    <>
      {!watch.time.isEarlierEpoch.value && <Totals watch={watch} />}
      {plots.value.map(([title, series, lookOf]) => (
        <Plot key={title} title={title} series={series} lookOf={lookOf} />
      ))}
    </>
  );
}
