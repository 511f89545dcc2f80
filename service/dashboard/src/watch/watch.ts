// One open world: what is known of it, which moment of it is shown, and what is selected.
import { batch, computed, effect, signal } from "@preact/signals";
import { MusterError, type Scenario, type Schemas, type World, type WorldClient } from "muster-client";
import { Camera } from "../field/camera.js";
import { Scene } from "../field/scene.js";
import { messageOf, type Session } from "../session.js";
import { repeat } from "../timing.js";
import { History } from "./history.js";
import { MatchupRun } from "./matchup_run.js";
import { followTerrain } from "./terrain_feed.js";
import { followView } from "./view_feed.js";

const pollEveryMs = 400;

export class Watch {
  readonly world;
  readonly scenario;
  readonly camera: Camera;
  readonly scene: Scene;
  readonly history: History;
  readonly matchup: MatchupRun;
  /** Why the world can no longer be shown. */
  readonly failure = signal<string | null>(null);
  /** Whether another world has taken this one's id, and should be opened in its place. */
  readonly isReplaced = signal(false);
  /** Null while the present is shown. */
  readonly past = signal<{ tick: number; isPlaying: boolean } | null>(null);
  readonly shownTick = signal(0);
  readonly selection = signal<ReadonlySet<number>>(new Set());
  readonly inspectedId = signal<number | null>(null);
  readonly epoch = computed(() => this.world.value.epoch);
  readonly isMoving = computed(() => this.past.value?.isPlaying ?? this.world.value.running);
  readonly ticksPerSecond = computed(() => this.world.value.tickRate * this.world.value.speed);
  /** Rises when a command has changed a paused world, which has no tick to show it by. */
  readonly edits = signal(0);
  /** The tick of the latest edit of the terrain that the stream has brought since the last jump in time. */
  lastTerrainEventTick = 0;
  readonly #stops: (() => void)[];
  #replyCount = 0;

  static async open(session: Session, id: string): Promise<Watch> {
    const remote = session.client.value.world(id);
    const world = await remote.get();
    const [scenario, terrain] = await Promise.all([remote.scenario(), remote.terrain()]);
    return new Watch(session, remote, world, scenario, terrain);
  }

  private constructor(
    readonly session: Session,
    readonly remote: WorldClient,
    world: World,
    scenario: Scenario,
    terrain: Schemas["Terrain"],
  ) {
    this.world = signal(world);
    this.scenario = signal(scenario);
    this.camera = new Camera(world.size);
    this.scene = new Scene(world.tickRate);
    this.scene.setTerrain(terrain);
    this.history = new History(world.tickRate);
    this.matchup = new MatchupRun(session.client.value, world.id);
    this.#takeWorld(world);
    this.#stops = [
      effect(() => this.scene.setScenario(this.scenario.value)),
      effect(() => this.scene.setSelection(this.selection.value)),
      repeat(pollEveryMs, () => this.#poll()),
      followView(this),
      followTerrain(this),
    ];
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  select(ids: number[]): void {
    this.selection.value = new Set(ids);
    if (ids.length <= 1) this.inspectedId.value = ids[0] ?? null;
  }

  /** A tick that has not yet run is the present. */
  goTo(tick: number | null, isPlaying = false): void {
    const isPast = tick !== null && tick < this.world.value.tick;
    this.lastTerrainEventTick = 0;
    batch(() => {
      this.past.value = isPast ? { tick: Math.max(tick, 0), isPlaying } : null;
      this.shownTick.value = this.past.value?.tick ?? this.world.value.tick;
    });
  }

  togglePlaying(): void {
    if (this.past.value) this.goTo(this.shownTick.value, !this.past.value.isPlaying);
    else this.control(() => (this.world.value.running ? this.remote.pause() : this.remote.run()));
  }

  step(): void {
    if (this.past.value) {
      this.goTo(this.shownTick.value + 1);
      return;
    }
    this.control(async () => {
      if (this.world.value.running) await this.remote.pause();
      return (await this.remote.step()).world;
    });
  }

  /** Makes a call that answers with the world. */
  control(call: () => Promise<World>): Promise<void> {
    return this.session.attempt(async () => this.#takeWorld(await call()));
  }

  /** Makes a call that changes agents or hosts. */
  edit(call: () => Promise<unknown>): Promise<void> {
    return this.session.attempt(async () => {
      if (this.past.value) throw new Error("The past cannot be changed. Fork here, or go back to now.");
      await call();
      if (!this.world.value.running) this.edits.value++;
    });
  }

  async #poll(): Promise<void> {
    const { state, isVisible } = this.session;
    if (!isVisible.value || state.value !== "connected") return;
    try {
      const replyCount = this.#replyCount;
      const world = await this.remote.get();
      // A control that was answered meanwhile knows better.
      if (replyCount !== this.#replyCount) return;
      const before = this.world.value;
      const hasOtherField = String([world.size, world.tickRate]) !== String([before.size, before.tickRate]);
      if (this.failure.value !== null || hasOtherField) this.isReplaced.value = true;
      const mayDiffer = world.epoch !== before.epoch || world.tick < before.tick || this.scene.hasUnknownArchetype();
      this.#takeWorld(world);
      if (mayDiffer) this.scenario.value = await this.remote.scenario();
    } catch (error) {
      if (error instanceof MusterError && error.code === 404) this.failure.value = messageOf(error);
    }
  }

  #takeWorld(world: World): void {
    const before = this.world.value;
    this.#replyCount++;
    batch(() => {
      // A world that is not durable starts again with the server, in the same epoch.
      if (world.epoch !== before.epoch || world.tick < before.tick) this.#startAfresh();
      else if (world.tick === before.tick && world.agentCount !== before.agentCount) this.edits.value++;
      this.world.value = world;
      this.history.takeWorld(world);
    });
  }

  #startAfresh(): void {
    this.history.clear();
    this.select([]);
    this.past.value = null;
    this.edits.value++;
  }
}
