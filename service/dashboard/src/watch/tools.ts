// What a click on the field does, and the commands that it sends.
import { signal } from "@preact/signals";
import type { SceneAgent } from "muster-client";
import type { Point } from "../field/camera.js";
import { effectLooks } from "../field/effects.js";
import { Game } from "./game.js";
import { Orders } from "./orders.js";
import type { Watch } from "./watch.js";

const toolNames = ["look", "select", "order", "spawn", "effect"] as const;
const pickPixels = 8;

export class Tools {
  /** Those that the caller may use. */
  readonly names;
  readonly current = signal<(typeof toolNames)[number]>("look");
  readonly orders: Orders;
  readonly game: Game;
  /** Where on the field the pointer is. */
  readonly pointer = signal<Point | null>(null);
  readonly archetype = signal("default");
  readonly team = signal(0);
  readonly spawnCount = signal(25);
  readonly subTypeIndex = signal(2);

  constructor(private readonly watch: Watch) {
    this.names = toolNames.slice(0, watch.isDirector ? undefined : watch.turns ? toolNames.indexOf("spawn") : 0);
    if (watch.turns) this.current.value = "select";
    this.orders = new Orders(watch);
    this.game = new Game(watch, this.orders);
  }

  useAt(point: Point, withShift = false): void {
    const [tool, armed] = [this.current.value, this.game.armed.value];
    if (armed) this.game.use(armed, point, this.#agentAt(point));
    else if (tool === "order") this.orderTo(point, withShift);
    else if (tool === "spawn") this.#spawn(point);
    else if (tool === "effect") this.#spawnEffect(point);
    else this.#pick(point, withShift);
  }

  /** While a power is in hand, this only puts it down. */
  orderTo(point: Point, queue: boolean): void {
    if (this.game.armed.value) this.game.armed.value = null;
    else this.orders.sendTo(point, this.#agentAt(point), queue);
  }

  cancel(): void {
    if (this.game.armed.value) this.game.armed.value = null;
    else this.#choose(undefined, false);
  }

  despawn(): void {
    this.watch.edit(async () => {
      await this.watch.remote.despawn({ agents: [...this.watch.selection.value] });
      this.watch.select([]);
    });
  }

  #agentAt(point: Point): SceneAgent | undefined {
    return this.watch.stage.agentAt(point, pickPixels / this.watch.camera.pixelsPerMetre.value);
  }

  /** A player's click on an enemy attacks it. */
  #pick(point: Point, withShift: boolean): void {
    const { selection, world } = this.watch;
    const agent = this.#agentAt(point);
    const isEnemy = agent && world.value.seat?.teams.every((team) => !this.watch.sideOf(team).includes(agent.team));
    if (isEnemy && selection.value.size > 0) this.orders.sendTo(point, agent, withShift);
    else this.#choose(agent, withShift);
  }

  #choose(agent: SceneAgent | undefined, adds: boolean): void {
    const own = agent && this.watch.mayOrder(agent.team) ? [agent.id] : [];
    this.watch.select([...(adds ? this.watch.selection.value : []), ...own]);
    this.watch.inspect(agent?.id);
  }

  #spawn(point: Point): void {
    const { archetype, team, spawnCount, watch } = this;
    const spawn = { archetype: archetype.value, team: team.value, count: spawnCount.value };
    watch.edit(() => watch.remote.spawn([{ ...spawn, formation: "CIRCLE", at: watch.camera.keepInField(point) }]));
  }

  /** On an agent, it is attached. */
  #spawnEffect(point: Point): void {
    const { remote, world, session } = this.watch;
    const subTypeIndex = this.subTypeIndex.value;
    const { lifeSpan, scale } = effectLooks[subTypeIndex];
    const attachToId = this.#agentAt(point)?.id;
    const attached = attachToId !== undefined;
    const config = { subTypeIndex, lifeSpan, attached, transform: { scale: [scale, scale, scale] } };
    this.watch.edit(async () => {
      await remote.spawnFxHosts([attached ? { config, attachToId } : { config, position: [...point, 0] }]);
      if (!world.value.running) session.tell("The effect begins with the next tick.");
    });
  }
}
