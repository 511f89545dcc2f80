// The battlefield, and what floats over it.
import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Gestures } from "../field/gestures.js";
import { paint } from "../field/painter.js";
import { teamCss } from "../palette.js";
import type { Tools } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";
import { count, words } from "./format.js";
import { zoomStep } from "./keys.js";
import { IconButton, Placeholder, TeamDot } from "./parts.js";
import { Toolbar } from "./toolbar.js";

/** The server's totals are of the present, so in the past the frame is counted. */
function livingByTeam({ world, past, scene }: Watch): { team: number; alive: number }[] {
  const frame = past.value && scene.unpacked.value;
  if (!frame) return world.value.teams;
  const counts = new Uint32Array(16);
  for (const team of frame.agents.team) counts[team]++;
  for (const cells of frame.density?.teams ?? []) counts[cells.team] = cells.counts.reduce((sum, n) => sum + n);
  return world.value.teams.map(({ team }) => ({ team, alive: counts[team] }));
}

function Score({ watch }: { watch: Watch }) {
  return (
    <ul class="score glass" aria-label={watch.past.value ? "Alive in view" : "Alive"}>
      {livingByTeam(watch).map(({ team, alive }) => (
        <li key={team}>
          <TeamDot team={team} /> <small>Team {team}</small> <strong>{count(alive)}</strong>
        </li>
      ))}
    </ul>
  );
}

function Outcome({ watch }: { watch: Watch }) {
  const { outcome } = watch.world.value;
  if (!outcome || (watch.past.value && watch.shownTick.value < outcome.tick)) return null;
  const { winner, winners = [], reason, tick } = outcome;
  return (
    <output class="outcome glass">
      <strong style={{ color: winner === null ? "" : teamCss(winner) }}>
        {winner === null ? "A draw" : winners.length > 1 ? `Teams ${winners.join(" and ")} win` : `Team ${winner} wins`}
      </strong>
      <small>
        {words(reason)}, at tick {count(tick)}
      </small>
    </output>
  );
}

function Box({ gestures }: { gestures: Gestures }) {
  if (!gestures.box.value) return null;
  const [left, top, right, bottom] = gestures.box.value;
  return <div class="box" style={{ left, top, width: right - left, height: bottom - top }} />;
}

function captionOf({ scene, past, session }: Watch): string {
  const frame = scene.frame.value;
  if (session.state.value === "disconnected") return "The server is away. This is the last that it sent.";
  if (!frame || (past.value && !past.value.isPlaying && past.value.tick !== frame.tick)) return "Loading…";
  return frame.density ? `${count(frame.agentCount)} agents, shown by density. Zoom in to see each one.` : "";
}

export function Field({ watch, tools }: { watch: Watch; tools: Tools }) {
  const { camera, scene } = watch;
  const canvas = useRef<HTMLCanvasElement>(null);
  const gestures = useMemo(() => new Gestures(watch, tools), [watch, tools]);
  const canDraw = useSignal(true);
  const caption = useComputed(() => captionOf(watch)).value;
  useEffect(() => {
    const stop = canvas.current && paint(canvas.current, scene, camera);
    canDraw.value = stop !== null;
    return stop ?? undefined;
  }, [scene, camera]);
  return (
    <section class={`field ${tools.current.value}`} aria-label="Battlefield">
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="The field. Arrow keys pan, plus and minus zoom, and Enter uses the tool at the middle."
        onPointerDown={gestures.onPointerDown}
        onPointerMove={gestures.onPointerMove}
        onPointerUp={gestures.onPointerUp}
        onPointerCancel={gestures.onPointerCancel}
        onWheel={gestures.onWheel}
        onContextMenu={(event) => event.preventDefault()}
      />
      {!canDraw.value && <Placeholder title="This browser has no WebGL 2, which the field needs" />}
      <Box gestures={gestures} />
      <Score watch={watch} />
      <Outcome watch={watch} />
      {caption && <p class="caption glass">{caption}</p>}
      <Toolbar watch={watch} tools={tools} />
      <div class="zoom glass">
        <IconButton icon="spawn" label="Zoom in" shortcut="+" onClick={() => camera.zoomBy(zoomStep)} />
        <IconButton icon="minus" label="Zoom out" shortcut="-" onClick={() => camera.zoomBy(1 / zoomStep)} />
        <IconButton icon="fit" label="Show the whole field" shortcut="0" onClick={() => camera.fit()} />
      </div>
    </section>
  );
}
