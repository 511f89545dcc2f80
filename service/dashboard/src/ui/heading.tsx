// A world's name, who is looking at it, and what can be done with it as a whole.
import { useSignal } from "@preact/signals";
import type { World, WorldClient } from "muster-client";
import { lineage, linkTo } from "../link.js";
import { freeId } from "../scenario_text.js";
import { hasCode } from "../session.js";
import type { Watch } from "../watch/watch.js";
import { Confirm, IconButton, once, TeamDot } from "./parts.js";
import { offeringSeatsOf, Seats, seatsOf } from "./seats.js";

async function downloadReplay({ remote, time }: Watch): Promise<void> {
  const href = URL.createObjectURL(
    new Blob([await remote.replay({ epoch: time.epoch.value })], { type: "application/json" }),
  );
  Object.assign(document.createElement("a"), { href, download: `${remote.id}.replay.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The list of worlds may lack an id that is taken. */
async function forkAs({ remote, time }: Watch, name: string, takenIds: string[]): Promise<World> {
  const moment = time.past.value ? { epoch: time.epoch.value, tick: time.shownTick.value } : {};
  for (const ids = [...takenIds]; ; ) {
    ids.push(freeId(name, ids));
    const world = await remote
      .fork({ id: ids.at(-1), ...moment })
      .catch((error) => (hasCode(error, 409) ? null : Promise.reject(error)));
    if (world) return world;
  }
}

async function fork(watch: Watch): Promise<void> {
  const { remote, time, session, world } = watch;
  const epoch = time.epoch.value;
  const copy = await forkAs(
    watch,
    `${remote.id.replace(/-fork(-\d+)?$/, "").slice(0, 50)}-fork`,
    session.worlds.value?.map(({ id }) => id) ?? [],
  );
  const description = `Fork of ${remote.id} at tick ${copy.tick} of battle ${epoch}. ${world.value.description.replace(lineage, "").slice(0, 300)}`;
  await session.client.value.world(copy.id).update({ description });
  location.hash = linkTo(copy.id);
  session.tell(
    `Forked ${remote.id} at tick ${copy.tick}${copy.durable ? "" : ". Like its parent, it ends with the server"}`,
  );
  await session.listWorlds();
}

async function remove(watch: Watch): Promise<void> {
  const { remote, owner, session } = watch;
  await (owner as WorldClient).delete();
  watch.close();
  session.worlds.value = session.worlds.value?.filter(({ id }) => id !== remote.id) ?? null;
  location.hash = "";
  await session.listWorlds();
}

async function reset(watch: Watch): Promise<void> {
  watch.time.goToNow();
  await watch.control((owner) => owner.reset());
}

function Description({ text, linksParent }: { text: string; linksParent: boolean }) {
  const [start = "", world, tick, epoch] = (linksParent && lineage.exec(text)) || [];
  return (
    <p title={text}>
      {start && <a href={linkTo(world, { epoch: Number(epoch), tick: Number(tick) })}>{start}</a>}
      {text.slice(start.length)}
    </p>
  );
}

function Role({ watch }: { watch: Watch }) {
  const { seat, durable } = watch.world.value;
  return (
    <>
      {seat && (
        <span class="badge own">
          <TeamDot team={seat.teams[0]} /> You are {seat.name}
        </span>
      )}
      {!seat && !watch.owner && <span class="badge">Spectator</span>}
      {!durable && watch.isDirector && (
        <span class="badge" title={'It has "durable": false, so it is gone when the server stops.'}>
          Not saved
        </span>
      )}
    </>
  );
}

export function Heading({ watch }: { watch: Watch }) {
  const { id, description, outcome } = watch.world.value;
  const question = useSignal<"reset" | "delete" | null>(null);
  const isBusy = useSignal(false);
  const attempt = (action: (watch: Watch) => Promise<void>) => async () => {
    if (isBusy.value) return;
    [isBusy.value, question.value] = [true, null];
    await watch.session.attempt(() => action(watch));
    isBusy.value = false;
  };
  const hasSeats = seatsOf(watch).length > 0;
  return (
    <header class="heading">
      <h2>{id}</h2>
      <Role watch={watch} />
      <Description text={description} linksParent={watch.isDirector} />
      {watch.owner && (
        <IconButton
          icon="seats"
          label={hasSeats ? "Seats" : "Invite"}
          class={hasSeats && watch.isDirector ? "primary" : "quiet"}
          showsLabel
          onClick={() => (offeringSeatsOf.value = id)}
        />
      )}
      {watch.isDirector && (
        <IconButton icon="fork" label="Fork here" class="quiet" showsLabel onClick={once(attempt(fork))} />
      )}
      {(!watch.turns || outcome) && (
        <IconButton icon="download" label="Download replay" class="quiet" onClick={attempt(downloadReplay)} />
      )}
      {watch.owner && (
        <IconButton icon="reset" label="Reset" class="quiet" onClick={() => (question.value = "reset")} />
      )}
      {watch.owner && (
        <IconButton icon="trash" label="Delete world" class="quiet" onClick={() => (question.value = "delete")} />
      )}
      {question.value === "reset" && (
        <Confirm
          title={`Start ${id} again?`}
          action="Reset to tick 0"
          onConfirm={attempt(reset)}
          onClose={() => (question.value = null)}
        >
          This ends the present battle for everyone. To look back without changing it, drag the timeline.
        </Confirm>
      )}
      {question.value === "delete" && (
        <Confirm
          title={`Delete ${id}?`}
          action="Delete for good"
          onConfirm={attempt(remove)}
          onClose={() => (question.value = null)}
        >
          Its history goes with it. This cannot be undone.
        </Confirm>
      )}
      <Seats watch={watch} />
    </header>
  );
}
