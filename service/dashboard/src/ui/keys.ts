// The keyboard's shortcuts.
import { useEffect } from "preact/hooks";
import type { Tools } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";

const panPixels = 80;
export const zoomStep = 1.5;
const steeringCodes = ["KeyW", "KeyA", "KeyS", "KeyD"];

function shortcuts(watch: Watch, tools: Tools): Record<string, () => unknown> {
  const { camera, time, world } = watch;
  const { game, orders, pointer } = tools;
  const travel = (ticks: number) => time.goTo(time.shownTick.value + ticks);
  const actions = [...game.powers.value, ...game.abilities.value].map((action) => [
    action.key,
    () =>
      action.kind === "ability" && action.aim && pointer.value ? game.use(action, pointer.value) : game.choose(action),
  ]);
  return {
    ...Object.fromEntries(tools.names.map((name, index) => [index + 1, () => (tools.current.value = name)])),
    ...Object.fromEntries(actions),
    " ": () => watch.togglePlaying(),
    ".": () => watch.step(),
    ",": () => travel(-1),
    "[": () => travel(-5 * world.value.tickRate),
    "]": () => travel(5 * world.value.tickRate),
    n: () => time.goToNow(),
    ArrowLeft: () => camera.pan(panPixels, 0),
    ArrowRight: () => camera.pan(-panPixels, 0),
    ArrowUp: () => camera.pan(0, panPixels),
    ArrowDown: () => camera.pan(0, -panPixels),
    "+": () => camera.zoomBy(zoomStep),
    "=": () => camera.zoomBy(zoomStep),
    "-": () => camera.zoomBy(1 / zoomStep),
    0: () => camera.fit(),
    a: () => orders.selectIn(camera.area.value),
    h: () => orders.give({ type: "HOLD" }),
    Enter: () => tools.useAt(camera.centre.value),
    Escape: () => tools.cancel(),
  };
}

/** Whether a dialog or the focused control has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  const isWithin = (selector: string) => (target as Element).closest(selector) !== null;
  if (document.querySelector("dialog[open]")) return true;
  if (isWithin("[type=range]")) return key.startsWith("Arrow");
  return isWithin("input, select, textarea") || (isWithin("button, a") && [" ", "Enter"].includes(key));
}

/** A button that was clicked would otherwise take the next Space for itself. */
function dropFocus({ detail, target }: MouseEvent): void {
  if (detail > 0) (target as Element).closest<HTMLElement>("main button, nav button, nav a")?.blur();
}

export function useKeys(watch: Watch, tools: Tools): void {
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      if (event.metaKey || event.altKey || isTaken(event) || (event.ctrlKey && event.key !== "a")) return;
      const steers = steeringCodes.includes(event.code) && !event.ctrlKey && watch.selection.value.size === 1;
      const action = steers ? () => tools.game.steer(event.code, true) : shortcuts(watch, tools)[event.key];
      if (!action) return;
      event.preventDefault();
      action();
    };
    const listening = new AbortController();
    addEventListener("keydown", press, { signal: listening.signal });
    addEventListener("keyup", ({ code }) => tools.game.steer(code, false), { signal: listening.signal });
    addEventListener("click", dropFocus, { signal: listening.signal });
    addEventListener("blur", () => tools.game.stopSteering(), { signal: listening.signal });
    return () => listening.abort();
  }, [watch, tools]);
}
