// What is drawn over the field for a player: the fog, zones, the names of buildings, the route, and what is being aimed.
import { effect } from "@preact/signals";
import type { Schemas } from "muster-client";
import type { Tools } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";
import { corpse, metresPerUnit } from "./bodies.js";
import type { Point } from "./camera.js";
import type { Gestures } from "./gestures.js";
import { agentVariant } from "./shaders.js";

type Pen = CanvasRenderingContext2D;

/** Agents who stand within this many pixels of each other see much the same. */
const sightCellPixels = 10;
const leastNamedPixels = 9;

function circle(pen: Pen, [x, y]: Point, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function paint(pen: Pen, stroke: string, fill: string, trace: () => void): void {
  pen.beginPath();
  trace();
  [pen.strokeStyle, pen.fillStyle] = [stroke, fill];
  pen.fill();
  pen.stroke();
}

function sightsOf(watch: Watch): { at: Point; radius: number }[] {
  const { stage, camera, world } = watch;
  const side = world.value.seat?.teams.flatMap((team) => watch.sideOf(team)) ?? [];
  const [{ count, cells }, looks] = [stage.scene.agents, stage.looks()];
  const sights = new Map<number, { at: Point; radius: number }>();
  for (let i = 0; i < count; i++) {
    if (cells.life[i] === corpse || !side.includes(cells.team[i])) continue;
    const at = camera.toPixel([cells.x[i] * metresPerUnit, cells.y[i] * metresPerUnit]);
    const radius = looks[cells.archetype[i]].sight * camera.pixelsPerMetre.value;
    const cell = Math.round(at[0] / sightCellPixels) * 65536 + Math.round(at[1] / sightCellPixels);
    if (radius > (sights.get(cell)?.radius ?? 0)) sights.set(cell, { at, radius });
  }
  return [...sights.values()];
}

/** The edge is what is left of slightly larger discs, once the sight itself is cut out. */
function drawFog(pen: Pen, watch: Watch): void {
  if (!watch.stage.frame.value || watch.stage.scene.density) return;
  const sights = sightsOf(watch);
  const fillSights = (colour: string, morePixels: number) =>
    paint(pen, "transparent", colour, () => {
      for (const { at, radius } of sights) circle(pen, at, radius + morePixels);
    });
  pen.fillStyle = "#04060a8c";
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  fillSights("#7cc4ff70", 1.2);
  pen.globalCompositeOperation = "destination-out";
  fillSights("#000", 0);
  pen.globalCompositeOperation = "source-over";
}

function drawZone(
  pen: Pen,
  { camera }: Watch,
  name: string,
  { rect = [], circle: round }: Schemas["Zone"],
  isAimedAt: boolean,
): void {
  const [x0, y0, x1, y1] = round
    ? [round[0] - round[2], round[1] - round[2], round[0] + round[2], round[1] + round[2]]
    : rect;
  const [[left, top], [right, bottom]] = [camera.toPixel([x0, y1]), camera.toPixel([x1, y0])];
  pen.setLineDash([6, 5]);
  paint(pen, "#ffc86499", isAimedAt ? "#ffc8641c" : "#ffc86408", () => {
    if (round) circle(pen, [(left + right) / 2, (top + bottom) / 2], (right - left) / 2);
    else pen.rect(left, top, right - left, bottom - top);
  });
  pen.setLineDash([]);
  pen.fillStyle = "#ffc864";
  pen.fillText(name, (left + right) / 2, top + 11);
}

function nameBuildings(pen: Pen, { stage, camera }: Watch): void {
  const looks = stage.looks();
  const isNamed = looks.map(
    ({ variant, radius }) =>
      variant === agentVariant.building && radius * camera.pixelsPerMetre.value >= leastNamedPixels,
  );
  if (!isNamed.includes(true) || !stage.frame.value) return;
  const { count, cells } = stage.scene.agents;
  pen.fillStyle = "#06121f";
  for (let i = 0; i < count; i++) {
    if (!isNamed[cells.archetype[i]] || cells.life[i] === corpse) continue;
    const [initial] = stage.scene.archetypeNames[cells.archetype[i]];
    pen.fillText(initial.toUpperCase(), ...camera.toPixel([cells.x[i] * metresPerUnit, cells.y[i] * metresPerUnit]));
  }
}

function drawPath(pen: Pen, { camera }: Watch, points: Point[], colour: string): void {
  const pixels = points.map((point) => camera.toPixel(point));
  paint(pen, colour, "transparent", () => {
    for (const pixel of pixels) pen.lineTo(...pixel);
    for (const pixel of pixels) circle(pen, pixel, 4);
  });
}

function drawAim(pen: Pen, { camera }: Watch, { game, pointer }: Tools): void {
  const aim = game.armed.value?.aim;
  if (!aim || !pointer.value) return;
  const { snap, radius } = aim;
  const point = pointer.value.map((along) => (snap ? (Math.floor(along / snap) + 0.5) * snap : along)) as Point;
  paint(pen, "#fff", "#ffffff22", () => circle(pen, camera.toPixel(point), radius * camera.pixelsPerMetre.value));
}

/** It draws again when any signal that it has read changes, so a field with nothing over it costs nothing. Returns what
 * stops it. */
export function paintOverlay(canvas: HTMLCanvasElement, watch: Watch, tools: Tools, gestures: Gestures): () => void {
  const pen = canvas.getContext("2d") as Pen;
  return effect(() => {
    const { camera, scenario, isFoggy, hasPicture } = watch;
    [canvas.width, canvas.height] = camera.viewportPixels.value.map((pixels) => Math.round(pixels * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "600 12px system-ui", textAlign: "center", textBaseline: "middle", lineWidth: 1.25 });
    void [camera.area.value, hasPicture.value];
    if (isFoggy.value) drawFog(pen, watch);
    for (const [name, zone] of Object.entries(scenario.value.zones ?? {}))
      drawZone(pen, watch, name, zone, tools.game.armed.value?.aim?.zone === name);
    nameBuildings(pen, watch);
    drawPath(pen, watch, tools.orders.route.value, "#3ddbb0cc");
    drawPath(pen, watch, gestures.line.value ?? [], "#fff");
    drawAim(pen, watch, tools);
  });
}
