// A client of the Muster service, for browsers and Node.
export { Muster } from "./client.js";
export { type Batch, EnvClient } from "./env.js";
export { MusterError } from "./error.js";
export * from "./frame.js";
export * from "./scene.js";
export type { SceneTable } from "./scene_table.js";
export type { StreamOptions } from "./stream.js";
export type { CallOptions, ClientOptions } from "./transport.js";
export type * from "./types.js";
export { WorldClient } from "./world.js";
