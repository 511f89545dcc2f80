// Keeps the scene's terrain as it was at the moment that is shown. A map may be large, so one request runs at a time.
import { repeat } from "../timing.js";
import type { Watch } from "./watch.js";

const checkEveryMs = 100;

/** Returns what stops it. */
export function followTerrain(watch: Watch): () => void {
  function wish() {
    const { epoch, terrainRevision } = watch.world.value;
    const past = watch.past.value;
    // Terrain that has never been edited is the same at every tick.
    if (!past || terrainRevision === 0) return { key: `${epoch} now ${terrainRevision}` };
    const tick = Math.max(past.tick, watch.lastTerrainEventTick);
    return { key: `${epoch} at ${tick}`, tick };
  }

  let shownKey = wish().key;
  return repeat(checkEveryMs, async () => {
    const { key, tick } = wish();
    if (key === shownKey || watch.session.state.value !== "connected") return;
    shownKey = key;
    await watch.session.attempt(async () => watch.scene.setTerrain(await watch.remote.terrain({ tick })));
  });
}
