// The matchups that this tab has started, by world. They outlast a change of world, a reload and a cut in the network.
import { signal } from "@preact/signals";
import type { Muster, Reply, Scenario, World } from "muster-client";
import { lineage } from "../link.js";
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

/** A battle that is decided goes on from the tick of the one that is not, or else from where the two parted. */
function openTicks(worlds: World[]): (number | undefined)[] {
  const parted = worlds.map(({ description }) => lineage.exec(description)?.[2]).find(Boolean);
  const from = worlds.find(({ outcome }) => !outcome)?.tick ?? Number(parted);
  return worlds.map(({ id, outcome }) => {
    if (outcome && Number.isNaN(from)) throw new Error(`The battle in ${id} is over. Fork it at an earlier tick.`);
    return outcome ? Math.min(from, outcome.tick - 1) : undefined;
  });
}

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
  if (!isFromNow) return note(await client.createMatchup({ scenario, against, runs, maxTicks }));
  const ticks = openTicks(await Promise.all(worlds.map((world) => world.get())));
  for (const [i, world] of worlds.entries()) note(await world.matchup({ runs, maxTicks, tick: ticks[i] }));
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
