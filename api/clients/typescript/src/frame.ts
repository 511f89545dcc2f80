// Unpacks `frame` messages, whose format api/frame.h describes, into columns.
import type { FrameMessage } from "./types.js";

/** Columns of `count` entries each, by rising id. Lengths are in metres, and `facing` in radians from +x. */
export interface Bodies {
  count: number;
  id: Uint32Array;
  x: Float32Array;
  y: Float32Array;
  z: Float32Array;
  facing: Float32Array;
}

export interface Density {
  columns: number;
  rows: number;
  /** The counts go row by row from the area's low corner. */
  teams: { team: number; counts: Uint32Array }[];
}

export interface Frame {
  tick: number;
  area: number[];
  agentCount: number;
  /** `health` is a share of the most, and `archetype` an index into the scenario's. */
  agents: Bodies & { team: Uint8Array; archetype: Uint16Array; health: Float32Array };
  projectiles: Bodies & { team: Uint8Array };
  hosts: Bodies & { attachToId: Uint32Array };
  /** In place of the bodies, when the area holds more than `maxFrameAgents`. */
  density?: Density;
}

const frameVersion = 1;
const radiansPerTurnStep = (2 * Math.PI) / 256;

function decodeBase64(text: string): Uint8Array {
  // Where the engine has its own, that is several times faster.
  const { fromBase64 } = Uint8Array as { fromBase64?: (text: string) => Uint8Array };
  if (fromBase64) return fromBase64(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

class Reader {
  readonly #bytes: Uint8Array;
  #offset = 0;

  constructor(base64 = "") {
    this.#bytes = decodeBase64(base64);
  }

  get bytesLeft(): number {
    return this.#bytes.length - this.#offset;
  }

  byte(): number {
    if (this.#offset >= this.#bytes.length) throw new RangeError("the frame ends within a record");
    return this.#bytes[this.#offset++];
  }

  varint(): number {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  coordinate(low: number, high: number): number {
    return low + ((this.byte() | (this.byte() << 8)) / 65535) * (high - low);
  }

  height(): number {
    return (((this.byte() << 16) | (this.byte() << 24)) >> 16) / 64;
  }

  turn(): number {
    return this.byte() * radiansPerTurnStep;
  }
}

function newBodies(count: number): Bodies {
  const floats = () => new Float32Array(count);
  return { count, id: new Uint32Array(count), x: floats(), y: floats(), z: floats(), facing: floats() };
}

function readAgents(reader: Reader, count: number, [x0, y0, x1, y1]: number[]): Frame["agents"] {
  const agents = {
    ...newBodies(count),
    team: new Uint8Array(count),
    archetype: new Uint16Array(count),
    health: new Float32Array(count),
  };
  for (let i = 0, id = 0, kind = 0; i < count; i++) {
    const head = reader.varint();
    id += Math.floor(head / 4);
    if (head & 1) kind = reader.varint();
    agents.id[i] = id;
    agents.team[i] = kind & 15;
    agents.archetype[i] = kind >> 4;
    agents.x[i] = reader.coordinate(x0, x1);
    agents.y[i] = reader.coordinate(y0, y1);
    agents.facing[i] = reader.turn();
    agents.health[i] = reader.byte() / 255;
    if (head & 2) agents.z[i] = reader.height();
  }
  return agents;
}

/** Projectiles and hosts are alike but for one number after the id, which `readTag` reads. */
function readTagged(reader: Reader, [x0, y0, x1, y1]: number[], readTag: (reader: Reader) => number) {
  const records: number[][] = [];
  for (let id = 0; reader.bytesLeft > 0; ) {
    id += reader.varint();
    const tag = readTag(reader);
    records.push([id, tag, reader.coordinate(x0, x1), reader.coordinate(y0, y1), reader.height(), reader.turn()]);
  }
  const bodies = newBodies(records.length);
  const tags = new Uint32Array(records.length);
  records.forEach((record, i) => {
    [bodies.id[i], tags[i], bodies.x[i], bodies.y[i], bodies.z[i], bodies.facing[i]] = record;
  });
  return { bodies, tags };
}

function readDensity({ columns, rows, teams }: NonNullable<FrameMessage["density"]>): Density {
  const readCounts = (reader: Reader) => new Uint32Array(columns * rows).map(() => reader.varint());
  return { columns, rows, teams: teams.map(({ team, counts }) => ({ team, counts: readCounts(new Reader(counts)) })) };
}

export function readFrame(message: FrameMessage): Frame {
  const { tick, version, area, agentCount, density } = message;
  if (version !== frameVersion) throw new RangeError(`frames of version ${version} need a newer muster-client`);
  const projectiles = readTagged(new Reader(message.projectiles), area, (reader) => reader.byte());
  const hosts = readTagged(new Reader(message.hosts), area, (reader) => reader.varint());
  return {
    tick,
    area,
    agentCount,
    agents: readAgents(new Reader(message.agents), density ? 0 : agentCount, area),
    projectiles: { ...projectiles.bodies, team: Uint8Array.from(projectiles.tags) },
    hosts: { ...hosts.bodies, attachToId: hosts.tags },
    density: density && readDensity(density),
  };
}
