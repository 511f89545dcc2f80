// The battlefield, and what floats over it.
import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Gestures } from "../field/gestures.js";
import { paintOverlay } from "../field/overlay.js";
import { paint } from "../field/painter.js";
import type { Tools } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";
import { count } from "./format.js";
import { Hud } from "./hud.js";
import { zoomStep } from "./keys.js";
import { IconButton, Placeholder } from "./parts.js";
import { Toolbar } from "./toolbar.js";

function Box({ gestures }: { gestures: Gestures }) {
  if (!gestures.box.value) return null;
  const [left, top, right, bottom] = gestures.box.value;
  return <div class="box" style={{ left, top, width: right - left, height: bottom - top }} />;
}

function captionOf({ stage, time, session }: Watch): string {
  const [frame, past] = [stage.frame.value, time.past.value];
  if (session.state.value === "disconnected") return "The server is away. This is the last that it sent.";
  if (time.isLost.value) return "The server no longer keeps this moment. Choose a later one.";
  if (!frame || (past && !past.isPlaying && past.tick !== frame.tick)) return "Loading…";
  return frame.density ? `${count(frame.agentCount)} agents, shown by density. Zoom in to see each one.` : "";
}

export function Field({ watch, tools }: { watch: Watch; tools: Tools }) {
  const { camera, stage } = watch;
  const overlay = useRef<HTMLCanvasElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const gestures = useMemo(() => new Gestures(watch, tools), [watch, tools]);
  const canDraw = useSignal(true);
  const caption = useComputed(() => captionOf(watch)).value;
  useEffect(() => {
    const stop = canvas.current && paint(canvas.current, stage, camera);
    canDraw.value = stop !== null;
    return stop ?? undefined;
  }, [stage, camera]);
  useEffect(() => paintOverlay(overlay.current as HTMLCanvasElement, watch, tools, gestures), [watch, tools, gestures]);
  return (
    <section class={`field ${tools.current.value}${watch.time.isLost.value ? " lost" : ""}`} aria-label="Battlefield">
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="The field. Arrow keys pan, plus and minus zoom, and Enter uses the tool at the middle."
        onPointerDown={gestures.onPointerDown}
        onPointerMove={gestures.onPointerMove}
        onPointerUp={gestures.onPointerUp}
        onPointerCancel={gestures.onPointerCancel}
        onPointerLeave={gestures.onPointerLeave}
        onWheel={gestures.onWheel}
        onContextMenu={(event) => event.preventDefault()}
      />
      <div class="overlay">
        <canvas ref={overlay} />
      </div>
      {!canDraw.value && <Placeholder title="This browser has no WebGL 2, which the field needs" />}
      <Box gestures={gestures} />
      <Hud watch={watch} />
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
