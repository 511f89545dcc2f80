// Turns a scenario, frames and events into sprites, and finds agents by place.
import { computed, signal } from "@preact/signals";
import { type Density, type Frame, type FrameMessage, readFrame, type Scenario, type Schemas } from "muster-client";
import { teamColour } from "../palette.js";
import { fillAgents, fillProjectiles, type Look, unknownLook } from "./bodies.js";
import { type Area, clamp, type Point } from "./camera.js";
import { Effects } from "./effects.js";
import { agentVariant, type LayerName, layerNames } from "./shaders.js";
import { Sprites } from "./sprites.js";
import { fillTerrain } from "./terrain.js";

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
  /** The latest frame, as it came. */
  readonly frame = signal<FrameMessage | null>(null);
  /** Worked out only when it is read, so a frame that is never drawn is never unpacked. */
  readonly unpacked = computed(() => this.frame.value && readFrame(this.frame.value));
  /** Rises whenever there is something new to draw. */
  readonly revision = signal(0);
  #drawn: Frame | null = null;
  /** Where the latest frame's glide starts: at the last that was drawn before it. Null for no glide. */
  #before: Frame | null = null;
  #looks: Look[] = [];
  #selection: ReadonlySet<number> = new Set();
  #highestArchetype = 0;
  #isStale = false;
  #arrivalMs = 0;
  #glideMs = 100;

  constructor(tickRate: number) {
    this.effects = new Effects(tickRate);
  }

  setTerrain(terrain: Schemas["Terrain"]): void {
    fillTerrain(this.#layers, terrain);
    this.invalidate();
  }

  setScenario({ archetypes = {} }: Scenario): void {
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
  show(frame: FrameMessage, glides: boolean): void {
    if (!glides) this.#drawn = null;
    const nowMs = performance.now();
    this.#glideMs += (clamp(nowMs - this.#arrivalMs, 30, 400) - this.#glideMs) / 4;
    this.#arrivalMs = nowMs;
    this.#before = this.#drawn;
    this.frame.value = frame;
    this.invalidate();
  }

  invalidate(): void {
    this.#isStale = true;
    this.revision.value = this.revision.peek() + 1;
  }

  /** Sprites are made only when they are to be drawn, so a slow screen costs no more script than it shows. */
  currentLayers(): Record<LayerName, Sprites> {
    this.#drawn = this.unpacked.peek();
    if (this.#isStale && this.#drawn) this.#fill(this.#before ?? this.#drawn, this.#drawn);
    this.#isStale = false;
    return this.#layers;
  }

  /** How far things have come from the frame before to the latest, from 0 to 1. */
  blend(nowMs: number): number {
    return this.#before ? clamp((nowMs - this.#arrivalMs) / this.#glideMs, 0, 1) : 1;
  }

  /** Whether the picture has an archetype that was added after the scenario was read. */
  hasUnknownArchetype(): boolean {
    return this.#highestArchetype >= this.#looks.length;
  }

  agentsIn([x0, y0, x1, y1]: Area): number[] {
    const agents = this.unpacked.peek()?.agents;
    if (!agents) return [];
    const { id, x, y } = agents;
    return [...id.filter((_, i) => x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1)];
  }

  /** The agent whose edge is nearest, if that is within `reachMetres`. */
  agentAt([x, y]: Point, reachMetres: number): number | undefined {
    const agents = this.unpacked.peek()?.agents;
    let nearest: number | undefined;
    for (let i = 0, least = reachMetres; agents && i < agents.count; i++) {
      const gap =
        Math.hypot(agents.x[i] - x, agents.y[i] - y) - (this.#looks[agents.archetype[i]] ?? unknownLook).radius;
      if (gap < least) [nearest, least] = [agents.id[i], gap];
    }
    return nearest;
  }

  #fill(before: Frame, frame: Frame): void {
    const { agents, projectiles, density, stains, effects } = this.#layers;
    this.#highestArchetype = fillAgents(agents, before.agents, frame.agents, this.#looks, this.#selection);
    fillProjectiles(projectiles, before.projectiles, frame.projectiles);
    density.clear();
    if (frame.density) fillDensity(density, frame.density, frame.area);
    this.effects.fillHosts(effects, before, frame);
    this.effects.fillStains(stains, frame.tick);
  }
}
