// Runs the world's scenario over many seeds, and shows who wins how often.
import { useSignal } from "@preact/signals";
import type { Schemas } from "muster-client";
import { teamCss } from "../palette.js";
import type { Watch } from "../watch/watch.js";
import { count, percent } from "./format.js";
import { Choice, TeamDot } from "./parts.js";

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

function Result({ result }: { result: Schemas["MatchupResult"] }) {
  return (
    <>
      <Tally title="This scenario" tally={result} />
      {result.against && <Tally title="The other" tally={result.against} />}
      {result.difference?.teams.map(({ team, winRate, winRateInterval: [low, high] }) => (
        <p key={team}>
          <TeamDot team={team} /> Team {team}: {signed(winRate)} points here ({signed(low)} to {signed(high)})
        </p>
      ))}
    </>
  );
}

export function Matchup({ watch: { matchup, session, remote } }: { watch: Watch }) {
  const againstId = useSignal<string | null>(null);
  const others = (session.worlds.value ?? []).filter(({ id }) => id !== remote.id).map(({ id }) => [id, id] as const);
  const operation = matchup.operation.value;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    session.attempt(() => matchup.start(Number(form.get("runs")), Number(form.get("maxTicks")), againstId.value));
  }
  return (
    <>
      <p class="hint">Who wins this scenario, and how often? The server plays it from the start, once for each seed.</p>
      <form class="matchup" onSubmit={submit}>
        <label>
          Runs <input name="runs" type="number" min={1} defaultValue="40" required />
        </label>
        <label>
          Ticks at most <input name="maxTicks" type="number" min={1} defaultValue="6000" required />
        </label>
        <Choice label="Compare with" value={againstId} options={[[null, "Compare with…"], ...others]} />
        {operation && !operation.done ? (
          <button key="cancel" type="button" onClick={() => session.attempt(() => matchup.cancel())}>
            Cancel
          </button>
        ) : (
          <button key="run" type="submit" class="primary">
            Run matchup
          </button>
        )}
      </form>
      {operation && !operation.done && <progress aria-label="Progress" value={operation.progress} />}
      {operation?.error && <p class="problem">{operation.error.message}</p>}
      {operation?.result && <Result result={operation.result} />}
    </>
  );
}
