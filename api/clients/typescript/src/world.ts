// The calls of one world.
import { Scene } from "./scene.js";
import { type StreamOptions, streamEvents } from "./stream.js";
import type { CallOptions, Transport } from "./transport.js";
import type { Agent, Body, Query, Reply, Scenario, Schemas, StreamMessage, World } from "./types.js";

export class WorldClient {
  readonly id: string;
  readonly #transport: Transport;
  readonly #path: string;

  constructor(transport: Transport, id: string) {
    this.id = id;
    this.#transport = transport;
    this.#path = `/v1/worlds/${encodeURIComponent(id)}`;
  }

  get(options?: CallOptions): Promise<World> {
    return this.#get("", {}, options);
  }

  /** The body may be a whole World. With an `updateMask`, only the paths that it names change. */
  update(body: Body<"updateWorld">, options?: CallOptions & { updateMask?: string[] }): Promise<World> {
    return this.#transport.json("PATCH", this.#path, { ...options, body, query: { updateMask: options?.updateMask } });
  }

  async delete(options?: CallOptions): Promise<void> {
    await this.#transport.bytes("DELETE", this.#path, options);
  }

  run(options?: CallOptions): Promise<World> {
    return this.#post(":run", {}, options);
  }

  pause(options?: CallOptions): Promise<World> {
    return this.#post(":pause", {}, options);
  }

  /** With a seat's token it is a vote: it resolves once all seats have asked, or names the others in `lateSeats`. */
  step(body: Body<"stepWorld"> = {}, options?: CallOptions): Promise<Reply<"stepWorld">> {
    return this.#post(":step", body, options);
  }

  reset(body: Body<"resetWorld"> = {}, options?: CallOptions): Promise<World> {
    return this.#post(":reset", body, options);
  }

  fork(body: Body<"forkWorld"> = {}, options?: CallOptions): Promise<World> {
    return this.#post(":fork", body, options);
  }

  scenario(options?: CallOptions): Promise<Scenario> {
    return this.#get("/scenario", {}, options);
  }

  /** The shapes and the map, with all edits up to now or up to a `tick`. */
  terrain(query: Query<"getTerrain"> = {}, options?: CallOptions): Promise<Reply<"getTerrain">> {
    return this.#get("/terrain", query, options);
  }

  editTerrain(body: Body<"editTerrain">, options?: CallOptions): Promise<Reply<"editTerrain">> {
    return this.#post("/terrain:edit", body, options);
  }

  hash(options?: CallOptions): Promise<Reply<"getHash">> {
    return this.#get("/hash", {}, options);
  }

  /** The bytes of a file that `importWorld` and `muster replay` read. */
  replay(query: Query<"getReplay"> = {}, options?: CallOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.#transport.bytes("GET", `${this.#path}/replay`, { ...options, query });
  }

  snapshot(query: Query<"getSnapshot"> = {}, options?: CallOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.#transport.bytes("GET", `${this.#path}/snapshot`, { ...options, query });
  }

  observe(
    query: Omit<Query<"getObservation">, "format"> = {},
    options?: CallOptions,
  ): Promise<Reply<"getObservation">> {
    return this.#get("/observation", query, options);
  }

  spawn(spawns: Schemas["Spawn"][], options?: CallOptions): Promise<Reply<"spawnAgents">> {
    return this.#post("/agents:spawn", { spawns }, options);
  }

  command(orders: Schemas["GroupOrder"][], options?: CallOptions): Promise<Reply<"commandAgents">> {
    return this.#post("/agents:command", { orders }, options);
  }

  /** The ids of the living agents that a selector picks. */
  query(body: Body<"queryAgents">, options?: CallOptions): Promise<Reply<"queryAgents">> {
    return this.#post("/agents:query", body, options);
  }

  /** The effects land in the next tick. */
  apply(body: Body<"applyEffects">, options?: CallOptions): Promise<Reply<"applyEffects">> {
    return this.#post("/agents:apply", body, options);
  }

  /** A refusal costs nothing. */
  usePower(name: string, body: Body<"usePower"> = {}, options?: CallOptions): Promise<World> {
    return this.#post(`/powers/${encodeURIComponent(name)}:use`, body, options);
  }

  /** Without a `winner` it is a draw. */
  declareOutcome(body: Body<"declareOutcome">, options?: CallOptions): Promise<World> {
    return this.#post(":declareOutcome", body, options);
  }

  report(query: Omit<Query<"getReport">, "format" | "table"> = {}, options?: CallOptions): Promise<Reply<"getReport">> {
    return this.#get("/report", query, options);
  }

  /** Each run goes on from the present, or from a `tick`. */
  matchup(body: Body<"createWorldMatchup"> = {}, options?: CallOptions): Promise<Reply<"createWorldMatchup">> {
    return this.#post(":matchup", body, options);
  }

  despawn(body: Body<"despawnAgents">, options?: CallOptions): Promise<Reply<"despawnAgents">> {
    return this.#post("/agents:despawn", body, options);
  }

  listAgents(query: Query<"listAgents"> = {}, options?: CallOptions): Promise<Agent[]> {
    return this.#transport.list(`${this.#path}/agents`, "agents", { ...options, query });
  }

  /** As it is now, or as it was at a `tick`. */
  getAgent(uniqueId: number, options?: CallOptions & Query<"getAgent">): Promise<Agent> {
    return this.#get(`/agents/${uniqueId}`, { tick: options?.tick, epoch: options?.epoch }, options);
  }

  spawnFxHosts(hosts: Schemas["FxRequest"][], options?: CallOptions): Promise<Reply<"spawnFxHosts">> {
    return this.#post("/fxHosts:spawn", { hosts }, options);
  }

  despawnFxHosts(hosts: number[], options?: CallOptions): Promise<Reply<"despawnFxHosts">> {
    return this.#post("/fxHosts:despawn", { hosts }, options);
  }

  listFxHosts(options?: CallOptions): Promise<Schemas["FxHost"][]> {
    return this.#transport.list(`${this.#path}/fxHosts`, "fxHosts", options);
  }

  /** Its `token` plays that seat, or else reads the world: give it to `new Muster({url, token})`. */
  createToken(seat?: string, options?: CallOptions): Promise<Reply<"createToken">> {
    return this.#post("/tokens", { role: seat === undefined ? "VIEWER" : "SEAT", seat }, options);
  }

  async deleteToken(id: string, options?: CallOptions): Promise<void> {
    await this.#transport.bytes("DELETE", `${this.#path}/tokens/${encodeURIComponent(id)}`, options);
  }

  putReceiver(name: string, body: Body<"putReceiver">, options?: CallOptions): Promise<Reply<"putReceiver">> {
    return this.#transport.json("PUT", `${this.#path}/receivers/${encodeURIComponent(name)}`, { ...options, body });
  }

  /** Each event once and in order, across broken connections and restarts, until `end`. Each connection says `hello`. */
  events(query: Query<"streamEvents"> = {}, options: StreamOptions = {}): AsyncGenerator<StreamMessage> {
    return streamEvents(this.#transport, `${this.#path}/events`, query, options);
  }

  /** The same scene after each frame, by default every second tick. It asks for no events. */
  async *scenes(query: Query<"streamEvents"> = {}, options: StreamOptions = {}): AsyncGenerator<Scene> {
    const scene = new Scene();
    for await (const message of this.events({ frames: 2, types: ["outcome"], ...query, frameVersion: 2 }, options))
      if (scene.apply(message)) yield scene;
  }

  #get<Value>(suffix: string, query: object, options?: CallOptions): Promise<Value> {
    return this.#transport.json("GET", this.#path + suffix, { ...options, query });
  }

  #post<Value>(suffix: string, body: object, options?: CallOptions): Promise<Value> {
    return this.#transport.json("POST", this.#path + suffix, { ...options, body });
  }
}
