// Turns a map into pictures with one pixel for each cell: one of what is on the cells, and one of the ground's relief.
import type { Schemas } from "muster-client";
import { clamp } from "./camera.js";

type TerrainMap = Schemas["Map"];
type Colour = [red: number, green: number, blue: number, alpha: number];

const looks = {
  open: [0, 0, 0, 0],
  wall: [66, 76, 92, 255],
  water: [24, 58, 104, 255],
  pit: [8, 2, 4, 255],
  wood: [30, 72, 46, 200],
  slow: [92, 68, 38, 150],
  fast: [120, 116, 100, 110],
} satisfies Record<string, Colour>;

const usualWalls = ["#", "@", "O", "T", "W"];

/** A scenario that was typed lacks the defaults that the server would fill in. */
function lookOf(character: string, { pit, speed, blocked, blocksSight }: Schemas["LegendEntry"] = {}): Colour {
  if (pit) return looks.pit;
  if (blocked ?? (usualWalls.includes(character) && speed === undefined))
    return blocksSight === false ? looks.water : looks.wall;
  if (blocksSight) return looks.wood;
  if (speed === undefined || speed === 1) return looks.open;
  return speed < 1 ? looks.slow : looks.fast;
}

/** Returns how many columns and rows the map has. */
function gridOf({ rows = [], heights = [] }: TerrainMap): [number, number] {
  return rows.length > 0 ? [[...rows[0]].length, rows.length] : [heights[0]?.length ?? 0, heights.length];
}

/** Returns the map's width and height in metres. */
export function mapSize(map: TerrainMap): number[] {
  return gridOf(map).map((cells) => cells * (map.cellSize ?? 1));
}

export function cellPicture(map: TerrainMap): ImageData | null {
  if (!map.rows?.length) return null;
  const picture = new ImageData(...gridOf(map));
  const pixels = new Uint32Array(picture.data.buffer);
  const pixelOf = new Map<string, number>();
  let cell = 0;
  for (const row of map.rows) {
    for (const character of row) {
      if (!pixelOf.has(character))
        pixelOf.set(character, new Uint32Array(Uint8Array.from(lookOf(character, map.legend?.[character])).buffer)[0]);
      pixels[cell++] = pixelOf.get(character) ?? 0;
    }
  }
  return picture;
}

/** High ground is paler, and the light comes from the top left. Alpha holds the height, for contour lines. */
export function reliefPicture(map: TerrainMap): ImageData | null {
  const { heights = [], cellSize = 1 } = map;
  if (heights.length === 0) return null;
  const picture = new ImageData(...gridOf(map));
  const { width, height, data } = picture;
  const lowest = Math.min(...heights.map((row) => Math.min(...row)));
  const range = Math.max(Math.max(...heights.map((row) => Math.max(...row))) - lowest, 1);
  const at = (row: number, column: number) => heights[clamp(row, 0, height - 1)][clamp(column, 0, width - 1)];
  for (let row = 0, byte = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const share = (at(row, column) - lowest) / range;
      const rise = at(row, column + 1) - at(row, column - 1) + at(row + 1, column) - at(row - 1, column);
      const light = clamp(1 + (0.25 * rise) / cellSize, 0.35, 1.4);
      data[byte++] = (26 + 48 * share) * light;
      data[byte++] = (34 + 50 * share) * light;
      data[byte++] = (42 + 18 * share) * light;
      data[byte++] = 255 * share;
    }
  }
  return picture;
}
