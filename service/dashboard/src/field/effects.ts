// FX hosts, kept from their `fx` events, and the stains that deaths leave.
import type { Bodies, Frame, Schemas } from "muster-client";
import { teamColour } from "../palette.js";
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

interface Host {
  place: number[];
  radius: number;
  colour: number;
  variant: number;
  bornTick: number;
  /** Infinity for one that does not end by itself. */
  lifeTicks: number;
}

function placesById({ count, id, x, y }: Bodies): Map<number, number[]> {
  return new Map(Array.from({ length: count }, (_, i) => [id[i], [x[i], y[i]]]));
}

export class Effects {
  #hosts = new Map<number, Host>();
  #forgottenHosts = new Map<number, Host>();
  #stains: { place: number[]; team: number; tick: number }[] = [];

  constructor(private readonly tickRate: number) {}

  /** For a stream that opens: it names the active hosts anew. */
  forgetHosts(): void {
    this.#forgottenHosts = this.#hosts;
    this.#hosts = new Map();
  }

  takeFx(event: Schemas["FxEvent"]): void {
    if (event.operation === "DESTROY") {
      this.#hosts.delete(event.hostId);
      return;
    }
    const { subTypeIndex = -1, lifeSpan = -1, spawnTransform } = event;
    const look = effectLooks[subTypeIndex];
    const lifeTicks = lifeSpan < 0 ? Infinity : Math.max(1, lifeSpan * this.tickRate);
    this.#hosts.set(event.hostId, {
      place: spawnTransform.translation,
      radius: (look ?? effectLooks[aura]).radius * Math.abs(spawnTransform.scale[0]),
      colour: look?.colour ?? teamColour(subTypeIndex + 16),
      variant: look ? subTypeIndex : aura,
      bornTick: event.operation === "SPAWN" ? event.tick : this.#guessBornTick(event, lifeTicks),
      lifeTicks,
    });
  }

  takeDeath({ selfEntity, tick }: Schemas["DeathEvent"]): void {
    this.#stains.push({ place: selfEntity.position, team: selfEntity.team, tick });
  }

  fillHosts(sprites: Sprites, before: Frame, frame: Frame): void {
    const earlierPlaces = placesById(before.hosts);
    const places = placesById(frame.hosts);
    sprites.clear();
    for (const [id, host] of this.#hosts) {
      // The DESTROY of one that has left the area never comes.
      const hasLeft = earlierPlaces.has(id) && !places.has(id) && !isWellInside(host.place, frame.area);
      if (hasLeft || frame.tick > host.bornTick + host.lifeTicks + this.tickRate) {
        this.#hosts.delete(id);
        continue;
      }
      host.place = places.get(id) ?? host.place;
      const [fromX, fromY] = earlierPlaces.get(id) ?? host.place;
      sprites
        .add(host.radius, host.colour, id % 64, host.variant)
        .from(fromX, fromY, 0, this.#phase(host, before.tick))
        .to(host.place[0], host.place[1], 0, this.#phase(host, frame.tick));
    }
  }

  fillStains(sprites: Sprites, tick: number): void {
    const lifeTicks = stainSeconds * this.tickRate;
    this.#stains = this.#stains.filter((stain) => stain.tick <= tick && tick - stain.tick < lifeTicks);
    this.#stains.splice(0, this.#stains.length - mostStains);
    sprites.clear();
    for (const { place, team, tick: deathTick } of this.#stains) {
      const age = (tick - deathTick) / lifeTicks;
      sprites
        .add(1.1, teamColour(team), deathTick % 7, 0)
        .from(place[0], place[1], 0, age)
        .to(place[0], place[1], 0, age);
    }
  }

  /** A REFRESH does not say how old its host is. */
  #guessBornTick({ hostId, tick }: Schemas["FxEvent"], lifeTicks: number): number {
    const guess = tick - Math.min(lifeTicks, this.tickRate) / 3;
    return Math.min(this.#forgottenHosts.get(hostId)?.bornTick ?? guess, tick);
  }

  /** An aura turns with the seconds; the others run from 0 to 1 over their life, or each second if that has no end. */
  #phase({ variant, bornTick, lifeTicks }: Host, tick: number): number {
    const seconds = (tick - bornTick) / this.tickRate;
    if (variant === aura) return seconds;
    return lifeTicks === Infinity ? seconds % 1 : (tick - bornTick) / lifeTicks;
  }
}

function isWellInside([x, y]: number[], [x0, y0, x1, y1]: number[]): boolean {
  return Math.min(x - x0, x1 - x, y - y0, y1 - y) > (x1 - x0) / 20;
}
