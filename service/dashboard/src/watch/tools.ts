// What a click on the field does, and the commands that it sends.
import { signal } from "@preact/signals";
import type { Schemas } from "muster-client";
import type { Point } from "../field/camera.js";
import { effectLooks } from "../field/effects.js";
import { count, words } from "../ui/format.js";
import type { Watch } from "./watch.js";

export const toolNames = ["look", "select", "order", "spawn", "effect"] as const;

const pickPixels = 8;

export class Tools {
  readonly current = signal<(typeof toolNames)[number]>("look");
  readonly orderType = signal<"ATTACK_MOVE" | "MOVE_TO">("ATTACK_MOVE");
  readonly archetype = signal("default");
  readonly team = signal(0);
  readonly spawnCount = signal(25);
  readonly subTypeIndex = signal(2);

  constructor(private readonly watch: Watch) {}

  useAt(point: Point): void {
    const tool = this.current.value;
    if (tool === "order") this.orderTo(point);
    else if (tool === "spawn") this.#spawn(point);
    else if (tool === "effect") this.#spawnEffect(point);
    else this.#pick(point);
  }

  orderTo(point: Point): void {
    this.order({ type: this.orderType.value, to: this.watch.camera.keepInField(point) });
  }

  order(order: Schemas["Order"]): void {
    const { remote, selection, session } = this.watch;
    this.watch.edit(async () => {
      if (selection.value.size === 0) throw new Error("Select some agents first.");
      const [{ applied, rejected }] = (await remote.command([{ ...order, agents: [...selection.value] }])).results;
      const reasons = [...new Set(rejected.map(({ reason }) => words(reason)))].join(", ");
      session.tell(`Ordered ${count(applied)}${reasons && `; ${count(rejected.length)} could not follow: ${reasons}`}`);
    });
  }

  despawn(): void {
    this.watch.edit(async () => {
      await this.watch.remote.despawn({ agents: [...this.watch.selection.value] });
      this.watch.select([]);
    });
  }

  #agentAt(point: Point): number | undefined {
    return this.watch.scene.agentAt(point, pickPixels / this.watch.camera.pixelsPerMetre.value);
  }

  #pick(point: Point): void {
    const id = this.#agentAt(point);
    this.watch.select(id === undefined ? [] : [id]);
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
    const attachToId = this.#agentAt(point);
    const attached = attachToId !== undefined;
    const config = { subTypeIndex, lifeSpan, attached, transform: { scale: [scale, scale, scale] } };
    this.watch.edit(async () => {
      await remote.spawnFxHosts([attached ? { config, attachToId } : { config, position: [...point, 0] }]);
      if (!world.value.running) session.tell("The effect begins with the next tick.");
    });
  }
}
