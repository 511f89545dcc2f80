// The tools, and the settings of the one in hand.
import { effectLooks } from "../field/effects.js";
import { type Tools, toolNames } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";
import { count } from "./format.js";
import { Choice, IconButton, teamOptions } from "./parts.js";

interface Props {
  watch: Watch;
  tools: Tools;
}

const spawnCounts = [1, 5, 25, 100, 500].map((size) => [size, `× ${size}`] as const);

function SpawnSettings({ watch, tools }: Props) {
  const names = Object.keys(watch.scenario.value.archetypes ?? {});
  return (
    <div class="settings glass">
      <Choice label="Archetype" value={tools.archetype} options={names.map((name) => [name, name] as const)} />
      <Choice label="Team" value={tools.team} options={teamOptions} />
      <Choice label="Count" value={tools.spawnCount} options={spawnCounts} />
    </div>
  );
}

function EffectSettings({ tools }: Props) {
  return (
    <div class="settings glass">
      <Choice label="Look" value={tools.subTypeIndex} options={effectLooks.map(({ name }, i) => [i, name] as const)} />
      <small>Click the ground, or an agent to attach it</small>
    </div>
  );
}

function OrderSettings({ watch, tools }: Props) {
  const { size } = watch.selection.value;
  if (size === 0) return null;
  return (
    <div class="settings glass">
      <strong>{count(size)} selected</strong>
      <Choice
        label="Order on right-click"
        value={tools.orderType}
        options={[
          ["ATTACK_MOVE", "Attack-move"],
          ["MOVE_TO", "Move"],
        ]}
      />
      <button type="button" onClick={() => tools.order({ type: "HOLD" })}>
        Hold
      </button>
      <button type="button" onClick={() => tools.order({ type: "STOP" })}>
        Stop
      </button>
      <IconButton icon="trash" label="Despawn" onClick={() => tools.despawn()} />
    </div>
  );
}

export function Toolbar({ watch, tools }: Props) {
  const current = tools.current.value;
  const Settings = current === "spawn" ? SpawnSettings : current === "effect" ? EffectSettings : OrderSettings;
  return (
    <div class="toolbar">
      <Settings watch={watch} tools={tools} />
      <div class="tools glass" role="toolbar" aria-label="Tools">
        {toolNames.map((name, index) => (
          <IconButton
            key={name}
            icon={name}
            label={name[0].toUpperCase() + name.slice(1)}
            shortcut={String(index + 1)}
            showsLabel
            isPressed={name === current}
            onClick={() => (tools.current.value = name)}
          />
        ))}
      </div>
    </div>
  );
}
