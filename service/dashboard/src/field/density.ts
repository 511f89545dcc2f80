// The sprites of a crowd that is too large to draw one by one.
import type { Density } from "muster-client";
import { teamColour } from "../palette.js";
import type { Sprites } from "./sprites.js";

function mixedColour(teams: Density["teams"], cell: number, total: number): number {
  const channel = (shift: number) =>
    teams.reduce((sum, { team, counts }) => sum + ((teamColour(team) >> shift) & 255) * counts[cell], 0) / total;
  return (channel(16) << 16) | (channel(8) << 8) | channel(0);
}

/** A cell is the brighter the fuller it is. Its teams' colours mix, so that a front shows as a pale line. */
export function fillDensity(sprites: Sprites, { columns, rows, teams }: Density, [x0, y0, x1, y1]: number[]): void {
  const totals = new Uint32Array(columns * rows).map((_, cell) => teams.reduce((sum, t) => sum + t.counts[cell], 0));
  const fullest = totals.reduce((most, total) => Math.max(most, total), 1);
  const [width, height] = [(x1 - x0) / columns, (y1 - y0) / rows];
  totals.forEach((total, cell) => {
    if (total === 0) return;
    sprites
      .add(width / 2, mixedColour(teams, cell, total), height / 2, 0.2 + 0.75 * Math.sqrt(total / fullest))
      .at(x0 + ((cell % columns) + 0.5) * width, y0 + (Math.floor(cell / columns) + 0.5) * height);
  });
}
