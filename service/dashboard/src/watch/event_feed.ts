// Events for the panels, in step with the picture. A large world raises more than a page can read, and is sampled.
import type { Query, WorldEvent } from "muster-client";
import { areaAround } from "../field/camera.js";
import { until } from "../timing.js";
import { follow } from "./feed.js";
import type { Report } from "./reports.js";
import type { Watch } from "./watch.js";

export type EventFilter = Pick<Query<"streamEvents">, "types" | "teams" | "agents">;

export interface EventListener {
  /** The latest events up to the moment that is shown, oldest first. They replace all that came before. */
  onBacklog(events: WorldEvent[]): void;
  onEvents(events: WorldEvent[]): void;
  onSkip(): void;
}

export const mostEvents = 80;
const mostAgentsHeard = 5000;
const sampledAgents = 400;
/** The server makes a backlog anew, and is asked to run about this many agents for a tick each. */
const backlogAgentTicks = 10_000_000;

/** The world's own events pass the server's filter of agents. */
const only = ({ agents }: EventFilter, events: WorldEvent[]) =>
  agents ? events.filter(({ type }) => !["terrain", "trigger", "counter", "outcome"].includes(type)) : events;

const roundToPowerOfTwo = (value: number) => 2 ** Math.round(Math.log2(value));

/** A square at the middle of the view that holds some hundreds of agents. Undefined when all can be heard. */
export function sampleArea({ world, camera, stage }: Watch) {
  if (world.value.agentCount <= mostAgentsHeard) return undefined;
  const { area: [x0, y0, x1, y1] = [0, 0, ...world.value.size], agentCount } = stage.frame.value ?? {};
  const share = Math.min(1, sampledAgents / (agentCount ?? world.value.agentCount));
  // In coarse steps, so that the stream is not opened anew with each death or nudge of the view.
  const side = roundToPowerOfTwo(Math.max(4, Math.sqrt((x1 - x0) * (y1 - y0) * share)));
  const [x, y] = camera.centre.value.map((metres) => (Math.round((metres / side) * 2) * side) / 2);
  return areaAround([x, y], side, side);
}

/** The ticks up to `endTick` that hold the last events of these types, as far as the report's counts tell. */
function busyTicks(
  { series, outcome }: Report,
  { types = [], teams = [] }: EventFilter,
  endTick: number,
): [number, number] {
  const counted = Object.entries(series.events ?? {}).filter(
    ([type]) => types.length === 0 || (types as string[]).includes(type),
  );
  if (!series.events) return [1, Math.min(endTick, outcome?.tick ?? endTick)];
  const samples = series.ticks.map((tick, i) => ({
    tick,
    count: counted.reduce((sum, [, counts]) => sum + counts[i], 0),
  }));
  const countFrom = (found?: { count: number }) => found?.count ?? 0;
  const total = countFrom(samples.find(({ tick }) => tick >= endTick) ?? samples.at(-1));
  const lastTick = Math.max(samples.find(({ count }) => count >= total)?.tick ?? endTick, outcome?.tick ?? 0);
  const enough =
    countFrom(samples.filter(({ tick }) => tick <= endTick).at(-1)) - mostEvents * (teams.length > 0 ? 8 : 1);
  return [samples.filter(({ count }) => count <= enough).at(-1)?.tick ?? 1, Math.min(lastTick, endTick)];
}

async function readBacklog(
  watch: Watch,
  filter: EventFilter,
  endTick: number,
  signal: AbortSignal,
): Promise<WorldEvent[]> {
  const { remote, time, inspected } = watch;
  const epoch = time.epoch.value;
  const report = await remote.report({ epoch, ...(time.isEarlierEpoch.value && { tick: endTick }) }, { signal });
  const peak = report.series.teams.reduce((sum, { alive }) => sum + Math.max(...alive), watch.world.value.agentCount);
  const span = Math.ceil(backlogAgentTicks / Math.max(peak, 100));
  const seenTick = inspected.value?.tick ?? endTick;
  const [first, toTick] = filter.agents
    ? [1, Math.min(endTick, watch.stage.agent(filter.agents[0]) ? endTick : seenTick + (span >> 1))]
    : busyTicks(report, filter, endTick);
  const query = { ...filter, area: filter.agents ? undefined : sampleArea(watch), epoch, batch: true };
  let events: WorldEvent[] = [];
  for await (const message of remote.events(
    { ...query, fromTick: Math.min(Math.max(first, toTick - span), toTick), toTick },
    { signal },
  )) {
    if (message.type === "tick") events = [...events, ...only(filter, message.events)].slice(-mostEvents);
  }
  return events;
}

/** Returns what stops it. */
export function followEvents(watch: Watch, filter: EventFilter, listener: EventListener): () => void {
  const { world, isMoving } = watch;
  const { past, shownTick } = watch.time;
  let hasSkipped = false;
  return follow(watch, {
    query: () => ({ ...filter, area: filter.agents ? undefined : sampleArea(watch) }),
    async open(signal) {
      // A page that has skipped keeps what it has, and a large world that runs soon raises enough.
      const joinsPresent = !past.value && (hasSkipped || (isMoving.value && world.value.agentCount > mostAgentsHeard));
      if (joinsPresent && !hasSkipped) listener.onBacklog([]);
      hasSkipped = false;
      if (joinsPresent) return {};
      const endTick = past.value ? shownTick.value : world.value.tick;
      const events = await readBacklog(watch, filter, endTick, signal).catch(() => []);
      if (!signal.aborted) listener.onBacklog(events);
      return { fromTick: endTick + 1 };
    },
    async take(message, signal) {
      if (message.type === "resync" && past.value) await until(() => false, signal);
      if (message.type !== "tick") return;
      await until(() => !past.value || shownTick.value >= message.tick, signal);
      if (!signal.aborted) listener.onEvents(only(filter, message.events));
    },
    onSkip() {
      hasSkipped = true;
      listener.onSkip();
    },
  });
}
