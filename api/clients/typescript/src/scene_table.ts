// One table of a scene, and the reading of a frame's text for it. docs/rendering.md has the format. A page may do this for
// 100,000 rows ten times a second, so the columns are changed in place.

const lastDigitZero = 40;
const otherDigitZero = 93;
const digits = 32;
/** A table's first columns are the ones that are blended between frames. */
const poseColumns = 4;

const encoder = new TextEncoder();
const wrongText = () => new RangeError("the frame does not fit the scene; open the stream again");
let scratch = new Uint8Array(0);

class Reader {
  readonly #bytes: Uint8Array;
  readonly #end: number;
  #at = 0;

  constructor(text: string) {
    if (scratch.length <= text.length) scratch = new Uint8Array(2 * text.length + 1);
    this.#bytes = scratch;
    this.#end = encoder.encodeInto(text, scratch).written;
    scratch[this.#end] = 0;
  }

  ids(): number[] {
    const ids: number[] = [];
    for (let count = this.#number(), id = 0; count > 0; count--) {
      id += this.#number();
      ids.push(id);
    }
    return ids;
  }

  /** Nearly all of its numbers have one digit or two, which are read here without a call. */
  changeColumn(cells: Int32Array, count: number): void {
    const bytes = this.#bytes;
    let [at, row] = [this.#at, 0];
    while (row < count) {
      const first = bytes[at];
      const second = bytes[at + 1];
      const isLong = (otherDigitZero - 1 - first) >> 31;
      if (first < lastDigitZero || (isLong & second) >= otherDigitZero) {
        this.#at = at;
        row = this.#changeBy(cells, row, this.#number());
        at = this.#at;
        continue;
      }
      const number =
        first - lastDigitZero + (isLong & (lastDigitZero - otherDigitZero + (second - lastDigitZero) * digits));
      const isSkip = -(number & 1);
      cells[row] += ((((number >> 2) + 1) ^ -((number >> 1) & 1)) + ((number >> 1) & 1)) & ~isSkip;
      row += 1 + ((number >> 1) & isSkip);
      at += 1 - isLong;
    }
    this.#at = at;
    if (row !== count || at > this.#end) throw wrongText();
  }

  #changeBy(cells: Int32Array, row: number, number: number): number {
    if (number % 2 === 1) return row + (number + 1) / 2;
    cells[row] += (Math.floor(number / 4) + 1) * (number % 4 === 0 ? 1 : -1);
    return row + 1;
  }

  #number(): number {
    for (let value = 0, weight = 1; this.#at < this.#end; weight *= digits) {
      const letter = this.#bytes[this.#at++];
      if (letter < otherDigitZero) return value + (letter - lastDigitZero) * weight;
      value += (letter - otherDigitZero) * weight;
    }
    throw wrongText();
  }
}

/** The rows are by rising id. Each array may be longer than `count`, and may be replaced by the next frame. */
export class SceneTable<Column extends string> {
  count = 0;
  ids = new Float64Array(0);
  /** The whole numbers of the format. */
  readonly cells = {} as Record<Column, Int32Array>;
  /** The first four columns as of the frame before, in today's rows. A newcomer has its present values. */
  readonly before = {} as Record<Column, Int32Array>;
  /** The ids that the latest frame brought and took away. Handle the leavers first: after a reset an id is in both. */
  entered: number[] = [];
  left: number[] = [];

  constructor(private readonly columns: readonly Column[]) {
    this.#reserve(1);
  }

  /** The row with that id, or -1. */
  find(id: number): number {
    const row = this.#firstFrom(id);
    return row < this.count && this.ids[row] === id ? row : -1;
  }

  /** For `Scene` alone. */
  read(text: string, base: "delta" | "key" | "newEpoch"): void {
    const reader = new Reader(text);
    [this.left, this.entered] = [reader.ids(), reader.ids()];
    if (base !== "delta") this.#compare(this.entered, base === "key");
    this.#remove(this.left.map((id) => this.find(id)));
    const newRows = this.#insert(this.entered);
    for (const [index, column] of this.columns.entries()) {
      const [cells, before] = [this.cells[column], this.before[column]];
      if (index < poseColumns) before.set(cells.subarray(0, this.count));
      if (base !== "delta") cells.fill(0);
      reader.changeColumn(cells, this.count);
      if (index < poseColumns) for (const row of newRows) before[row] = cells[row];
    }
  }

  #firstFrom(id: number): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** A key frame lists all its ids, and does not say who came and went. */
  #compare(ids: number[], mayMatch: boolean): void {
    [this.left, this.entered] = [[], []];
    let row = 0;
    for (const id of ids) {
      while (row < this.count && (!mayMatch || this.ids[row] < id)) this.left.push(this.ids[row++]);
      if (row < this.count && this.ids[row] === id) row++;
      else this.entered.push(id);
    }
    while (row < this.count) this.left.push(this.ids[row++]);
  }

  #arrays(): (Int32Array | Float64Array)[] {
    return [this.ids, ...this.columns.map((column) => this.cells[column])];
  }

  #remove(rows: number[]): void {
    if (rows.includes(-1)) throw wrongText();
    for (const array of rows.length > 0 ? this.#arrays() : []) {
      for (let i = 0; i < rows.length; i++) {
        const end = i + 1 < rows.length ? rows[i + 1] : this.count;
        if (end > rows[i] + 1) array.copyWithin(rows[i] - i, rows[i] + 1, end);
      }
    }
    this.count -= rows.length;
  }

  /** Returns the new rows, whose cells are zero. */
  #insert(ids: number[]): number[] {
    const places = ids.map((id) => this.#firstFrom(id));
    this.#reserve(this.count + ids.length);
    for (const array of ids.length > 0 ? this.#arrays() : []) {
      for (let i = ids.length - 1, end = this.count; i >= 0; end = places[i--]) {
        if (end > places[i]) array.copyWithin(places[i] + i + 1, places[i], end);
        array[places[i] + i] = array === this.ids ? ids[i] : 0;
      }
    }
    this.count += ids.length;
    return places.map((place, i) => place + i);
  }

  #reserve(count: number): void {
    if (count <= this.ids.length) return;
    const capacity = Math.ceil(count * 1.25);
    const grown = <Cells extends Int32Array | Float64Array>(larger: Cells, old?: Cells) => {
      if (old) larger.set(old);
      return larger;
    };
    this.ids = grown(new Float64Array(capacity), this.ids);
    for (const [index, column] of this.columns.entries()) {
      this.cells[column] = grown(new Int32Array(capacity), this.cells[column] as Int32Array<ArrayBuffer>);
      if (index < poseColumns) this.before[column] = new Int32Array(capacity);
    }
  }
}
