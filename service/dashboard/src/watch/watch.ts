// One open world: what is known of it, who is looking, which moment of it is shown, and what is selected.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Scenario, Schemas, World, WorldClient } from "muster-client";
import { Camera } from "../field/camera.js";
import { Stage } from "../field/stage.js";
import { hasCode, messageOf, pollTimeout, type Session } from "../session.js";
import { repeat } from "../timing.js";
import { Reports } from "./reports.js";
import { followTerrain } from "./terrain_feed.js";
import { Timeline } from "./timeline.js";
import { Turns } from "./turns.js";
import { followView } from "./view_feed.js";

const pollEveryMs = 400;

export class Watch {
  readonly world;
  readonly scenario;
  readonly camera: Camera;
  readonly stage = new Stage();
  readonly time: Timeline;
  readonly reports = new Reports(this);
  /** Null unless a seat is played. */
  readonly turns: Turns | null;
  /** Whether the caller may run and change the world, and order anyone. */
  readonly isDirector: boolean;
  /** Why the world can no longer be shown. */
  readonly failure = signal<string | null>(null);
  /** Whether another world has taken this one's id, and should be opened in its place. */
  readonly isReplaced = signal(false);
  readonly selection = signal<ReadonlySet<number>>(new Set());
  /** The agent in the inspector, and a tick at which it was there. */
  readonly inspected = signal<{ id: number; tick: number } | null>(null);
  /** Rises when a command has changed a paused world, which has no tick to show it by. */
  readonly edits = signal(0);
  /** Rises when the battle starts again. */
  readonly restarts = signal(0);
  readonly isMoving = computed(
    (): boolean =>
      this.time.past.value?.isPlaying ?? (this.world.value.running || Boolean(this.turns?.isPlaying.value)),
  );
  /** Whether the speed is the world's own. In the past and in a seat's turns it is this page's. */
  readonly followsClock = computed(() => !this.time.past.value && (!this.turns || this.world.value.running));
  readonly speed = computed(() => (this.followsClock.value ? this.world.value.speed : this.time.pace.value));
  readonly ticksPerSecond = computed(() => this.world.value.tickRate * this.speed.value);
  readonly isFoggy = computed(() => this.turns !== null && Boolean(this.scenario.value.fog));
  readonly hasPicture = computed(() => this.stage.frame.value !== null);
  readonly #stops: (() => void)[];
  #replyCount = 0;

  static async open(session: Session, id: string, seat: string | null): Promise<Watch> {
    const own = session.client.value.world(id);
    const owner = session.onlyWorld.value ? null : own;
    const remote = owner && seat ? await session.takeSeat(id, seat) : own;
    const world = await remote.get();
    const [scenario, terrain] = await Promise.all([remote.scenario(), remote.terrain()]);
    return new Watch(session, remote, owner, world, scenario, terrain);
  }

  /** `owner` has the server's token, and is null for a guest. */
  private constructor(
    readonly session: Session,
    readonly remote: WorldClient,
    readonly owner: WorldClient | null,
    world: World,
    scenario: Scenario,
    terrain: Schemas["Terrain"],
  ) {
    this.world = signal(world);
    this.scenario = signal(scenario);
    this.camera = new Camera(world.size);
    this.time = new Timeline(this.world);
    this.turns = world.seat ? new Turns(this) : null;
    this.isDirector = owner === remote;
    this.stage.setTerrain(terrain);
    this.#stops = [
      effect(() => this.stage.setScenario(this.scenario.value)),
      effect(() => this.stage.setSelection(this.selection.value)),
      repeat(pollEveryMs, () => this.#poll()),
      followView(this),
      followTerrain(this),
      this.reports.follow(),
      this.turns?.follow() ?? (() => {}),
    ];
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  select(ids: number[]): void {
    this.selection.value = new Set(ids);
  }

  inspect(id: number | undefined, tick = this.time.shownTick.value): void {
    this.inspected.value = id === undefined ? null : { id, tick };
  }

  /** The team with its allies. */
  sideOf(team: number): number[] {
    return this.scenario.value.alliances?.find((teams) => teams.includes(team)) ?? [team];
  }

  mayOrder(team: number): boolean {
    return this.isDirector || Boolean(this.world.value.seat?.teams.includes(team));
  }

  /** Whether play and step would do anything. */
  mayPlay(): boolean {
    if (this.time.past.value || this.isDirector) return true;
    return this.world.value.running ? this.owner !== null : this.turns !== null && !this.world.value.outcome;
  }

  togglePlaying(): void {
    if (!this.mayPlay()) return;
    const { time, turns, world } = this;
    if (time.past.value) time.togglePlaying();
    else if (world.value.running) this.control((owner) => owner.pause());
    else if (turns) turns.toggle();
    else this.control((owner) => owner.run());
  }

  step(): void {
    if (!this.mayPlay()) return;
    if (this.time.past.value) this.time.step();
    else if (this.turns) this.turns.step();
    else
      this.control(async (owner) => {
        if (this.world.value.running) await owner.pause();
        return (await owner.step()).world;
      });
  }

  setSpeed(speed: number): void {
    if (this.followsClock.value) this.control((owner) => owner.update({ speed }));
    else this.time.pace.value = speed;
  }

  /** Makes a call of the owner's that answers with the world. A seat is shown its own view of that. */
  control(call: (owner: WorldClient) => Promise<World>): Promise<void> {
    return this.session.attempt(async () => {
      const world = await call(this.owner as WorldClient);
      this.takeWorld(this.isDirector ? world : await this.remote.get());
    });
  }

  /** Makes a call that changes agents or hosts. */
  edit(call: () => Promise<unknown>): Promise<void> {
    return this.session.attempt(async () => {
      if (this.time.past.value) throw new Error("The past cannot be changed. Go back to now first.");
      await call();
      if (!this.isMoving.value) this.edits.value++;
    });
  }

  takeWorld(world: World): void {
    const before = this.world.value;
    this.#replyCount++;
    batch(() => {
      this.world.value = world;
      // A world that is not durable starts again with the server, in the same epoch.
      if (world.epoch !== before.epoch || world.tick < before.tick) this.#startAfresh();
      else if (world.tick === before.tick && world.agentCount !== before.agentCount) this.edits.value++;
    });
  }

  async #poll(): Promise<void> {
    const { state, isVisible } = this.session;
    if (!isVisible.value || state.value !== "connected") return;
    try {
      const replyCount = this.#replyCount;
      const world = await this.remote.get(pollTimeout());
      // A control that was answered meanwhile knows better.
      if (replyCount !== this.#replyCount) return;
      const before = this.world.value;
      const hasOtherField = String([world.size, world.tickRate]) !== String([before.size, before.tickRate]);
      if (this.failure.value !== null || hasOtherField) this.isReplaced.value = true;
      const mayDiffer = world.epoch !== before.epoch || world.tick < before.tick || this.stage.hasUnknownArchetype();
      this.takeWorld(world);
      if (mayDiffer) this.scenario.value = await this.remote.scenario();
    } catch (error) {
      // A seat's token goes with its world.
      if (hasCode(error, 404) || (this.owner && this.turns && hasCode(error, 401)))
        this.failure.value = messageOf(error);
    }
  }

  /** One who is looking at an earlier moment goes on looking at it, if its epoch is still there. */
  #startAfresh(): void {
    this.select([]);
    this.inspect(undefined);
    if ((this.time.past.value?.epoch ?? 0) >= this.world.value.epoch) this.time.goToNow();
    this.restarts.value++;
  }
}
