// Turns a scenario, frames and events into sprites, and finds agents by place.
import { signal } from "@preact/signals";
import type { Bodies, Density, Frame, Scenario, Schemas } from "muster-client";
import { teamColour } from "../palette.js";
import { type Area, clamp, type Point } from "./camera.js";
import { Effects } from "./effects.js";
import { agentVariant, type LayerName, layerNames, terrainVariant } from "./shaders.js";
import { Sprites } from "./sprites.js";

const fullTurn = 2 * Math.PI;
const unknownLook = { radius: 0.5, variant: 0 };

/** Adds each body, gliding from where it stood before. Both lists rise by id, so one pass pairs them. */
function fillBodies(sprites: Sprites, before: Bodies, now: Bodies, add: (index: number) => void): void {
  sprites.clear();
  for (let i = 0, j = 0; i < now.count; i++) {
    while (j < before.count && before.id[j] < now.id[i]) j++;
    const isKnown = j < before.count && before.id[j] === now.id[i];
    const from = isKnown ? before : now;
    const k = isKnown ? j : i;
    const shorterWay = Math.round((now.facing[i] - from.facing[k]) / fullTurn) * fullTurn;
    add(i);
    sprites.from(from.x[k], from.y[k], from.z[k], from.facing[k] + shorterWay);
    sprites.to(now.x[i], now.y[i], now.z[i], now.facing[i]);
  }
}

function mixedColour(teams: Density["teams"], cell: number, total: number): number {
  const channel = (shift: number) =>
    teams.reduce((sum, { team, counts }) => sum + ((teamColour(team) >> shift) & 255) * counts[cell], 0) / total;
  return (channel(16) << 16) | (channel(8) << 8) | channel(0);
}

/** A cell is the brighter the fuller it is. Its teams' colours mix, so that a front shows as a pale line. */
function fillDensity(sprites: Sprites, { columns, rows, teams }: Density, [x0, y0, x1, y1]: number[]): void {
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

function addShape(sprites: Sprites, { rect, circle }: Schemas["Shape"], variant: number): void {
  if (circle) sprites.add(circle[2], 0, circle[2], variant + 1).at(circle[0], circle[1]);
  if (!rect) return;
  const [x0, y0, x1, y1] = rect;
  sprites.add((x1 - x0) / 2, 0, (y1 - y0) / 2, variant).at((x0 + x1) / 2, (y0 + y1) / 2);
}

/** A frame counts archetypes in the scenario's order: `default`, and then by name. JavaScript moves keys that are whole
 * numbers to the front, so with one of those the order has to be made again. */
function inIndexOrder(archetypes: Record<string, Schemas["Archetype"]>): Schemas["Archetype"][] {
  const names = Object.keys(archetypes).filter((name) => name !== "default");
  if (names.some((name) => /^\d+$/.test(name))) names.sort();
  return ["default", ...names].map((name) => archetypes[name] ?? {});
}

export class Scene {
  readonly #layers = Object.fromEntries(layerNames.map((name) => [name, new Sprites()])) as Record<LayerName, Sprites>;
  readonly effects: Effects;
  readonly frame = signal<Frame | null>(null);
  /** Rises whenever there is something new to draw. */
  readonly revision = signal(0);
  #before: Frame | null = null;
  #looks: (typeof unknownLook)[] = [];
  #selection: ReadonlySet<number> = new Set();
  #isStale = false;
  #arrivalMs = 0;
  #glideMs = 100;

  constructor(tickRate: number) {
    this.effects = new Effects(tickRate);
  }

  setScenario({ size = [0, 0], obstacles = [], pits = [], archetypes = {} }: Scenario): void {
    const { terrain } = this.#layers;
    terrain.clear();
    addShape(terrain, { rect: [0, 0, ...size] }, terrainVariant.ground);
    for (const pit of pits) addShape(terrain, pit, terrainVariant.pit);
    for (const obstacle of obstacles) addShape(terrain, obstacle, terrainVariant.obstacle);
    this.#looks = inIndexOrder(archetypes).map(({ collider, attack }) => ({
      radius: collider?.radius ?? unknownLook.radius,
      variant: attack?.mode === "PROJECTILE" ? agentVariant.ranged : 0,
    }));
    this.invalidate();
  }

  setSelection(selection: ReadonlySet<number>): void {
    this.#selection = selection;
    this.invalidate();
  }

  /** With `glides`, things move to their new places in the time that frames have been taking to come. */
  show(frame: Frame, glides: boolean): void {
    const before = (glides && this.frame.peek()) || frame;
    const nowMs = performance.now();
    this.#glideMs += (clamp(nowMs - this.#arrivalMs, 30, 400) - this.#glideMs) / 4;
    this.#arrivalMs = nowMs;
    this.#before = before;
    this.frame.value = frame;
    this.invalidate();
  }

  invalidate(): void {
    this.#isStale = true;
    this.revision.value = this.revision.peek() + 1;
  }

  /** Sprites are made only when they are to be drawn, so a slow screen costs no more script than it shows. */
  currentLayers(): Record<LayerName, Sprites> {
    const frame = this.frame.peek();
    if (this.#isStale && frame) this.#fill(this.#before ?? frame, frame);
    this.#isStale = false;
    return this.#layers;
  }

  /** How far things have come from the frame before to the latest, from 0 to 1. */
  blend(nowMs: number): number {
    return this.#before === this.frame.peek() ? 1 : clamp((nowMs - this.#arrivalMs) / this.#glideMs, 0, 1);
  }

  /** Whether the frame has an archetype that was added after the scenario was read. */
  hasUnknownArchetype(): boolean {
    return this.frame.peek()?.agents.archetype.some((index) => index >= this.#looks.length) ?? false;
  }

  agentsIn([x0, y0, x1, y1]: Area): number[] {
    const agents = this.frame.peek()?.agents;
    if (!agents) return [];
    const { id, x, y } = agents;
    return [...id.filter((_, i) => x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1)];
  }

  /** The agent whose edge is nearest, if that is within `reachMetres`. */
  agentAt([x, y]: Point, reachMetres: number): number | undefined {
    const agents = this.frame.peek()?.agents;
    let nearest: number | undefined;
    for (let i = 0, least = reachMetres; agents && i < agents.count; i++) {
      const gap = Math.hypot(agents.x[i] - x, agents.y[i] - y) - this.#lookOf(agents.archetype[i]).radius;
      if (gap < least) [nearest, least] = [agents.id[i], gap];
    }
    return nearest;
  }

  #lookOf(archetype: number) {
    return this.#looks[archetype] ?? unknownLook;
  }

  #fill(before: Frame, frame: Frame): void {
    const { projectiles, density, stains, effects } = this.#layers;
    this.#fillAgents(before.agents, frame.agents);
    fillBodies(projectiles, before.projectiles, frame.projectiles, (i) =>
      projectiles.add(0.3, teamColour(frame.projectiles.team[i]), 0, 0),
    );
    density.clear();
    if (frame.density) fillDensity(density, frame.density, frame.area);
    this.effects.fillHosts(effects, before, frame);
    this.effects.fillStains(stains, frame.tick);
  }

  #fillAgents(before: Bodies, now: Frame["agents"]): void {
    const sprites = this.#layers.agents;
    const selection = this.#selection;
    fillBodies(sprites, before, now, (i) => {
      const { radius, variant } = this.#lookOf(now.archetype[i]);
      const mark = selection.size > 0 && selection.has(now.id[i]) ? agentVariant.selected : 0;
      sprites.add(radius, teamColour(now.team[i]), now.health[i], variant + mark);
    });
  }
}
