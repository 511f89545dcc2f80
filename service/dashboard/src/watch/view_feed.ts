// Feeds the stage with what the view needs and no more: its area, at about ten frames a second.
import { effect, signal } from "@preact/signals";
import type { FrameMessage, Query, StreamMessage } from "muster-client";
import { type Area, areaAround } from "../field/camera.js";
import { sleep } from "../timing.js";
import { type Feed, follow } from "./feed.js";
import type { Watch } from "./watch.js";

const framesPerSecond = 10;
const maxFrameAgents = 120_000;
const settleMs = 120;

const contains = (outer: Area, inner: Area) =>
  [0, 1].every((i) => outer[i] <= inner[i] && outer[i + 2] >= inner[i + 2]);

/** The view with a margin to pan into. It is kept while it still serves. */
function areaToAskFor({ camera, stage, turns }: Watch, asked: Area | undefined): Area | undefined {
  // A seat's edge of sight is drawn from its agents, of whom some stand outside the view.
  const reach = turns ? stage.longestSight() : 0;
  const view = camera.area.peek().map((edge, i) => edge + (i < 2 ? -reach : reach)) as Area;
  const [width, height] = [view[2] - view[0], view[3] - view[1]];
  if (asked && contains(asked, view) && asked[2] - asked[0] < width * 2) return asked;
  const padded = areaAround(camera.centre.peek(), width * 1.3 + 8, height * 1.3 + 8);
  return contains(padded, [0, 0, camera.fieldSize[0], camera.fieldSize[1]]) ? undefined : padded;
}

class ViewFeed implements Feed {
  readonly area = signal<Area | undefined>(undefined);
  #shownMs = 0;
  #hasFrame = false;

  constructor(private readonly watch: Watch) {}

  query(): Query<"streamEvents"> {
    return {
      frames: this.#ticksPerFrame(),
      frameVersion: 2,
      maxFrameAgents,
      area: this.area.value,
      types: ["outcome"],
    };
  }

  edition(): number {
    return this.watch.edits.value;
  }

  async open() {
    const { past, shownTick } = this.watch.time;
    this.#hasFrame = false;
    if (!past.value) return {};
    return { fromTick: shownTick.value, toTick: past.value.isPlaying ? undefined : shownTick.value };
  }

  async take(message: StreamMessage, signal: AbortSignal): Promise<void> {
    const { time, session, stage } = this.watch;
    const past = time.past.value;
    if (message.type === "frame") await this.#takeFrame(message, signal);
    else if (message.type === "interrupted") session.tell(message.message, true);
    else if (message.type === "hello" && time.isEarlierEpoch.value && message.epoch === past?.epoch)
      this.#noteEnd(message);
    else if (message.type === "resync" && !past) stage.forget();
    else if (past && ["gap", "resync", "end"].includes(message.type)) this.#stopShort(message, past.isPlaying);
  }

  /** The ticks of a turn come at once, so more frames than turns would come in bursts. */
  #ticksPerFrame(): number {
    const { isMoving, ticksPerSecond, turns, time } = this.watch;
    if (turns?.isPlaying.value && !time.past.value) return turns.ticks.value;
    return isMoving.value ? Math.max(1, Math.round(ticksPerSecond.value / framesPerSecond)) : 1;
  }

  #noteEnd({ epoch, tick }: { epoch: number; tick: number }): void {
    const { time } = this.watch;
    time.epochEnds.value = { ...time.epochEnds.value, [epoch]: tick };
    if (time.shownTick.value > tick) time.goTo(tick);
  }

  /** The past that was asked for has run out, or is not kept. */
  #stopShort(message: StreamMessage, isPlaying: boolean): void {
    const { time } = this.watch;
    if (isPlaying) time.show(message.type === "resync" ? time.lastTick.value : time.shownTick.value, false);
    else if (!this.#hasFrame) time.isLost.value = true;
  }

  async #takeFrame(message: FrameMessage, signal: AbortSignal): Promise<void> {
    const { time, ticksPerSecond, stage } = this.watch;
    const ticksPassed = message.tick - time.shownTick.value;
    // The past comes as fast as it is read, so reading sets its pace.
    if (time.past.value?.isPlaying)
      await sleep(this.#shownMs + (ticksPassed / ticksPerSecond.value) * 1000 - performance.now());
    if (signal.aborted || time.isLost.value) return;
    this.#shownMs = performance.now();
    this.#hasFrame = true;
    stage.show(message, time.epoch.value, ticksPassed > 0 && ticksPassed <= ticksPerSecond.value);
    time.shownTick.value = message.tick;
    if (time.past.value?.isPlaying === false && ticksPassed > 0) time.show(message.tick, false);
    const meetsPresent = !time.isEarlierEpoch.value && message.tick + this.#ticksPerFrame() > time.lastTick.value;
    if (time.past.value?.isPlaying && meetsPresent) time.goToNow();
  }
}

/** Returns what stops it. */
export function followView(watch: Watch): () => void {
  const feed = new ViewFeed(watch);
  const stopTracking = effect(() => {
    void watch.camera.area.value;
    const timer = setTimeout(() => {
      feed.area.value = areaToAskFor(watch, feed.area.value);
    }, settleMs);
    return () => clearTimeout(timer);
  });
  const stopFollowing = follow(watch, feed);
  return () => {
    stopTracking();
    stopFollowing();
  };
}
