// Keeps the stage's terrain as it was at the moment that is shown. A map may be large, so one request runs at a time.
import { repeat } from "../timing.js";
import type { Watch } from "./watch.js";

const checkEveryMs = 100;

/** Returns what stops it. */
export function followTerrain({ world, time, stage, session, remote }: Watch): () => void {
  function wish() {
    const [epoch, frame] = [time.epoch.value, stage.frame.value];
    if (!time.past.value || !frame) return { key: `${epoch} ${world.value.terrainRevision}`, query: {} };
    return { key: `${epoch} ${frame.terrainRevision}`, query: { epoch, tick: frame.tick } };
  }

  let shownKey = wish().key;
  return repeat(checkEveryMs, async () => {
    const { key, query } = wish();
    const isLoading = time.past.value && stage.frame.value?.tick !== time.shownTick.value;
    if (key === shownKey || isLoading || session.state.value !== "connected") return;
    shownKey = key;
    await session.attempt(async () => stage.setTerrain(await remote.terrain(query)));
  });
}
