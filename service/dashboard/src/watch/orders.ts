// The selection's orders: whom it may hold, and what a click, a drag or a key tells it to do.
import { computed, effect, signal } from "@preact/signals";
import type { SceneAgent, Schemas } from "muster-client";
import { type Area, clamp, type Point } from "../field/camera.js";
import type { Session } from "../session.js";
import { count, words } from "../ui/format.js";
import type { Watch } from "./watch.js";

/** A formation's default spacing is this many times its largest radius. */
const radiiPerPlace = 3;
/** Of a large selection, only so many are looked at to tell what it is. */
const sampleSize = 500;

/** Those who have died since they were selected are no news. */
export function tellRejections(session: Session, results: Schemas["OrderResult"][]): void {
  const rejected = results
    .flatMap((result) => result.rejected)
    .filter(({ reason }) => !["DEAD", "NOT_FOUND"].includes(reason));
  const reasons = [...new Set(rejected.map(({ reason }) => words(reason)))].join(", ");
  if (reasons) session.tell(`${count(rejected.length)} could not follow the order: ${reasons}`);
}

export class Orders {
  readonly walk = signal<"ATTACK_MOVE" | "MOVE_TO">("ATTACK_MOVE");
  readonly formation = signal<"LINE" | "COLUMN" | "WEDGE">("LINE");
  /** Orders wait for the earlier ones, as they do with Shift. */
  readonly queues = signal(false);
  /** Where the selection has been sent. */
  readonly route = signal<Point[]>([]);
  /** Some of the selected, of those that are in view. */
  readonly members = computed(() => {
    void this.watch.stage.frame.value;
    const members: SceneAgent[] = [];
    for (const id of this.watch.selection.value) {
      const agent = this.watch.stage.agent(id);
      if (agent && agent.life !== "CORPSE" && members.push(agent) === sampleSize) break;
    }
    return members;
  });
  readonly isPartlyGone = computed(
    () => this.members.value.length < Math.min(this.watch.selection.value.size, sampleSize),
  );

  constructor(private readonly watch: Watch) {}

  /** Returns what stops it. */
  follow(): () => void {
    return effect(() => {
      void this.watch.selection.value;
      this.route.value = [];
    });
  }

  /** It takes only those whom the caller may order. The director may order all, and gets the side that has the most. */
  selectIn(area: Area, adds = false): void {
    const { stage, selection, world } = this.watch;
    const byTeam = stage.agentsIn(area);
    const choices = this.watch.isDirector
      ? byTeam.map((_, team) => this.watch.sideOf(team))
      : [world.value.seat?.teams ?? []];
    const largest = choices
      .map((teams) => teams.flatMap((team) => byTeam[team]))
      .reduce((most, ids) => (ids.length > most.length ? ids : most));
    this.watch.select([...(adds ? selection.value : []), ...largest]);
  }

  /** An enemy at the point is attacked. */
  sendTo(point: Point, target: SceneAgent | undefined, queue: boolean): void {
    const team = this.members.value[0]?.team ?? this.watch.world.value.seat?.teams[0];
    const isEnemy = target && team !== undefined && !this.watch.sideOf(team).includes(target.team);
    const to = this.watch.camera.keepInField(point);
    this.give(isEnemy ? { type: "ATTACK", targetId: target.id } : { type: this.walk.value, to }, queue);
  }

  /** The front rank stands along the line, with its back to where the group is. */
  formUp([ax, ay]: Point, [bx, by]: Point, queue: boolean): void {
    const { camera, stage, selection } = this.watch;
    const members = this.members.value;
    const to = camera.keepInField([(ax + bx) / 2, (ay + by) / 2]);
    const left = [ay - by, bx - ax];
    const lead = members.reduce(
      (sum, { position }) => sum + (to[0] - position[0]) * left[0] + (to[1] - position[1]) * left[1],
      0,
    );
    const facing = (Math.atan2(left[1], left[0]) * 180) / Math.PI + (lead < 0 ? 180 : 0);
    const spacing = radiiPerPlace * Math.max(0.1, ...members.map(({ archetype }) => stage.lookOf(archetype).radius));
    const columns = clamp(Math.round(Math.hypot(bx - ax, by - ay) / spacing) + 1, 1, selection.value.size);
    this.give({ type: this.walk.value, to, formation: this.formation.value, columns, facing }, queue);
  }

  give(order: Schemas["Order"], isQueued = false): void {
    const { remote, selection, session, turns, world } = this.watch;
    const queue = isQueued || this.queues.value;
    if (!turns && !this.watch.isDirector) return;
    this.watch.edit(async () => {
      if (selection.value.size === 0) throw new Error("Select some agents first.");
      const given = { ...order, ...(queue && { queue }), agents: [...selection.value] };
      this.route.value = [...(queue ? this.route.value : []), ...(order.to ? [order.to as Point] : [])];
      if (turns && !world.value.running) {
        turns.orders.value = [...turns.orders.value, given];
        return;
      }
      const { results } = await remote.command([given]);
      if (!turns && order.type !== "STEER") session.tell(`Ordered ${count(results[0].applied)}`);
      tellRejections(session, results);
    });
  }
}
