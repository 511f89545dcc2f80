// What a player does beyond giving orders: a seat's powers, the selection's abilities, and steering by keys.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Agent, SceneAgent, Schemas } from "muster-client";
import type { Point } from "../field/camera.js";
import { repeat } from "../timing.js";
import type { Orders } from "./orders.js";
import type { Watch } from "./watch.js";

const powerKeys = "zxcvbg";
const abilityKeys = "qerf";
const pollEveryMs = 300;
/** The caster may have moved a little by the time its order applies. */
const rangeShare = 0.9;

/** A power or an ability, as its button shows it. */
export interface Action {
  kind: "power" | "ability";
  name: string;
  key?: string;
  cost: string;
  isAffordable: boolean;
  secondsLeft: number;
  /** Null for one that needs no point. Otherwise the metres that it covers, and the grid that it snaps to. */
  aim: { radius: number; snap?: number; zone?: string } | null;
}

/** This must ask for a point wherever the server's `muster_power_needs_point` does. */
function aimOf({ select, zone, snap, clearance, fx = [], effects = [] }: Schemas["Power"]): Action["aim"] {
  const landsAtPoint = effects.some(
    ({ spawn, fx, teleport }) =>
      fx || (teleport && !teleport.to) || (spawn && !spawn.at && !spawn.area && !spawn.positions),
  );
  const isAimed = select?.radius !== undefined || zone || snap || clearance || fx.length > 0 || landsAtPoint;
  return isAimed ? { radius: select?.radius ?? clearance ?? 1, snap, zone } : null;
}

export class Game {
  /** The action that the next click aims. */
  readonly armed = signal<Action | null>(null);
  /** The first of the selected that has abilities to cast. */
  readonly #caster = computed(() => this.orders.members.value.find((agent) => this.#abilitiesOf(agent).length > 0));
  readonly #casterState = signal<Agent | null>(null);
  readonly #steered = new Set<string>();

  readonly powers = computed(() => {
    const { teams, seat, tick, tickRate } = this.watch.world.value;
    const own = teams.find(({ team }) => team === Math.min(...(seat?.teams ?? [])));
    const listed = Object.entries(this.watch.scenario.value.powers ?? {}).filter(
      ([, power]) => own && (!power.teams?.length || power.teams.includes(own.team)),
    );
    return listed.map(([name, power], index): Action => {
      const costs = Object.entries(power.cost ?? {});
      return {
        kind: "power",
        name,
        key: powerKeys[index],
        cost: costs.map(([counter, amount]) => `${amount} ${counter}`).join(", "),
        isAffordable: costs.every(([counter, amount]) => (own?.counters?.[counter] ?? 0) >= amount),
        secondsLeft: ((own?.powerReadyTicks?.[name] ?? 0) - tick) / tickRate,
        aim: aimOf(power),
      };
    });
  });

  readonly abilities = computed(() => {
    const [caster, state, { tick, tickRate }] = [this.#caster.value, this.#casterState.value, this.watch.world.value];
    return (caster ? this.#abilitiesOf(caster) : []).map(
      ([name, { energy = 0, range = 0, select }], index): Action => ({
        kind: "ability",
        name,
        key: abilityKeys[index],
        cost: energy ? `${energy} energy` : "",
        isAffordable: (state?.energy ?? energy) >= energy,
        secondsLeft:
          ((state?.cooldowns?.find((cooldown) => cooldown.name === name)?.readyTick ?? 0) - tick - 1) / tickRate,
        aim: range > 0 ? { radius: select?.radius ?? 1 } : null,
      }),
    );
  });

  constructor(
    private readonly watch: Watch,
    private readonly orders: Orders,
  ) {}

  /** Returns what stops it. */
  follow(): () => void {
    const stopPolling = repeat(pollEveryMs, async () => {
      const id = this.#caster.value?.id;
      this.#casterState.value = id ? await this.watch.remote.getAgent(id).catch(() => null) : null;
    });
    const stopWatching = effect(() => {
      if (this.watch.stage.frame.value && this.watch.turns) untracked(() => this.#selectNewHero());
    });
    return () => {
      stopPolling();
      stopWatching();
    };
  }

  isArmed({ kind, name }: Action): boolean {
    return this.armed.value?.kind === kind && this.armed.value.name === name;
  }

  /** One that needs a point waits for the next click. */
  choose(action: Action): void {
    this.armed.value = action.aim && !this.isArmed(action) ? action : null;
    if (!action.aim) this.use(action);
  }

  use(action: Action, point?: Point, target?: SceneAgent): void {
    const { name, kind } = action;
    const at = point && this.watch.camera.keepInField(point);
    // One that can be used again at once, such as a wall, stays in hand.
    if (kind === "ability" || this.watch.scenario.value.powers?.[name].cooldown) this.armed.value = null;
    if (kind === "power") {
      this.watch.edit(async () => this.#takeCounters(await this.watch.remote.usePower(name, { at })));
      return;
    }
    this.orders.give({
      type: "CAST",
      ability: name,
      ...(target ? { targetId: target.id } : { to: at && this.#withinRange(name, at) }),
    });
    if (this.#steered.size > 0) this.orders.give({ type: "STEER", direction: this.#direction() }, true);
  }

  /** Takes the code of W, A, S or D, which go by their place on the keyboard. */
  steer(code: string, isDown: boolean): void {
    if (this.#steered.has(code) === isDown) return;
    if (isDown) this.#steered.add(code);
    else this.#steered.delete(code);
    this.orders.give(this.#steered.size > 0 ? { type: "STEER", direction: this.#direction() } : { type: "STOP" });
  }

  stopSteering(): void {
    for (const code of this.#steered) this.steer(code, false);
  }

  /** The caster would otherwise walk to a far point first. */
  #withinRange(name: string, [x, y]: Point): Point {
    const caster = this.#caster.value;
    if (!caster) return [x, y];
    const range = this.#abilitiesOf(caster).find(([other]) => other === name)?.[1].range ?? 0;
    const [ownX, ownY] = caster.position;
    const share = Math.min(1, (rangeShare * range) / Math.hypot(x - ownX, y - ownY));
    return [ownX + (x - ownX) * share, ownY + (y - ownY) * share];
  }

  #direction(): Point {
    const held = (code: string) => Number(this.#steered.has(code));
    return [held("KeyD") - held("KeyA"), held("KeyW") - held("KeyS")];
  }

  /** A turn's reply may have overtaken this one. */
  #takeCounters(world: Schemas["ServedWorld"]): void {
    if (world.tick >= this.watch.world.value.tick) this.watch.takeWorld(world);
  }

  #abilitiesOf({ archetype }: SceneAgent) {
    return Object.entries(this.watch.scenario.value.archetypes?.[archetype]?.abilities ?? {}).filter(
      ([, { autocast }]) => !autocast,
    );
  }

  /** A player who has nobody in hand gets a hero that has just come. */
  #selectNewHero(): void {
    const { stage } = this.watch;
    if (this.orders.members.value.length > 0 || this.watch.selection.value.size > 1) return;
    const isHero = (agent?: SceneAgent) =>
      agent && agent.life !== "CORPSE" && this.watch.mayOrder(agent.team) && this.#abilitiesOf(agent).length > 0;
    const hero = stage.scene.agents.entered.find((id) => isHero(stage.agent(id)));
    if (hero) this.watch.select([hero]);
  }
}
