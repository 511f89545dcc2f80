// Draws a stage with WebGL 2: one call for each layer. The GPU does the gliding between frames.
import { createProgramInfo, createTexture, type ProgramInfo, setUniforms } from "twgl.js";
import type { Camera } from "./camera.js";
import { type LayerName, layerLooks, layerNames } from "./shaders.js";
import { type Sprites, spritesPerRow, texelsPerSprite } from "./sprites.js";
import type { Stage } from "./stage.js";

const crowdSize = 5000;

class Layer {
  readonly #program: ProgramInfo;
  readonly #texture: WebGLTexture;
  readonly #picture: WebGLTexture;
  #uploadedVersion = -1;
  #rows = 0;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    readonly name: LayerName,
  ) {
    this.#program = createProgramInfo(gl, layerLooks[name].sources);
    this.#texture = createTexture(gl, { minMag: gl.NEAREST, width: 1, height: 1 });
    this.#picture = createTexture(gl, { min: gl.LINEAR_MIPMAP_LINEAR, wrap: gl.CLAMP_TO_EDGE, width: 1, height: 1 });
  }

  draw(sprites: Sprites, uniforms: object): void {
    if (sprites.count === 0) return;
    if (sprites.version !== this.#uploadedVersion) this.#upload(sprites);
    // Far away, a few sprites are drawn larger than life; many would then run together.
    const leastRadiusPixels = layerLooks[this.name].leastRadiusPixels * (sprites.count > crowdSize ? 0.45 : 1);
    this.gl.useProgram(this.#program.program);
    setUniforms(this.#program, { ...uniforms, sprites: this.#texture, picture: this.#picture, leastRadiusPixels });
    this.gl.drawArrays(this.gl.TRIANGLES, 0, sprites.count * 6);
  }

  #uploadPicture(picture: ImageData): void {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D, this.#picture);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, this.name === "cells"); // The relief's alpha is a height.
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    gl.generateMipmap(gl.TEXTURE_2D);
  }

  #upload({ rows, data, version, picture }: Sprites): void {
    const { gl } = this;
    if (picture) this.#uploadPicture(picture);
    const width = spritesPerRow * texelsPerSprite;
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    if (rows > this.#rows) {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, rows, 0, gl.RGBA, gl.FLOAT, null);
      this.#rows = rows;
    }
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, rows, gl.RGBA, gl.FLOAT, data);
    this.#uploadedVersion = version;
  }
}

export class Renderer {
  readonly #layers: Layer[];

  /** Null where the browser has no WebGL 2. */
  static create(canvas: HTMLCanvasElement): Renderer | null {
    // The kept buffer lets people save the picture.
    const options: WebGLContextAttributes = {
      alpha: false,
      antialias: false,
      depth: false,
      preserveDrawingBuffer: true,
    };
    const gl = canvas.getContext("webgl2", options);
    return gl && new Renderer(gl);
  }

  private constructor(private readonly gl: WebGL2RenderingContext) {
    this.#layers = layerNames.map((name) => new Layer(gl, name));
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(0.035, 0.047, 0.067, 1);
  }

  draw(stage: Stage, camera: Camera, blend: number): void {
    const { gl } = this;
    const [width, height] = camera.viewportPixels.value.map((pixels) => Math.round(pixels * devicePixelRatio));
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const uniforms = { view: camera.area.value, metresPerPixel: 1 / camera.pixelsPerMetre.value, blend };
    const sprites = stage.currentLayers();
    for (const layer of this.#layers) layer.draw(sprites[layer.name], uniforms);
  }

  /** Browsers allow few contexts at once, and are slow to collect them. */
  dispose(): void {
    this.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
