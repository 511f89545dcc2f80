// The server's worlds, each with the balance of its teams.
import type { World } from "muster-client";
import { linkTo } from "../link.js";
import { teamCss } from "../palette.js";
import type { Session } from "../session.js";
import { compact } from "./format.js";
import { IconButton } from "./parts.js";
import { Games } from "./welcome.js";

function stateOf({ outcome, running, match }: World): string {
  if (outcome) return outcome.winner === null ? "draw" : `team ${outcome.winner} won`;
  return running ? "running" : match ? "in turns" : "paused";
}

function Summary({ world }: { world: World }) {
  return (
    <>
      <strong title={world.description || world.id}>{world.id}</strong>
      <small class={world.running && !world.outcome ? "running" : ""}>{stateOf(world)}</small>
      <span class="balance">
        {world.teams.map(({ team, alive }) => (
          <span key={team} style={{ flexGrow: alive, background: teamCss(team) }} />
        ))}
      </span>
      <small>{compact(world.agentCount)} agents</small>
      <small>tick {compact(world.tick)}</small>
    </>
  );
}

interface Props {
  session: Session;
  openId: string | null;
  isShown: boolean;
  onCreate(): void;
  onOpen(): void;
}

export function WorldList({ session, openId, isShown, onCreate, onOpen }: Props) {
  return (
    <nav class={isShown ? "worlds shown" : "worlds"} aria-label="Worlds">
      <IconButton icon="spawn" label="New world" showsLabel onClick={onCreate} />
      {session.worlds.value?.map((world) => (
        <a
          key={world.id}
          href={linkTo(world.id)}
          aria-current={world.id === openId ? "page" : undefined}
          onClick={onOpen}
        >
          <Summary world={world} />
        </a>
      ))}
      {session.hasMoreWorlds.value && (
        <button type="button" class="quiet" onClick={() => session.listMoreWorlds()}>
          Show more
        </button>
      )}
      {Boolean(session.worlds.value?.length) && (
        <section class="games" aria-label="Play a game">
          <h4>Play a game</h4>
          <Games session={session} onStart={onOpen} />
        </section>
      )}
    </nav>
  );
}
