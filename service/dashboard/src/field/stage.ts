// Turns a scenario and a scene into sprites, and finds agents by place.
import { signal } from "@preact/signals";
import { type FrameMessage, type Scenario, Scene, type SceneAgent, type Schemas, sceneUnits } from "muster-client";
import { teamCount } from "../palette.js";
import { corpse, fillAgents, fillProjectiles, type Look, lookOf } from "./bodies.js";
import { type Area, clamp, type Point } from "./camera.js";
import { fillDensity } from "./density.js";
import { fillHosts, Stains } from "./effects.js";
import { type LayerName, layerNames } from "./shaders.js";
import { Sprites } from "./sprites.js";
import { fillTerrain } from "./terrain.js";

const { perMetre } = sceneUnits;

export class Stage {
  readonly scene = new Scene();
  /** The latest frame, as it came. */
  readonly frame = signal<FrameMessage | null>(null);
  /** Rises whenever there is something new to draw. */
  readonly revision = signal(0);
  readonly #layers = Object.fromEntries(layerNames.map((name) => [name, new Sprites()])) as Record<LayerName, Sprites>;
  readonly #stains = new Stains();
  #looks = new Map<string, Look>();
  #selection: ReadonlySet<number> = new Set();
  #epoch = 0;
  #isStale = false;
  #glides = false;
  #arrivalMs = 0;
  #glideMs = 100;

  setTerrain(terrain: Schemas["Terrain"]): void {
    fillTerrain(this.#layers, terrain);
    this.#invalidate();
  }

  setScenario({ archetypes = {} }: Scenario): void {
    this.#looks = new Map(Object.entries(archetypes).map(([name, archetype]) => [name, lookOf(archetype)]));
    this.#invalidate();
  }

  setSelection(selection: ReadonlySet<number>): void {
    this.#selection = selection;
    this.#invalidate();
  }

  /** The next frame is of another battle. */
  forget(): void {
    this.scene.apply({ type: "resync", epoch: this.#epoch, tick: 0 });
    this.#stains.clear();
  }

  /** With `glides`, things move to their new places in the time that frames have been taking to come. */
  show(frame: FrameMessage, epoch: number, glides: boolean): void {
    if (epoch !== this.#epoch && frame.since === null) this.forget();
    const nowMs = performance.now();
    this.#glideMs += (clamp(nowMs - this.#arrivalMs, 30, 400) - this.#glideMs) / 4;
    [this.#arrivalMs, this.#glides, this.#epoch] = [nowMs, glides, epoch];
    this.scene.apply(frame);
    this.frame.value = frame;
    this.#invalidate();
  }

  /** Sprites are made only when they are to be drawn, so a slow screen costs no more script than it shows. */
  currentLayers(): Record<LayerName, Sprites> {
    if (this.#isStale && this.frame.peek()) this.#fill();
    this.#isStale = false;
    return this.#layers;
  }

  /** How far things have come from the frame before to the latest, from 0 to 1. */
  blend(nowMs: number): number {
    return this.#glides ? clamp((nowMs - this.#arrivalMs) / this.#glideMs, 0, 1) : 1;
  }

  lookOf(archetype: string): Look {
    return this.#looks.get(archetype) ?? lookOf({});
  }

  /** In the order of the scene's archetypes. */
  looks(): Look[] {
    return this.scene.archetypeNames.map((name) => this.lookOf(name));
  }

  longestSight(): number {
    return Math.max(0, ...[...this.#looks.values()].map(({ sight }) => sight));
  }

  /** Whether the picture has an archetype that was added after the scenario was read. */
  hasUnknownArchetype(): boolean {
    return this.scene.archetypeNames.some((name) => !this.#looks.has(name));
  }

  agent(id: number): SceneAgent | undefined {
    const row = this.scene.agents.find(id);
    return row < 0 ? undefined : this.scene.agent(row);
  }

  /** The ids of the living there, for each team. */
  agentsIn(area: Area): number[][] {
    const [x0, y0, x1, y1] = area.map((metres) => metres * perMetre);
    const { count, ids, cells } = this.scene.agents;
    const { x, y, team, life } = cells;
    const found = Array.from({ length: teamCount }, (): number[] => []);
    for (let i = 0; i < count; i++) {
      if (life[i] !== corpse && x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1) found[team[i]].push(ids[i]);
    }
    return found;
  }

  /** The living agent whose edge is nearest, if that is within `reachMetres`. */
  agentAt([x, y]: Point, reachMetres: number): SceneAgent | undefined {
    const [{ count, cells }, looks] = [this.scene.agents, this.looks()];
    let nearest = -1;
    for (let i = 0, least = reachMetres; i < count; i++) {
      const gap = Math.hypot(cells.x[i] / perMetre - x, cells.y[i] / perMetre - y) - looks[cells.archetype[i]].radius;
      if (gap < least && cells.life[i] !== corpse) [nearest, least] = [i, gap];
    }
    return nearest < 0 ? undefined : this.scene.agent(nearest);
  }

  #invalidate(): void {
    this.#isStale = true;
    this.revision.value = this.revision.peek() + 1;
  }

  #fill(): void {
    const { scene } = this;
    const { agents, projectiles, density, stains, effects } = this.#layers;
    fillAgents(agents, scene, this.looks(), this.#selection);
    fillProjectiles(projectiles, scene);
    density.clear();
    if (scene.density) fillDensity(density, scene.density, scene.area);
    fillHosts(effects, scene);
    this.#stains.fill(stains, scene);
  }
}
