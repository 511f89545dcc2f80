// The matchups that this tab has started, by world. They outlast a change of world, a reload and a cut in the network.
import { signal } from "@preact/signals";
import type { Muster, Reply, Scenario } from "muster-client";
import { hasCode } from "../session.js";
import { kept } from "../storage.js";

export type Operation = Reply<"getMatchup">;

export interface MatchupRequest {
  runs: number;
  maxTicks: number;
  againstId: string | null;
  /** Each run goes on from the world as it stands, and not from its scenario. */
  isFromNow: boolean;
}

/** A comparison from now has one operation for each world. */
export const started = kept<Record<string, MatchupRequest & { ids: string[] }>>("matchups", {});
export const isStarting = signal(false);

const essenceOf = (scenario: Scenario) =>
  JSON.stringify({ ...scenario, id: 0, description: 0, running: 0, speed: 0, durable: 0, seed: 0 });

async function create(client: Muster, worldId: string, request: MatchupRequest): Promise<void> {
  const { runs, maxTicks, againstId } = request;
  const worlds = [worldId, ...(againstId ? [againstId] : [])].map((id) => client.world(id));
  const [scenario, against] = await Promise.all(worlds.map((world) => world.scenario()));
  // A fork has its parent's scenario, so only their states can tell them apart.
  const isFromNow = request.isFromNow || (against !== undefined && essenceOf(against) === essenceOf(scenario));
  const ids: string[] = [];
  const note = ({ id }: Operation) => {
    ids.push(id);
    started.value = { ...started.value, [worldId]: { ...request, isFromNow, ids: [...ids] } };
  };
  if (isFromNow) for (const world of worlds) note(await world.matchup({ runs, maxTicks }));
  else note(await client.createMatchup({ scenario, against, runs, maxTicks }));
}

export async function startMatchup(client: Muster, worldId: string, request: MatchupRequest): Promise<void> {
  if (isStarting.value) return;
  isStarting.value = true;
  await create(client, worldId, request).finally(() => (isStarting.value = false));
}

/** Returns the world's operations, and all others that are still running. One that the server has forgotten is dropped. */
export async function readMatchups(
  client: Muster,
  worldId: string,
): Promise<{ own: Operation[]; others: Operation[] }> {
  const ids = started.value[worldId]?.ids ?? [];
  const read = (id: string) =>
    client.getMatchup(id).catch((error) => (hasCode(error, 404) ? [] : Promise.reject(error)));
  const [own, all] = await Promise.all([Promise.all(ids.map(read)), client.listMatchups()]);
  return { own: own.flat(), others: all.filter(({ id, done }) => !done && !ids.includes(id)) };
}
