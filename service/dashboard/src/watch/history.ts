// What the page has seen of a world over time, as series to plot. It holds a bounded amount.
import type { World, WorldEvent } from "muster-client";

export interface Series {
  seconds: number[];
  lines: { key: string; values: (number | null)[] }[];
}

const mostSamples = 600;
const mostCountedTicks = 6000;

export class History {
  #samples: Pick<World, "tick" | "teams">[] = [];
  readonly #countsByTick = new Map<number, Record<string, number>>();

  constructor(private readonly tickRate: number) {}

  clear(): void {
    this.#samples = [];
    this.#countsByTick.clear();
  }

  takeWorld({ tick, teams }: World): void {
    if (this.#samples.at(-1)?.tick === tick) this.#samples.pop();
    // Thinning keeps the whole battle in the plot, with its latest part in most detail.
    if (this.#samples.length >= mostSamples) this.#samples = this.#samples.filter((_, i) => i % 2 === 0);
    this.#samples.push({ tick, teams });
  }

  takeEvents(tick: number, events: WorldEvent[]): void {
    const counts: Record<string, number> = {};
    for (const { type } of events) counts[type] = (counts[type] ?? 0) + 1;
    this.#countsByTick.set(tick, counts);
    const [oldest] = this.#countsByTick.keys();
    if (this.#countsByTick.size > mostCountedTicks) this.#countsByTick.delete(oldest);
  }

  /** A line for each team, with its number as the key. */
  teamSeries(field: "alive" | "damage"): Series {
    const samples = this.#samples;
    const line = (team: number) => samples.map(({ teams }) => teams.find((one) => one.team === team)?.[field] ?? null);
    return {
      seconds: samples.map(({ tick }) => tick / this.tickRate),
      lines: (samples.at(-1)?.teams ?? []).map(({ team }) => ({ key: String(team), values: line(team) })),
    };
  }

  /** A line for each type: how many came in each second that has ended by `nowTick`. */
  eventSeries(nowTick: number): Series {
    const bySecond = new Map<number, Record<string, number>>();
    for (const [tick, counts] of this.#countsByTick) {
      const second = Math.ceil(tick / this.tickRate);
      if (second * this.tickRate > nowTick) continue;
      const sums = bySecond.get(second) ?? {};
      for (const type in counts) sums[type] = (sums[type] ?? 0) + counts[type];
      bySecond.set(second, sums);
    }
    const seconds = [...bySecond.keys()].sort((a, b) => a - b);
    const types = [...new Set([...bySecond.values()].flatMap(Object.keys))].sort();
    return { seconds, lines: types.map((key) => ({ key, values: seconds.map((at) => bySecond.get(at)?.[key] ?? 0) })) };
  }
}
