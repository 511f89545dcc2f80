// The sprites of the ground, its map and its shapes.
import type { Schemas } from "muster-client";
import { cellPicture, mapSize, reliefPicture } from "./map_pictures.js";
import { type LayerName, terrainVariant } from "./shaders.js";
import type { Sprites } from "./sprites.js";

function addShape(sprites: Sprites, { rect, circle }: Schemas["Shape"], variant: number): void {
  if (circle) sprites.add(circle[2], 0, circle[2], variant + 1).at(circle[0], circle[1]);
  if (!rect) return;
  const [x0, y0, x1, y1] = rect;
  sprites.add((x1 - x0) / 2, 0, (y1 - y0) / 2, variant).at((x0 + x1) / 2, (y0 + y1) / 2);
}

function showPicture(sprites: Sprites, picture: ImageData | null, size: number[]): void {
  sprites.picture = picture;
  if (picture) addShape(sprites, { rect: [0, 0, ...size] }, 0);
}

export function fillTerrain(
  { ground, relief, cells, shapes }: Record<LayerName, Sprites>,
  { size = [0, 0], obstacles = [], pits = [], map = {} }: Schemas["Terrain"],
): void {
  for (const layer of [ground, relief, cells, shapes]) layer.clear();
  addShape(ground, { rect: [0, 0, ...size] }, terrainVariant.ground);
  showPicture(relief, reliefPicture(map), mapSize(map));
  showPicture(cells, cellPicture(map), mapSize(map));
  for (const pit of pits) addShape(shapes, pit, terrainVariant.pit);
  for (const obstacle of obstacles) addShape(shapes, obstacle, terrainVariant.obstacle);
}
