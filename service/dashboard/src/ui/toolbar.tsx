// The tools, the settings of the one in hand, and the powers and abilities.
import { effectLooks } from "../field/effects.js";
import type { Action } from "../watch/game.js";
import type { Tools } from "../watch/tools.js";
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
  const { orders } = tools;
  if (size === 0) return null;
  return (
    <div class="settings glass">
      <strong>{count(size)} selected</strong>
      {orders.isPartlyGone.value && <small>{count(orders.members.value.length)} alive in view</small>}
      <Choice
        label="Order on right-click"
        value={orders.walk}
        options={[
          ["ATTACK_MOVE", "Attack-move"],
          ["MOVE_TO", "Move"],
        ]}
      />
      {size > 1 && (
        <Choice
          label="Formation on right-drag"
          value={orders.formation}
          options={[
            ["LINE", "Line"],
            ["COLUMN", "Column"],
            ["WEDGE", "Wedge"],
          ]}
        />
      )}
      <button
        type="button"
        title="Each order waits for the one before (Shift)"
        aria-pressed={orders.queues.value}
        onClick={() => (orders.queues.value = !orders.queues.value)}
      >
        Queue
      </button>
      <button type="button" title="Hold (H)" onClick={() => orders.give({ type: "HOLD" })}>
        Hold
      </button>
      <button type="button" onClick={() => orders.give({ type: "STOP" })}>
        Stop
      </button>
      {watch.isDirector && <IconButton icon="trash" label="Despawn" onClick={() => tools.despawn()} />}
    </div>
  );
}

function ActionButton({ action, tools: { game } }: { action: Action; tools: Tools }) {
  const { name, kind, key, cost, isAffordable, secondsLeft } = action;
  const isArmed = game.isArmed(action);
  return (
    <button
      type="button"
      class={kind}
      aria-label={`${name} ${kind}`}
      aria-pressed={isArmed}
      disabled={!isArmed && (!isAffordable || secondsLeft > 0)}
      onClick={() => game.choose(action)}
    >
      <strong>
        {key && <kbd>{key.toUpperCase()}</kbd>} {name}
      </strong>
      <small>{secondsLeft > 0 ? `in ${Math.ceil(secondsLeft)} s` : cost || "ready"}</small>
    </button>
  );
}

function Actions({ watch, tools }: Props) {
  const actions = [...tools.game.abilities.value, ...tools.game.powers.value];
  if (actions.length === 0 || watch.time.past.value || watch.world.value.outcome) return null;
  return (
    <div class="actions glass" role="toolbar" aria-label="Powers and abilities">
      {actions.map((action) => (
        <ActionButton key={`${action.kind} ${action.name}`} action={action} tools={tools} />
      ))}
    </div>
  );
}

export function Toolbar({ watch, tools }: Props) {
  const current = tools.current.value;
  const Settings = current === "spawn" ? SpawnSettings : current === "effect" ? EffectSettings : OrderSettings;
  if (tools.names.length === 0) return null;
  return (
    <div class="toolbar">
      <Settings watch={watch} tools={tools} />
      <Actions watch={watch} tools={tools} />
      <div class="tools glass" role="toolbar" aria-label="Tools">
        {tools.names.map((name, index) => (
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
