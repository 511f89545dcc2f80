// A seat's turns. In a paused world it plays by voting for a few ticks at a time, at the pace of the clock, and its orders
// go with its next vote. So a person can play alone, against a bot that steps, or against another page.
import { computed, effect, signal } from "@preact/signals";
import { MusterError, type Schemas } from "muster-client";
import { hasCode, messageOf } from "../session.js";
import { sleep } from "../timing.js";
import { tellRejections } from "./orders.js";
import type { Watch } from "./watch.js";

const turnsPerSecond = 10;
const retryMs = 500;

export class Turns {
  readonly isPlaying = signal(false);
  readonly orders = signal<Schemas["GroupOrder"][]>([]);
  /** The seats without which the last turn ran. */
  readonly lateSeats = signal<string[]>([]);
  readonly ticks = computed(
    (): number =>
      this.watch.world.value.match?.turnTicks ??
      Math.max(1, Math.round(this.watch.ticksPerSecond.value / turnsPerSecond)),
  );
  readonly #closing = new AbortController();
  #hasChosen = false;
  #isVoting = false;

  constructor(private readonly watch: Watch) {}

  /** Joins in when another seat waits for this one, unless the player has chosen to pause. Returns what stops it. */
  follow(): () => void {
    const stopWatching = effect(() => {
      const { match, seat, outcome } = this.watch.world.value;
      const isAwaited = match?.seats.some(({ name, secondsLeft }) => name === seat?.name && secondsLeft !== undefined);
      if (isAwaited && !outcome && !this.#hasChosen) queueMicrotask(() => this.#hasChosen || this.toggle());
    });
    return () => {
      stopWatching();
      this.#closing.abort();
    };
  }

  toggle(): void {
    this.#hasChosen = true;
    this.isPlaying.value = !this.isPlaying.value;
    if (this.isPlaying.value) this.#takeTurns();
  }

  step(): void {
    this.#hasChosen = true;
    this.isPlaying.value = false;
    this.#takeTurns();
  }

  async #takeTurns(): Promise<void> {
    if (this.#isVoting) return;
    const { world, ticksPerSecond, session } = this.watch;
    this.#isVoting = true;
    do {
      const [startMs, startTick] = [performance.now(), world.value.tick];
      await this.#vote();
      const ticks = Math.min(world.value.tick - startTick, this.ticks.value);
      if (this.isPlaying.value) await sleep(startMs + (ticks / ticksPerSecond.value) * 1000 - performance.now());
      // A game for one waits while its tab is hidden.
      const isUnwatched = !session.isVisible.value && world.value.match?.seats.length === 1;
      if (world.value.outcome || world.value.running || isUnwatched) this.isPlaying.value = false;
    } while (this.isPlaying.value && !this.#closing.signal.aborted);
    this.#isVoting = false;
  }

  async #vote(): Promise<void> {
    const { remote, session } = this.watch;
    const orders = this.orders.value;
    this.orders.value = [];
    try {
      const body = { ticks: this.ticks.value, untilOutcome: true, ...(orders.length > 0 && { orders }) };
      const { world, results = [], lateSeats = [] } = await remote.step(body, { signal: this.#closing.signal });
      this.watch.takeWorld(world);
      this.lateSeats.value = lateSeats;
      tellRejections(session, results);
    } catch (error) {
      if (this.#closing.signal.aborted) return;
      const isAway = error instanceof MusterError && error.isTransient;
      if (isAway) this.orders.value = [...orders, ...this.orders.value];
      else if (!hasCode(error, 409)) session.tell(messageOf(error), true);
      if (hasCode(error, 401, 404)) this.isPlaying.value = false;
      await sleep(retryMs);
    }
  }
}
