// Choosing a seat, and inviting others to theirs.
import { signal, useSignal } from "@preact/signals";
import type { WorldClient } from "muster-client";
import { linkTo } from "../link.js";
import type { Watch } from "../watch/watch.js";
import { Dialog, TeamDot } from "./parts.js";

/** The world whose seats are being offered. */
export const offeringSeatsOf = signal<string | null>(null);

function Row({ watch, seat, teams = [] }: { watch: Watch; seat?: string; teams?: number[] }) {
  const invitation = useSignal<{ link: string; token: string } | null>(null);
  const { remote, owner, session, world } = watch;
  const isOwn = world.value.seat?.name === seat;
  async function invite() {
    const token = invitation.value?.token ?? ((await (owner as WorldClient).createToken(seat)).token as string);
    const link = new URL(linkTo(remote.id, { token }), location.href).href;
    invitation.value = { link, token };
    // A page that is not served over HTTPS has no clipboard, so the link is also shown.
    await navigator.clipboard?.writeText(link).then(
      () => session.tell("The link is copied."),
      () => {},
    );
  }
  function take() {
    offeringSeatsOf.value = null;
    location.hash = linkTo(remote.id, { seat });
  }
  return (
    <li aria-label={seat ?? "Spectator"}>
      <strong>
        {teams.map((team) => (
          <TeamDot key={team} team={team} />
        ))}{" "}
        {seat ?? "Spectator"}
      </strong>
      <button type="button" onClick={() => session.attempt(invite)}>
        Copy invitation
      </button>
      <button type="button" class={seat ? "primary" : ""} onClick={take}>
        {seat ? (isOwn ? "Playing" : "Play") : "Watch"}
      </button>
      {invitation.value && (
        <input
          readOnly
          aria-label="Invitation"
          value={invitation.value.link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {invitation.value && seat && (
        <small>
          For a bot: <code>SEAT_TOKEN={invitation.value.token}</code>
        </small>
      )}
    </li>
  );
}

export function seatsOf({ world, scenario }: Watch): { name: string; teams: number[] }[] {
  return (
    world.value.match?.seats ??
    Object.entries(scenario.value.seats ?? {}).map(([name, { teams = [] }]) => ({ name, teams }))
  );
}

export function Seats({ watch }: { watch: Watch }) {
  if (offeringSeatsOf.value !== watch.remote.id || !watch.owner) return null;
  return (
    <Dialog
      title={seatsOf(watch).length > 0 ? "Choose a seat" : "Invite"}
      onClose={() => (offeringSeatsOf.value = null)}
    >
      <div class="stack medium">
        <p class="hint">{watch.world.value.description}</p>
        <ul class="seats">
          {seatsOf(watch).map(({ name, teams }) => (
            <Row key={name} watch={watch} seat={name} teams={teams} />
          ))}
          <Row watch={watch} />
        </ul>
        <p class="hint">Whoever has an invitation can open this world alone, in that role.</p>
      </div>
    </Dialog>
  );
}
