// Mouse, touch and wheel on the field: dragging pans or draws a box or a front, two fingers zoom, and a click uses the tool.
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
  /** The front of a formation that is being drawn, in metres. */
  readonly line = signal<[Point, Point] | null>(null);
  readonly #pointers = new Map<number, Point>();
  #start: Point = [0, 0];
  #isDragging = false;
  #drag: "pan" | "box" | "line" = "pan";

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
    this.#drag = isAlone ? this.#dragOf(event) : "pan";
    this.box.value = this.line.value = null;
  };

  readonly onPointerMove = (event: PointerEvent) => {
    const before = this.#pointers.get(event.pointerId);
    const now = pixelOf(event);
    const { camera } = this.watch;
    this.tools.pointer.value = camera.toField(now);
    if (!before || (!this.#isDragging && distance(this.#start, now) < clickSlopPixels)) return;
    this.#isDragging = true;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((pixel) => pixel !== now);
    if (other) camera.zoomBy((distance(now, other) + 1) / (distance(before, other) + 1), other);
    else if (this.#drag === "box") this.box.value = spanning(this.#start, now);
    else if (this.#drag === "line") this.line.value = [camera.toField(this.#start), camera.toField(now)];
    else camera.pan(now[0] - before[0], now[1] - before[1]);
  };

  readonly onPointerUp = (event: PointerEvent) => {
    if (!this.#pointers.has(event.pointerId)) return;
    const [{ camera }, { tools }] = [this.watch, this];
    const point = camera.toField(pixelOf(event));
    if (this.box.value)
      tools.orders.selectIn(
        spanning(camera.toField(this.#start), point),
        event.shiftKey && tools.current.value === "select",
      );
    else if (this.line.value) tools.orders.formUp(...this.line.value, event.shiftKey);
    else if (!this.#isDragging && event.button === rightButton) tools.orderTo(point, event.shiftKey);
    else if (!this.#isDragging && event.button === 0) tools.useAt(point, event.shiftKey);
    this.onPointerCancel(event);
  };

  readonly onPointerCancel = (event: PointerEvent) => {
    this.#pointers.delete(event.pointerId);
    this.box.value = this.line.value = null;
  };

  readonly onPointerLeave = () => {
    this.tools.pointer.value = null;
  };

  readonly onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    this.watch.camera.zoomBy(2 ** (-pixels / 400), pixelOf(event));
  };

  #dragOf({ button, shiftKey }: PointerEvent): "pan" | "box" | "line" {
    const tool = this.tools.current.value;
    if (this.watch.selection.value.size > 0 && (button === rightButton || (button === 0 && tool === "order")))
      return "line";
    return button === 0 && this.tools.names.length > 0 && (shiftKey || tool === "select") ? "box" : "pan";
  }
}
