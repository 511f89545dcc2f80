// Keeps a canvas showing a stage. It draws only while something changes.
import { effect } from "@preact/signals";
import type { Camera } from "./camera.js";
import { Renderer } from "./renderer.js";
import type { Stage } from "./stage.js";

/** Returns what stops it, or null without WebGL 2. */
export function paint(canvas: HTMLCanvasElement, stage: Stage, camera: Camera): (() => void) | null {
  let renderer = Renderer.create(canvas);
  if (!renderer) return null;
  let request = 0;

  function draw(): void {
    request = 0;
    const blend = stage.blend(performance.now());
    renderer?.draw(stage, camera, blend);
    // What the picture shows, for scripts that drive the page.
    canvas.dataset.area = camera.area.value.join();
    canvas.dataset.tick = blend < 1 ? "" : String(stage.frame.value?.tick ?? "");
    if (blend < 1) drawSoon();
  }

  function drawSoon(): void {
    request ||= requestAnimationFrame(draw);
  }

  const resizing = new ResizeObserver(() => {
    camera.viewportPixels.value = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
  });
  resizing.observe(canvas);
  // Unless the loss is cancelled, the context never comes back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => {
    renderer = Renderer.create(canvas);
    drawSoon();
  });
  const stopWatching = effect(() => {
    void [stage.revision.value, camera.area.value];
    drawSoon();
  });
  return () => {
    stopWatching();
    resizing.disconnect();
    cancelAnimationFrame(request);
    renderer?.dispose();
  };
}
