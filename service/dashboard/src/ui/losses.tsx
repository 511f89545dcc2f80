// Who was lost and where, from the report: a table by archetype, and a map of the deaths.
import { useEffect, useRef } from "preact/hooks";
import { teamCss } from "../palette.js";
import type { Report } from "../watch/reports.js";
import type { Watch } from "../watch/watch.js";
import { compact, count } from "./format.js";
import { Table } from "./table.js";

const mapPixels = 640;

function DeathMap({ deaths: { cells, cellSize }, size }: { deaths: Report["deaths"]; size: number[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scale = mapPixels / Math.max(...size);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    const most = cells.reduce((most, cell) => Math.max(most, cell.count), 1);
    pen.clearRect(0, 0, mapPixels, mapPixels);
    pen.globalCompositeOperation = "lighter";
    for (const { team, x, y, count } of cells) {
      Object.assign(pen, { fillStyle: teamCss(team), globalAlpha: 0.3 + 0.6 * Math.sqrt(count / most) });
      pen.beginPath();
      pen.arc(
        x * scale,
        (size[1] - y) * scale,
        cellSize * scale * (0.35 + 0.45 * Math.sqrt(count / most)),
        0,
        2 * Math.PI,
      );
      pen.fill();
    }
  }, [cells]);
  return (
    <figure class="deaths" aria-label="Where they fell">
      <figcaption>Where they fell</figcaption>
      <canvas ref={canvas} width={size[0] * scale} height={size[1] * scale} />
    </figure>
  );
}

export function Losses({ watch: { reports, time, world } }: { watch: Watch }) {
  const report = time.past.value ? reports.past.value : reports.whole.value;
  if (!report) return <p class="hint">Loading…</p>;
  const rows = report.archetypes.map(({ team, archetype, alive, lost, kills, damageDealt }) => ({
    team: team ?? 0,
    name: archetype ?? "powers",
    figures: [count(alive), count(lost), count(kills), compact(damageDealt)],
  }));
  return (
    <>
      <DeathMap deaths={report.deaths} size={world.value.size} />
      <Table
        label="By archetype"
        titles={[`At tick ${count(report.tick)}`, "Alive", "Lost", "Slew", "Damage"]}
        rows={rows}
      />
      <p class="hint">A fall counts among the lost, but not as slain by an archetype.</p>
    </>
  );
}
