// Short names for the types that are generated from the OpenAPI file, and the stream's own messages.
import type { components, operations } from "./schema.js";

export type Schemas = components["schemas"];
export type Agent = Schemas["Agent"];
export type Scenario = Schemas["Scenario"];
export type World = Schemas["ServedWorld"];
export type WorldEvent = Schemas["Event"];
export type EventType = WorldEvent["type"];

type Json<Part> = Part extends { content: { "application/json": infer Value } } ? Value : never;

/** The JSON body, the query and the JSON reply of an operation, by its `operationId`. */
export type Body<Id extends keyof operations> = Json<NonNullable<operations[Id]["requestBody"]>>;
export type Query<Id extends keyof operations> = NonNullable<operations[Id]["parameters"]["query"]>;
export type Reply<Id extends keyof operations> = Json<operations[Id]["responses"][200]>;

/** Pass one of version 1 to `readFrame`, and one of version 2 to a `Scene`. */
export interface FrameMessage {
  type: "frame";
  tick: number;
  version: number;
  area: number[];
  agentCount: number;
  agents?: string;
  projectiles?: string;
  hosts?: string;
  since?: number | null;
  terrainRevision?: number;
  tickRate?: number;
  archetypeNames?: string[];
  statusNames?: string[];
  statuses?: string;
  configs?: string;
  newConfigs?: Schemas["FxConfig"][];
  density?: { columns: number; rows: number; teams: { team: number; counts: string }[] };
}

export type StreamMessage =
  | WorldEvent
  | FrameMessage
  | { type: "hello"; world: string; epoch: number; tick: number }
  | { type: "tick"; tick: number; events: WorldEvent[] }
  | { type: "resync"; epoch: number; tick: number }
  | { type: "gap"; epoch: number; fromTick: number; toTick: number | null }
  | { type: "interrupted"; tick: number; reason: string; message: string }
  | { type: "end"; tick: number; reason: string };
