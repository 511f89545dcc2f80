// The tabs beside the field. Only the one that is shown asks the server for anything.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Watch } from "../watch/watch.js";
import { Briefing } from "./briefing.js";
import { EventPanel } from "./event_log.js";
import { Inspector } from "./inspector.js";
import { Losses } from "./losses.js";
import { Matchup } from "./matchup.js";
import { Plots } from "./plots.js";

const panels = { Game: Briefing, Plots, Losses, Events: EventPanel, Agent: Inspector, Matchup };

export function Panels({ watch }: { watch: Watch }) {
  const isOffered = { Game: watch.turns !== null, Matchup: watch.isDirector } as Record<string, boolean>;
  const names = (Object.keys(panels) as (keyof typeof panels)[]).filter((name) => isOffered[name] ?? true);
  const shown = useSignal(names[0]);
  useSignalEffect(() => {
    if (watch.inspected.value !== null) shown.value = "Agent";
  });
  const Panel = panels[shown.value];
  return (
    <aside class="panels">
      <div role="tablist">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === shown.value}
            onClick={() => (shown.value = name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={shown.value}>
        <Panel watch={watch} />
      </div>
    </aside>
  );
}
