// Feeds the scene with what the view needs and no more: its area, about ten frames a second, and FX while they can be seen.
import { computed, effect, signal } from "@preact/signals";
import type { FrameMessage, Query, StreamMessage, WorldEvent } from "muster-client";
import { type Area, areaAround, type Camera } from "../field/camera.js";
import { sleep } from "../timing.js";
import { type Feed, follow } from "./feed.js";
import type { Watch } from "./watch.js";

const framesPerSecond = 10;
const maxFrameAgents = 120_000;
const mostAgentsWithEffects = 20_000;
const settleMs = 120;

const contains = (outer: Area, inner: Area) =>
  [0, 1].every((i) => outer[i] <= inner[i] && outer[i + 2] >= inner[i + 2]);

/** The view with a margin to pan into. It is kept while it still serves. */
function areaToAskFor(camera: Camera, asked: Area | undefined): Area | undefined {
  const view = camera.area.peek();
  const [width, height] = [view[2] - view[0], view[3] - view[1]];
  if (asked && contains(asked, view) && asked[2] - asked[0] < width * 2) return asked;
  const padded = areaAround(camera.centre.peek(), width * 1.3 + 8, height * 1.3 + 8);
  return contains(padded, [0, 0, camera.fieldSize[0], camera.fieldSize[1]]) ? undefined : padded;
}

class ViewFeed implements Feed {
  readonly area = signal<Area | undefined>(undefined);
  readonly #isCrowded = computed(
    () => (this.watch.scene.frame.value ?? this.watch.world.value).agentCount > mostAgentsWithEffects,
  );
  #shownMs = 0;

  constructor(private readonly watch: Watch) {}

  query(): Query<"streamEvents"> {
    const { isMoving, ticksPerSecond } = this.watch;
    return {
      frames: isMoving.value ? Math.max(1, Math.round(ticksPerSecond.value / framesPerSecond)) : 1,
      maxFrameAgents,
      area: this.area.value,
      types: this.#isCrowded.value ? ["terrain"] : ["fx", "death", "terrain"],
      initialState: !this.#isCrowded.value,
    };
  }

  open() {
    const { past, shownTick, scene } = this.watch;
    scene.effects.forgetHosts();
    if (!past.value) return {};
    return { fromTick: shownTick.value, toTick: past.value.isPlaying ? undefined : shownTick.value };
  }

  async take(message: StreamMessage, signal: AbortSignal): Promise<void> {
    if (message.type === "frame") await this.#takeFrame(message, signal);
    else if (message.type === "tick") for (const event of message.events) this.#takeEvent(event);
    else if (message.type === "fx") this.#takeEvent(message);
    else if (message.type === "resync") this.watch.scene.effects.forgetHosts();
    else if (message.type === "interrupted") this.watch.session.tell(message.message, true);
    else if (message.type === "gap") this.watch.session.tell("The server no longer keeps that part of the past.", true);
  }

  #takeEvent(event: WorldEvent): void {
    if (event.type === "fx") this.watch.scene.effects.takeFx(event);
    // These follow a stream's first frame, which on a paused world is its only one.
    if (event.type === "fx" && event.operation === "REFRESH") this.watch.scene.invalidate();
    if (event.type === "death") this.watch.scene.effects.takeDeath(event);
    if (event.type === "terrain") this.watch.lastTerrainEventTick = event.tick;
  }

  async #takeFrame(message: FrameMessage, signal: AbortSignal): Promise<void> {
    const { watch } = this;
    const ticksPassed = message.tick - watch.shownTick.value;
    // The past comes as fast as it is read, so reading sets its pace.
    if (watch.past.value)
      await sleep(this.#shownMs + (ticksPassed / watch.ticksPerSecond.value) * 1000 - performance.now());
    if (signal.aborted) return;
    this.#shownMs = performance.now();
    watch.scene.show(message, ticksPassed > 0 && ticksPassed <= watch.ticksPerSecond.value);
    watch.shownTick.value = message.tick;
    const nextFrameTick = message.tick + (this.query().frames ?? 1);
    if (watch.past.value?.isPlaying && nextFrameTick > watch.world.value.tick) watch.goTo(null);
  }
}

/** Returns what stops it. */
export function followView(watch: Watch): () => void {
  const feed = new ViewFeed(watch);
  const stopTracking = effect(() => {
    void watch.camera.area.value;
    const timer = setTimeout(() => {
      feed.area.value = areaToAskFor(watch.camera, feed.area.value);
    }, settleMs);
    return () => clearTimeout(timer);
  });
  const stopFollowing = follow(watch, feed);
  return () => {
    stopTracking();
    stopFollowing();
  };
}
