// The calls of one env, and its batches as typed arrays.
import type { CallOptions, Transport } from "./transport.js";
import type { Body, Schemas, World } from "./types.js";

/** Each array is flat. The env's `arrays` give their shapes, in which the battles come first. */
export interface Batch {
  seeds: BigInt64Array;
  observations: Float32Array;
  finalObservations?: Float32Array;
  state?: Float32Array;
  rewards: Float32Array;
  uniqueIds: Int32Array;
  winners: Int32Array;
  masks: Uint8Array;
  terminated: Uint8Array;
  truncated: Uint8Array;
}

const arrayTypes = { int64: BigInt64Array, int32: Int32Array, float32: Float32Array, bool: Uint8Array };

export class EnvClient {
  readonly description: Schemas["Env"];
  readonly #transport: Transport;

  constructor(transport: Transport, description: Schemas["Env"]) {
    this.description = description;
    this.#transport = transport;
  }

  reset(body: Body<"resetEnv"> = {}, options?: CallOptions): Promise<Batch> {
    return this.#batch("reset", body, "application/json", options);
  }

  /** Takes one action for each agent of the first battle, then of the next. */
  step(actions: Int32Array, options?: CallOptions): Promise<Batch> {
    return this.#batch("step", actions, "application/octet-stream", options);
  }

  /** Makes a world that repeats one battle from now on. */
  watch(body: Body<"watchEnv"> = {}, options?: CallOptions): Promise<World> {
    return this.#transport.json("POST", `/v1/${this.description.name}:watch`, { ...options, body });
  }

  async delete(options?: CallOptions): Promise<void> {
    await this.#transport.json("DELETE", `/v1/${this.description.name}`, options);
  }

  async #batch(verb: string, body: unknown, mediaType: string, options?: CallOptions): Promise<Batch> {
    const call = { ...options, body, headers: { "Content-Type": mediaType } };
    const { buffer } = await this.#transport.bytes("POST", `/v1/${this.description.name}:${verb}`, call);
    const arrays = this.description.arrays.map(({ name, type, shape, offset }) => {
      const length = shape.reduce((product, size) => product * size);
      return [name, new arrayTypes[type as keyof typeof arrayTypes](buffer, offset, length)];
    });
    return Object.fromEntries(arrays);
  }
}
