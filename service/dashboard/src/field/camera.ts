// What part of the field is in view. Pixels are CSS pixels from the top left; the field's y runs upwards.
import { computed, signal } from "@preact/signals";

export type Point = [x: number, y: number];
export type Area = [x0: number, y0: number, x1: number, y1: number];

const mostPixelsPerMetre = 120;
const fitMargin = 0.94;

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

export function areaAround([x, y]: Point, width: number, height: number): Area {
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

export class Camera {
  readonly viewportPixels = signal<Point>([1, 1]);
  readonly centre = signal<Point>([0, 0]);
  /** 1 shows the whole field, whatever the window's size. */
  readonly zoom = signal(1);
  readonly pixelsPerMetre = computed(() => this.#fitPixelsPerMetre() * this.zoom.value);
  readonly area = computed(() => {
    const [width, height] = this.viewportPixels.value.map((pixels) => pixels / this.pixelsPerMetre.value);
    return areaAround(this.centre.value, width, height);
  });

  constructor(readonly fieldSize: number[]) {
    this.fit();
  }

  fit(): void {
    this.zoom.value = 1;
    this.centre.value = [this.fieldSize[0] / 2, this.fieldSize[1] / 2];
  }

  toField([x, y]: Point): Point {
    const [left, , , top] = this.area.value;
    return [left + x / this.pixelsPerMetre.value, top - y / this.pixelsPerMetre.value];
  }

  toPixel([x, y]: Point): Point {
    const [left, , , top] = this.area.value;
    return [(x - left) * this.pixelsPerMetre.value, (top - y) * this.pixelsPerMetre.value];
  }

  keepInField([x, y]: Point): Point {
    return [clamp(x, 0, this.fieldSize[0]), clamp(y, 0, this.fieldSize[1])];
  }

  /** Moves the picture by this many pixels. */
  pan(right: number, down: number): void {
    const [x, y] = this.centre.value;
    this.centre.value = this.keepInField([x - right / this.pixelsPerMetre.value, y + down / this.pixelsPerMetre.value]);
  }

  /** Keeps what is under `pixel`, by default the middle, in its place. */
  zoomBy(factor: number, pixel?: Point): void {
    const [anchorX, anchorY] = pixel ? this.toField(pixel) : this.centre.value;
    const zoom = clamp(this.zoom.value * factor, 0.5, Math.max(2, mostPixelsPerMetre / this.#fitPixelsPerMetre()));
    const share = this.zoom.value / zoom;
    const [x, y] = this.centre.value;
    this.zoom.value = zoom;
    this.centre.value = this.keepInField([anchorX + (x - anchorX) * share, anchorY + (y - anchorY) * share]);
  }

  #fitPixelsPerMetre(): number {
    const [width, height] = this.viewportPixels.value;
    return Math.min(width / this.fieldSize[0], height / this.fieldSize[1]) * fitMargin;
  }
}
