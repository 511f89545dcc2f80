// The sprites of FX hosts, and of the stains that deaths leave.
import type { Scene, Schemas } from "muster-client";
import { teamColour } from "../palette.js";
import { corpse, metresPerUnit } from "./bodies.js";
import type { Sprites } from "./sprites.js";

/** The looks of the first subTypeIndex values. Any other is an aura in a colour of its own. */
export const effectLooks = [
  { name: "Spark", colour: 0xffe9b0, radius: 0.9, lifeSpan: 0.5, scale: 3 },
  { name: "Death", colour: 0xffd9d0, radius: 1.8, lifeSpan: 1.5, scale: 2 },
  { name: "Blast", colour: 0xff9a4d, radius: 1.1, lifeSpan: 1, scale: 6 },
  { name: "Aura", colour: 0xc0a8ff, radius: 1.3, lifeSpan: 10, scale: 3 },
];
const aura = 3;
const stainSeconds = 40;
const mostStains = 3000;
const mostAgentsWithStains = 20_000;

function hostLook({ subTypeIndex = -1, lifeSpan = -1, transform }: Schemas["FxConfig"] = {}) {
  const look = effectLooks[subTypeIndex];
  const variant = look ? subTypeIndex : aura;
  return {
    radius: (look ?? effectLooks[aura]).radius * Math.abs(transform?.scale?.[0] ?? 1),
    colour: look?.colour ?? teamColour(subTypeIndex + 16),
    variant,
    // An aura turns with the seconds. The others run from 0 to 1 over their life, or each second if that has no end.
    phaseAt: (seconds: number) =>
      variant === aura ? seconds : lifeSpan < 0 ? seconds % 1 : seconds / Math.max(lifeSpan, 0.05),
  };
}

export function fillHosts(sprites: Sprites, { hosts, configs, configsById, tick, earlierTick, tickRate }: Scene): void {
  const { count, ids, cells, before } = hosts;
  const looks = Array.from(configs.ids.subarray(0, configs.count), (id) => hostLook(configsById.get(id)));
  sprites.clear();
  for (let i = 0; i < count; i++) {
    const { radius, colour, variant, phaseAt } = looks[cells.config[i]];
    sprites
      .add(radius, colour, ids[i] % 64, variant)
      .from(
        before.x[i] * metresPerUnit,
        before.y[i] * metresPerUnit,
        0,
        phaseAt((earlierTick - cells.spawnTick[i]) / tickRate),
      )
      .to(cells.x[i] * metresPerUnit, cells.y[i] * metresPerUnit, 0, phaseAt((tick - cells.spawnTick[i]) / tickRate));
  }
}

/** A stain stays after its corpse has gone. */
export class Stains {
  readonly #byId = new Map<number, { x: number; y: number; team: number; tick: number }>();

  clear(): void {
    this.#byId.clear();
  }

  fill(sprites: Sprites, { agents, tick, tickRate }: Scene): void {
    const { count, ids, cells } = agents;
    for (let i = 0; count <= mostAgentsWithStains && i < count; i++) {
      if (cells.life[i] === corpse)
        this.#byId.set(ids[i], {
          x: cells.x[i] * metresPerUnit,
          y: cells.y[i] * metresPerUnit,
          team: cells.team[i],
          tick: cells.clipTick[i],
        });
    }
    sprites.clear();
    for (const [id, { x, y, team, tick: deathTick }] of this.#byId) {
      const age = (tick - deathTick) / (stainSeconds * tickRate);
      if (age < 0 || age >= 1 || this.#byId.size > mostStains) this.#byId.delete(id);
      else
        sprites
          .add(1.1, teamColour(team), deathTick % 7, 0)
          .from(x, y, 0, age)
          .to(x, y, 0, age);
    }
  }
}
