// Which moment of a world is shown. Nothing here changes the world.
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { World } from "muster-client";

export class Timeline {
  /** Null while the present is shown. */
  readonly past = signal<{ epoch: number; tick: number; isPlaying: boolean } | null>(null);
  readonly shownTick = signal(0);
  /** How fast this page plays the past, or takes a seat's turns. */
  readonly pace = signal(1);
  /** The server no longer keeps the moment that was asked for. */
  readonly isLost = signal(false);
  /** The last tick of each earlier epoch that a stream has told of. */
  readonly epochEnds = signal<Record<number, number>>({});
  readonly epoch = computed(() => this.past.value?.epoch ?? this.world.value.epoch);
  readonly isEarlierEpoch = computed(() => this.epoch.value < this.world.value.epoch);
  readonly lastTick = computed(() =>
    this.isEarlierEpoch.value
      ? (this.epochEnds.value[this.epoch.value] ?? this.shownTick.value)
      : this.world.value.tick,
  );

  constructor(private readonly world: ReadonlySignal<World>) {}

  /** In the present epoch, a tick that has not yet run is the present. */
  goTo(tick: number, epoch = this.epoch.value): void {
    const now = this.world.value;
    if (epoch > now.epoch || (epoch === now.epoch && tick >= now.tick)) this.goToNow();
    else this.show(Math.min(tick, this.epochEnds.value[epoch] ?? tick), false, Math.max(epoch, 1));
  }

  goToNow(): void {
    batch(() => {
      this.past.value = null;
      this.isLost.value = false;
      this.shownTick.value = this.world.value.tick;
    });
  }

  /** It stops at the last tick, so that one step too many does not step the world itself. */
  step(): void {
    this.show(Math.min(this.shownTick.value + 1, this.lastTick.value), false);
  }

  togglePlaying(): void {
    this.show(this.shownTick.value, !this.past.value?.isPlaying);
  }

  show(tick: number, isPlaying: boolean, epoch = this.epoch.value): void {
    batch(() => {
      this.past.value = { epoch, tick: Math.max(tick, 0), isPlaying };
      this.isLost.value = false;
      this.shownTick.value = Math.max(tick, 0);
    });
  }
}
