// A list of sprites, laid out as the shaders read it. Each glides from one pose to the next between two frames.
export const texelsPerSprite = 3;
export const spritesPerRow = 512;
export const floatsPerSprite = texelsPerSprite * 4;

export class Sprites {
  data = new Float32Array(spritesPerRow * floatsPerSprite);
  count = 0;
  /** Rises with each change, so that a renderer knows when to upload. */
  version = 0;
  /** What the sprites of a map's layer show. */
  picture: ImageData | null = null;

  get rows(): number {
    return Math.ceil(this.count / spritesPerRow);
  }

  clear(): void {
    this.resize(0);
  }

  /** For those who write every sprite themselves: its look, and the two poses. */
  resize(count: number): Float32Array {
    this.#makeRoom(count);
    this.version++;
    return this.data;
  }

  /** Starts a sprite. What `value` and `variant` mean is up to its layer's shader. */
  add(radius: number, colour: number, value: number, variant: number): this {
    this.#makeRoom(this.count + 1);
    return this.#put(0, radius, colour, value, variant);
  }

  /** `phase` is a facing, or how far an effect has come. */
  from(x: number, y: number, z: number, phase: number): this {
    return this.#put(1, x, y, z, phase);
  }

  to(x: number, y: number, z: number, phase: number): this {
    return this.#put(2, x, y, z, phase);
  }

  at(x: number, y: number): this {
    return this.from(x, y, 0, 0).to(x, y, 0, 0);
  }

  #makeRoom(count: number): void {
    this.count = count;
    if (count * floatsPerSprite <= this.data.length) return;
    const larger = new Float32Array(Math.ceil(this.rows * 1.25) * spritesPerRow * floatsPerSprite);
    larger.set(this.data);
    this.data = larger;
  }

  #put(texel: number, first: number, second: number, third: number, fourth: number): this {
    const offset = (this.count - 1) * floatsPerSprite + texel * 4;
    this.data[offset] = first;
    this.data[offset + 1] = second;
    this.data[offset + 2] = third;
    this.data[offset + 3] = fourth;
    return this;
  }
}
