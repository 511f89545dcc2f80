// The calls that belong to no one world.
import { EnvClient } from "./env.js";
import { type Call, type CallOptions, type ClientOptions, Transport } from "./transport.js";
import type { Body, Reply, Scenario, World } from "./types.js";
import { WorldClient } from "./world.js";

export class Muster {
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    this.#transport = new Transport(options);
  }

  /** The calls of one world. Nothing is sent yet. */
  world(id: string): WorldClient {
    return new WorldClient(this.#transport, id);
  }

  listWorlds(options?: CallOptions): Promise<World[]> {
    return this.#transport.list("/v1/worlds", "worlds", options);
  }

  /** A text goes as it is, so that an error can name its line. A `worldId` wins over the scenario's `id`. */
  createWorld(scenario: Scenario | string, options?: CallOptions & { worldId?: string }): Promise<World> {
    return this.request("POST", "/v1/worlds", { ...options, body: scenario, query: { worldId: options?.worldId } });
  }

  /** Makes a paused world from a replay or a snapshot. */
  importWorld(file: Body<"importWorld"> | Blob | Uint8Array, id?: string, options?: CallOptions): Promise<World> {
    return this.request("POST", "/v1/worlds:import", { ...options, body: file, query: { id } });
  }

  batchStep(body: Body<"batchStep">, options?: CallOptions): Promise<Reply<"batchStep">> {
    return this.request("POST", "/v1/worlds:batchStep", { ...options, body });
  }

  createMatchup(body: Body<"createMatchup">, options?: CallOptions): Promise<Reply<"createMatchup">> {
    return this.request("POST", "/v1/matchups", { ...options, body });
  }

  /** In a cluster, it lacks those of a replica that does not answer. */
  listMatchups(options?: CallOptions): Promise<Reply<"getMatchup">[]> {
    return this.#transport.list("/v1/matchups", "matchups", options);
  }

  getMatchup(id: string, options?: CallOptions): Promise<Reply<"getMatchup">> {
    return this.request("GET", `/v1/matchups/${encodeURIComponent(id)}`, options);
  }

  cancelMatchup(id: string, options?: CallOptions): Promise<Reply<"cancelMatchup">> {
    return this.request("POST", `/v1/matchups/${encodeURIComponent(id)}:cancel`, options);
  }

  async createEnv(body: Body<"createEnv">, options?: CallOptions): Promise<EnvClient> {
    return new EnvClient(this.#transport, await this.request("POST", "/v1/envs", { ...options, body }));
  }

  /** Any JSON route, with the same retries and errors. */
  request<Value = unknown>(method: string, path: string, call?: Call): Promise<Value> {
    return this.#transport.json(method, path, call);
  }
}
