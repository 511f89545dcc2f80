// A scene is all that there is to draw, kept from a stream's frames of version 2.
import { type Density, readDensity } from "./frame.js";
import { SceneTable } from "./scene_table.js";
import type { FrameMessage, Schemas, StreamMessage } from "./types.js";

/** What a table's whole numbers count. */
export const sceneUnits = { perMetre: 256, perTurn: 256, fullShare: 255, idsPerAgent: 256 } as const;
export const lifeNames = ["ACTIVE", "HIDDEN", "APPEARING", "CORPSE"] as const;
export const animationNames = [
  "IDLE",
  "MOVE",
  "SLEEPING",
  "BEING_HIT",
  "FALLING",
  "ATTACKING",
  "APPEARING",
  "MONTAGE",
  "DYING",
] as const;
const loopingAnimations: readonly string[] = ["IDLE", "MOVE", "SLEEPING", "FALLING"];

const pose = ["x", "y", "z", "facing"] as const;
type Pose = (typeof pose)[number];
const { perMetre, perTurn, fullShare, idsPerAgent } = sceneUnits;

export type SceneAgent = ReturnType<Scene["agent"]>;
export type SceneProjectile = ReturnType<Scene["projectile"]>;
export type SceneHost = ReturnType<Scene["host"]>;

/** `agent`, `projectile` and `host` sample a row at a tick, which may have a fraction. Places and facings then lie between
 * those of the last two frames. Lengths are in metres, and facings in radians from +x. */
export class Scene {
  readonly agents = new SceneTable([
    ...pose,
    "team",
    "archetype",
    "life",
    "health",
    "shield",
    "debuffs",
    "animation",
    "clip",
    "clipTick",
    "clipMilliseconds",
  ]);
  readonly statuses = new SceneTable(["stacks"]);
  readonly projectiles = new SceneTable(["x", "y", "z", "vx", "vy", "vz", "team", "archetype"]);
  readonly configs = new SceneTable([]);
  readonly hosts = new SceneTable([
    ...pose,
    "config",
    "spawnTick",
    "ownerId",
    "attachToId",
    "projectileId",
    "launchSpeed",
  ]);
  /** The settings of each config, by its id. */
  readonly configsById = new Map<number, Schemas["FxConfig"]>();

  /** Those of the last frame and of the one before. Each is -1 until there is one. */
  tick = -1;
  earlierTick = -1;
  tickRate = 1;
  terrainRevision = 0;
  area: number[] = [];
  /** The living agents in view. */
  agentCount = 0;
  archetypeNames: string[] = [];
  statusNames: string[] = [];
  /** In place of the tables' rows, while the area holds more than `maxFrameAgents`. */
  density: Density | undefined;
  #isStale = true;

  /** Give it every message of the stream. It returns whether that was a frame. */
  apply(message: StreamMessage): boolean {
    if (message.type === "resync") this.#isStale = true;
    if (message.type !== "frame") return false;
    if (message.version !== 2) throw new RangeError("a scene needs frames of version 2; give frameVersion: 2");
    const base = this.#isStale ? "newEpoch" : message.since === null ? "key" : "delta";
    if (message.since !== null && (this.#isStale || message.since !== this.tick))
      throw new RangeError("the frame does not follow the scene's last; give the scene every message");
    this.#isStale = true;
    for (const name of ["agents", "statuses", "projectiles", "configs", "hosts"] as const)
      this[name].read(message[name] ?? "", base);
    this.#takeConfigs(message);
    this.earlierTick = base === "newEpoch" ? message.tick : this.tick;
    this.#takeHead(message);
    this.#isStale = false;
    return true;
  }

  agent(row: number, tick = this.tick) {
    const { cells, ids } = this.agents;
    const animation = animationNames[cells.animation[row]];
    const seconds = Math.max(tick - cells.clipTick[row], 0) / this.tickRate;
    const plays = (seconds * 1000) / Math.max(cells.clipMilliseconds[row], 1);
    return {
      id: ids[row],
      team: cells.team[row],
      archetype: this.archetypeNames[cells.archetype[row]],
      life: lifeNames[cells.life[row]],
      ...this.#pose(this.agents, row, tick),
      /** These two are shares of the most. */
      health: cells.health[row] / fullShare,
      shield: cells.shield[row] / fullShare,
      isLaunched: (cells.debuffs[row] & 1) !== 0,
      isSlowed: (cells.debuffs[row] & 2) !== 0,
      hasDamageOverTime: (cells.debuffs[row] & 4) !== 0,
      animation,
      clip: cells.clip[row],
      /** How far the clip has played, from 0 to 1. */
      progress: loopingAnimations.includes(animation) ? plays % 1 : Math.min(plays, 1),
    };
  }

  /** The stacks of each status that an agent has, by name. */
  statusesOf(agentId: number): Map<string, number> {
    const rows = this.statusNames.map(
      (name, index) => [name, this.statuses.find(agentId * idsPerAgent + index)] as const,
    );
    return new Map(rows.filter(([, row]) => row >= 0).map(([name, row]) => [name, this.statuses.cells.stacks[row]]));
  }

  /** It is traced back along its velocity, since under fog its id only numbers the list. */
  projectile(row: number, tick = this.tick) {
    const { cells, ids } = this.projectiles;
    const seconds = this.#lag(tick) / this.tickRate;
    const velocity = [cells.vx, cells.vy, cells.vz].map((column) => column[row] / perMetre);
    const position = [cells.x, cells.y, cells.z].map(
      (column, axis) => column[row] / perMetre - velocity[axis] * seconds,
    );
    return {
      id: ids[row],
      team: cells.team[row],
      archetype: this.archetypeNames[cells.archetype[row]],
      position,
      velocity,
    };
  }

  /** Its position has the config's translation in it. Its facing is its parent's, and the config's rotation comes on top. */
  host(row: number, tick = this.tick) {
    const { cells, ids } = this.hosts;
    const configId = this.configs.ids[cells.config[row]];
    return {
      id: ids[row],
      configId,
      config: this.configsById.get(configId) as Schemas["FxConfig"],
      ...this.#pose(this.hosts, row, tick),
      /** In seconds. It is below 0 at a tick before its spawn. */
      age: (tick - cells.spawnTick[row]) / this.tickRate,
      ownerId: cells.ownerId[row],
      attachToId: cells.attachToId[row],
      projectileId: cells.projectileId[row],
      launchSpeed: cells.launchSpeed[row] / perMetre,
    };
  }

  #takeHead(frame: FrameMessage): void {
    ({ tick: this.tick, area: this.area, agentCount: this.agentCount } = frame);
    this.tickRate = frame.tickRate ?? this.tickRate;
    this.terrainRevision = frame.terrainRevision ?? 0;
    this.archetypeNames = frame.archetypeNames ?? this.archetypeNames;
    this.statusNames = frame.statusNames ?? this.statusNames;
    this.density = frame.density && readDensity(frame.density);
  }

  /** A key frame has the settings of every config, and a delta those of the new ones. */
  #takeConfigs({ since, newConfigs = [] }: FrameMessage): void {
    for (const id of this.configs.left) this.configsById.delete(id);
    const ids = since === null ? this.configs.ids : this.configs.entered;
    for (const [index, config] of newConfigs.entries()) this.configsById.set(ids[index], config);
  }

  /** How many ticks before the last frame a sample is. */
  #lag(tick: number): number {
    return Math.max(Math.min(this.tick - tick, this.tick - this.earlierTick), 0);
  }

  #pose({ cells, before }: Record<"cells" | "before", Record<Pose, Int32Array>>, row: number, tick: number) {
    const share = this.#lag(tick) / Math.max(this.tick - this.earlierTick, 1);
    const [dx, dy, dz, turn] = pose.map((column) => cells[column][row] - before[column][row]);
    const shorterTurn = turn - perTurn * Math.round(turn / perTurn);
    return {
      position: [cells.x[row] - dx * share, cells.y[row] - dy * share, cells.z[row] - dz * share].map(
        (units) => units / perMetre,
      ),
      facing: ((cells.facing[row] - shorterTurn * share) * 2 * Math.PI) / perTurn,
    };
  }
}
