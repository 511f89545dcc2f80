// Mouse, touch and wheel on the field: dragging pans or draws a box, two fingers zoom, and a click uses the tool.
import { signal } from "@preact/signals";
import type { Tools } from "../watch/tools.js";
import type { Watch } from "../watch/watch.js";
import type { Area, Point } from "./camera.js";

const clickSlopPixels = 5;
const rightButton = 2;

const pixelOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];
const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function spanning([ax, ay]: Point, [bx, by]: Point): Area {
  return [Math.min(ax, bx), Math.min(ay, by), Math.max(ax, bx), Math.max(ay, by)];
}

export class Gestures {
  /** The box that is being drawn, in pixels. */
  readonly box = signal<Area | null>(null);
  readonly #pointers = new Map<number, Point>();
  #start: Point = [0, 0];
  #isDragging = false;
  #drawsBox = false;

  constructor(
    private readonly watch: Watch,
    private readonly tools: Tools,
  ) {}

  readonly onPointerDown = (event: PointerEvent) => {
    (event.target as Element).setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixelOf(event));
    const isAlone = this.#pointers.size === 1;
    this.#start = pixelOf(event);
    this.#isDragging = !isAlone;
    this.#drawsBox = isAlone && event.button === 0 && (event.shiftKey || this.tools.current.value === "select");
    this.box.value = null;
  };

  readonly onPointerMove = (event: PointerEvent) => {
    const before = this.#pointers.get(event.pointerId);
    const now = pixelOf(event);
    if (!before || (!this.#isDragging && distance(this.#start, now) < clickSlopPixels)) return;
    this.#isDragging = true;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((pixel) => pixel !== now);
    if (other) this.watch.camera.zoomBy((distance(now, other) + 1) / (distance(before, other) + 1), other);
    else if (this.#drawsBox) this.box.value = spanning(this.#start, now);
    else this.watch.camera.pan(now[0] - before[0], now[1] - before[1]);
  };

  readonly onPointerUp = (event: PointerEvent) => {
    if (!this.#pointers.has(event.pointerId)) return;
    const { camera, scene } = this.watch;
    const point = camera.toField(pixelOf(event));
    if (this.box.value) this.watch.select(scene.agentsIn(spanning(camera.toField(this.#start), point)));
    else if (!this.#isDragging && event.button === rightButton) this.tools.orderTo(point);
    else if (!this.#isDragging && event.button === 0) this.tools.useAt(point);
    this.onPointerCancel(event);
  };

  readonly onPointerCancel = (event: PointerEvent) => {
    this.#pointers.delete(event.pointerId);
    this.box.value = null;
  };

  readonly onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    this.watch.camera.zoomBy(2 ** (-pixels / 400), pixelOf(event));
  };
}
