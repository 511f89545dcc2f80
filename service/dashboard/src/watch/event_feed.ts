// Events for the panels, in step with the picture. A large world raises more than a page can read, and is sampled.
import type { Query, WorldEvent } from "muster-client";
import { areaAround } from "../field/camera.js";
import { until } from "../timing.js";
import { follow } from "./feed.js";
import type { Watch } from "./watch.js";

export type EventFilter = Pick<Query<"streamEvents">, "types" | "teams" | "agents">;

export interface EventListener {
  onOpen?(): void;
  onEvents(tick: number, events: WorldEvent[]): void;
  onSkip?(): void;
}

const mostAgentsHeard = 5000;
const sampledAgents = 400;
const backlogTicks = { paused: 200, moving: 60 };

const roundToPowerOfTwo = (value: number) => 2 ** Math.round(Math.log2(value));

/** A square at the middle of the view that holds some hundreds of agents. Undefined when all can be heard. */
export function sampleArea({ world, camera, scene }: Watch) {
  if (world.value.agentCount <= mostAgentsHeard) return undefined;
  const { area: [x0, y0, x1, y1] = [0, 0, ...world.value.size], agentCount } = scene.frame.value ?? {};
  const share = Math.min(1, sampledAgents / (agentCount ?? world.value.agentCount));
  // In coarse steps, so that the stream is not opened anew with each death or nudge of the view.
  const side = roundToPowerOfTwo(Math.max(4, Math.sqrt((x1 - x0) * (y1 - y0) * share)));
  const [x, y] = camera.centre.value.map((metres) => (Math.round((metres / side) * 2) * side) / 2);
  return areaAround([x, y], side, side);
}

/** Returns what stops it. */
export function followEvents(watch: Watch, filter: EventFilter, listener: EventListener): () => void {
  const { past, shownTick, world, isMoving } = watch;
  return follow(watch, {
    query: () => ({ ...filter, area: filter.agents ? undefined : sampleArea(watch) }),
    open() {
      listener.onOpen?.();
      // Making the past again costs a large world too much for a few lines of context.
      const isSmall = world.value.agentCount <= mostAgentsHeard;
      const backlog = isSmall ? backlogTicks[isMoving.value ? "moving" : "paused"] : 0;
      const tick = past.value ? shownTick.value : world.value.tick;
      const fromTick = past.value || isSmall ? Math.max(1, tick + 1 - backlog) : undefined;
      return { fromTick };
    },
    async take(message, signal) {
      if (message.type !== "tick") return;
      await until(() => !past.value || shownTick.value >= message.tick, signal);
      if (!signal.aborted) listener.onEvents(message.tick, message.events);
    },
    onSkip: listener.onSkip,
  });
}
