// A world's name, and what can be done with it as a whole.
import { useSignal } from "@preact/signals";
import { linkTo } from "../link.js";
import type { Watch } from "../watch/watch.js";
import { Dialog, IconButton } from "./parts.js";

async function downloadReplay({ remote }: Watch): Promise<void> {
  const href = URL.createObjectURL(new Blob([await remote.replay()], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${remote.id}.replay.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function fork({ remote, past, shownTick, session }: Watch): Promise<void> {
  const world = await remote.fork(past.value ? { tick: shownTick.value } : {});
  location.hash = linkTo(world.id);
  session.tell(`Forked ${remote.id} at tick ${world.tick}`);
  await session.listWorlds();
}

async function remove(watch: Watch): Promise<void> {
  const { remote, session } = watch;
  await remote.delete();
  watch.close();
  session.worlds.value = session.worlds.value?.filter(({ id }) => id !== remote.id) ?? null;
  location.hash = "";
  await session.listWorlds();
}

export function Heading({ watch }: { watch: Watch }) {
  const { id, description } = watch.world.value;
  const isAsking = useSignal(false);
  const attempt = (action: (watch: Watch) => Promise<void>) => () => watch.session.attempt(() => action(watch));
  return (
    <header class="heading">
      <h2>{id}</h2>
      <p title={description}>{description}</p>
      <IconButton icon="fork" label="Fork here" class="quiet" showsLabel onClick={attempt(fork)} />
      <IconButton icon="download" label="Download replay" class="quiet" onClick={attempt(downloadReplay)} />
      <IconButton icon="trash" label="Delete world" class="quiet" onClick={() => (isAsking.value = true)} />
      {isAsking.value && (
        <Dialog title={`Delete ${id}?`} onClose={() => (isAsking.value = false)}>
          <div class="stack narrow">
            <p class="hint">Its history goes with it. This cannot be undone.</p>
            <button type="button" class="danger" onClick={attempt(remove)}>
              Delete for good
            </button>
          </div>
        </Dialog>
      )}
    </header>
  );
}
