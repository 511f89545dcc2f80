// The tabs beside the field. Only the one that is shown asks the server for anything.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Watch } from "../watch/watch.js";
import { EventPanel } from "./event_log.js";
import { Inspector } from "./inspector.js";
import { Matchup } from "./matchup.js";
import { Plots } from "./plots.js";

const panels = { Plots, Events: EventPanel, Agent: Inspector, Matchup };
const names = Object.keys(panels) as (keyof typeof panels)[];

export function Panels({ watch }: { watch: Watch }) {
  const shown = useSignal(names[0]);
  useSignalEffect(() => {
    if (watch.inspectedId.value !== null) shown.value = "Agent";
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
