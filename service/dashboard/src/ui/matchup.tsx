// Runs the world's scenario, or the world as it stands, over many seeds, and shows who wins how often.
import { useSignal } from "@preact/signals";
import type { Schemas } from "muster-client";
import { useEffect } from "preact/hooks";
import { teamCss } from "../palette.js";
import { repeat } from "../timing.js";
import { isStarting, type Operation, readMatchups, started, startMatchup } from "../watch/matchups.js";
import type { Watch } from "../watch/watch.js";
import { count, percent } from "./format.js";
import { Choice, once, TeamDot } from "./parts.js";

const pollEveryMs = 300;
const signed = (share: number) => `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;

const SEED_NOTES: Record<Schemas["MatchupTally"]["seedEffect"], string> = {
  CHANCE: "Whiskers are 95% intervals.",
  TIMING: "The seed changes only when agents look round, so the runs are nearly one battle.",
  NONE: "The seed changes nothing, so this is one battle.",
};

function WinRate({ team, winRate, winRateInterval: [low, high], meanSurvivors }: Schemas["MatchupTeam"]) {
  return (
    <li key={team}>
      <h3>
        <TeamDot team={team} /> Team {team} wins {percent(winRate)}
        <small>
          {percent(low)} to {percent(high)} · {count(meanSurvivors)} survive
        </small>
      </h3>
      <div class="bar">
        <span style={{ width: percent(winRate), background: teamCss(team) }} />
        <span class="interval" style={{ left: percent(low), width: percent(high - low) }} />
      </div>
    </li>
  );
}

function Tally({ title, tally }: { title: string; tally: Schemas["MatchupTally"] }) {
  return (
    <section class="tally" aria-label={title}>
      <h4>{title}</h4>
      <ul>{tally.teams.map(WinRate)}</ul>
      <p class="hint">
        {count(tally.runs)} runs of {count(tally.meanTicks)} ticks on average; {count(tally.draws)} drawn and{" "}
        {count(tally.unfinished)} unfinished. {SEED_NOTES[tally.seedEffect]}
      </p>
    </section>
  );
}

type Difference = Pick<Schemas["MatchupTeam"], "team" | "winRate" | "winRateInterval">;

/** Two separate matchups have no paired seeds, so their intervals are combined by Newcombe's method. */
function differences(here: Schemas["MatchupTally"], there: Schemas["MatchupTally"]): Difference[] {
  return here.teams.map(({ team, winRate, winRateInterval: [low, high] }) => {
    const { winRate: other = 0, winRateInterval: [otherLow, otherHigh] = [0, 0] } =
      there.teams.find((each) => each.team === team) ?? {};
    const gain = winRate - other;
    return {
      team,
      winRate: gain,
      winRateInterval: [
        gain - Math.hypot(winRate - low, otherHigh - other),
        gain + Math.hypot(high - winRate, other - otherLow),
      ],
    };
  });
}

function Result({ worldId, operations: [{ result }, other] }: { worldId: string; operations: Operation[] }) {
  const { againstId, isFromNow } = started.value[worldId];
  const against = result?.against ?? other?.result;
  if (!result || (other && !against)) return null;
  const title = (id: string | null) => `${id}, ${isFromNow ? "as it stood" : "from its start"}`;
  return (
    <>
      <Tally title={title(worldId)} tally={result} />
      {against && <Tally title={title(againstId)} tally={against} />}
      {(result.difference?.teams ?? (against ? differences(result, against) : [])).map(
        ({ team, winRate, winRateInterval: [low, high] }) => (
          <p key={team}>
            <TeamDot team={team} /> Team {team}: {signed(winRate)} points here ({signed(low)} to {signed(high)})
          </p>
        ),
      )}
      {isFromNow && againstId && (
        <p class="hint">
          A fork and its parent have one scenario, so it is their states that are compared. One that is over goes on
          from before its end.
        </p>
      )}
      {!isFromNow && <p class="hint">Agents that were spawned or ordered since the start are not in these runs.</p>}
    </>
  );
}

function Running({ watch: { session }, label, operations }: { watch: Watch; label: string; operations: Operation[] }) {
  const cancel = () =>
    session.attempt(() => Promise.all(operations.map(({ id }) => session.client.value.cancelMatchup(id))));
  return (
    <div class="running">
      <progress aria-label={label} value={Math.min(...operations.map(({ progress }) => progress))} />
      <button type="button" onClick={once(cancel)}>
        Cancel
      </button>
    </div>
  );
}

/** A poll that fails changes nothing, and the next tries again. */
function useMatchups({ session, remote }: Watch) {
  const found = useSignal<Awaited<ReturnType<typeof readMatchups>> | null>(null);
  useEffect(
    () =>
      repeat(
        pollEveryMs,
        async () => (found.value = await readMatchups(session.client.value, remote.id).catch(() => found.value)),
      ),
    [remote],
  );
  return found.value ?? { own: [], others: [] };
}

export function Matchup({ watch }: { watch: Watch }) {
  const { session, remote } = watch;
  const last = started.value[remote.id];
  const [againstId, isFromNow] = [useSignal(last?.againstId ?? null), useSignal(last?.isFromNow ?? false)];
  const worlds = (session.worlds.value ?? []).filter(({ id }) => id !== remote.id).map(({ id }) => [id, id] as const);
  const { own, others } = useMatchups(watch);
  const isRunning = own.some(({ done }) => !done);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const [runs, maxTicks] = ["runs", "maxTicks"].map((name) =>
      Number(new FormData(event.target as HTMLFormElement).get(name)),
    );
    session.attempt(() =>
      startMatchup(session.client.value, remote.id, {
        runs,
        maxTicks,
        againstId: againstId.value,
        isFromNow: isFromNow.value,
      }),
    );
  }
  return (
    <>
      <p class="hint">Who wins, and how often? The server plays the battle once for each seed.</p>
      <form class="matchup" onSubmit={submit}>
        <label>
          Runs <input name="runs" type="number" min={1} defaultValue={String(last?.runs ?? 40)} required />
        </label>
        <label>
          Ticks at most{" "}
          <input name="maxTicks" type="number" min={1} defaultValue={String(last?.maxTicks ?? 6000)} required />
        </label>
        <Choice
          label="Begin"
          value={isFromNow}
          options={[
            [false, "From the start"],
            [true, "From now"],
          ]}
        />
        <Choice label="Compare with" value={againstId} options={[[null, "Compare with…"], ...worlds]} />
        <button
          type="submit"
          class="primary"
          disabled={isRunning || isStarting.value}
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          Run matchup
        </button>
      </form>
      {isRunning && <Running watch={watch} label="Progress" operations={own} />}
      {own.map(
        ({ id, error }) =>
          error && (
            <p key={id} class="problem">
              {error.message}
            </p>
          ),
      )}
      {own.length > 0 && <Result worldId={remote.id} operations={own} />}
      {others.length > 0 && <h4>Other matchups on this server</h4>}
      {others.map((operation) => (
        <Running key={operation.id} watch={watch} label={operation.name} operations={[operation]} />
      ))}
    </>
  );
}
