// The keyboard's shortcuts.
import { useEffect } from "preact/hooks";
import { type Tools, toolNames } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";

const panPixels = 80;
export const zoomStep = 1.5;

function shortcuts(watch: Watch, tools: Tools): Record<string, () => unknown> {
  const { camera, scene, shownTick, world } = watch;
  return {
    ...Object.fromEntries(toolNames.map((name, index) => [index + 1, () => (tools.current.value = name)])),
    " ": () => watch.togglePlaying(),
    ".": () => watch.step(),
    ",": () => watch.goTo(shownTick.value - 1),
    "[": () => watch.goTo(shownTick.value - 5 * world.value.tickRate),
    "]": () => watch.goTo(shownTick.value + 5 * world.value.tickRate),
    n: () => watch.goTo(null),
    ArrowLeft: () => camera.pan(panPixels, 0),
    ArrowRight: () => camera.pan(-panPixels, 0),
    ArrowUp: () => camera.pan(0, panPixels),
    ArrowDown: () => camera.pan(0, -panPixels),
    "+": () => camera.zoomBy(zoomStep),
    "=": () => camera.zoomBy(zoomStep),
    "-": () => camera.zoomBy(1 / zoomStep),
    0: () => camera.fit(),
    a: () => watch.select(scene.agentsIn(camera.area.value)),
    Enter: () => tools.useAt(camera.centre.value),
    Escape: () => watch.select([]),
  };
}

/** Whether the focused control has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  const isWithin = (selector: string) => (target as Element).closest(selector) !== null;
  if (isWithin("[type=range]")) return key.startsWith("Arrow");
  return isWithin("dialog, input, select, textarea") || (isWithin("button, a") && [" ", "Enter"].includes(key));
}

export function useKeys(watch: Watch, tools: Tools): void {
  useEffect(() => {
    const actions = shortcuts(watch, tools);
    const press = (event: KeyboardEvent) => {
      const action = actions[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [watch, tools]);
}
