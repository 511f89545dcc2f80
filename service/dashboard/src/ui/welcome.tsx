// The first screen of a server that has no worlds, and the games that it offers.
import type { World } from "muster-client";
import { linkTo } from "../link.js";
import { readyToRun } from "../scenario_text.js";
import type { Session } from "../session.js";
import { type Example, Examples, games } from "./examples.js";
import { offeringSeatsOf } from "./seats.js";

/** A game for one opens in its seat, and one for more offers them. */
export function openNewWorld(session: Session, { id, warnings, match, running }: World): void {
  const seats = running ? [] : (match?.seats ?? []);
  if (warnings?.length) session.tell(warnings.join("; "));
  offeringSeatsOf.value = seats.length > 1 ? id : null;
  location.hash = linkTo(id, { seat: seats.length === 1 ? seats[0].name : null });
  session.listWorlds();
}

export function Games({ session, onStart }: { session: Session; onStart?(): void }) {
  async function start({ name, text }: Example) {
    const takenIds = (await session.client.value.listWorlds()).map(({ id }) => id);
    openNewWorld(session, await session.client.value.createWorld(readyToRun(text, name, takenIds)));
    onStart?.();
  }
  return <Examples listed={games} onChoose={(game) => session.attempt(() => start(game))} />;
}

export function Welcome({ session, onCreate }: { session: Session; onCreate(): void }) {
  return (
    <div class="placeholder welcome">
      <h2>Pick a battle, and play it here</h2>
      <p>Each game is one JSON file. Play alone, invite a friend, or give a seat to a bot.</p>
      <Games session={session} />
      <p>No worlds yet. You can also start from another example, or drop a scenario or a replay on this page.</p>
      <button type="button" onClick={onCreate}>
        Create a world
      </button>
    </div>
  );
}
