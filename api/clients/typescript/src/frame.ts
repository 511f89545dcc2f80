// Unpacks `frame` messages of version 1, whose format api/frames/frame.h describes, into columns.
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
  /** `attachToId` is 0 for a host on a projectile. */
  hosts: Bodies & { attachToId: Uint32Array };
  /** In place of the bodies, when the area holds more than `maxFrameAgents`. */
  density?: Density;
}

const frameVersion = 1;
const radiansPerTurnStep = (2 * Math.PI) / 256;

const cutShort = () => new RangeError("the frame ends within a record");
const toHeight = (low: number, high: number) => (((low << 16) | (high << 24)) >> 16) / 64;

function decodeBase64(text = ""): Uint8Array {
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

  constructor(base64?: string) {
    this.#bytes = decodeBase64(base64);
  }

  get bytesLeft(): number {
    return this.#bytes.length - this.#offset;
  }

  byte(): number {
    if (this.#offset >= this.#bytes.length) throw cutShort();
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
    return toHeight(this.byte(), this.byte());
  }

  turn(): number {
    return this.byte() * radiansPerTurnStep;
  }
}

function newBodies(count: number): Bodies {
  const floats = () => new Float32Array(count);
  return { count, id: new Uint32Array(count), x: floats(), y: floats(), z: floats(), facing: floats() };
}

/** A page runs this for every agent that it draws, so it reads the bytes itself, and checks their end just once. */
function readAgents(bytes: Uint8Array, count: number, [x0, y0, x1, y1]: number[]): Frame["agents"] {
  const { id, x, y, z, facing } = newBodies(count);
  const [team, archetype, health] = [new Uint8Array(count), new Uint16Array(count), new Float32Array(count)];
  const [xStep, yStep] = [(x1 - x0) / 65535, (y1 - y0) / 65535];
  let at = 0;
  for (let i = 0, lastId = 0, kind = 0; i < count; i++) {
    const head = bytes[at];
    lastId += (head & 127) >> 2;
    for (let weight = 32; bytes[at++] > 127; weight *= 128) lastId += (bytes[at] & 127) * weight;
    if (head & 1) {
      kind = bytes[at] & 127;
      for (let shift = 7; bytes[at++] > 127; shift += 7) kind |= (bytes[at] & 127) << shift;
    }
    id[i] = lastId;
    team[i] = kind & 15;
    archetype[i] = kind >> 4;
    x[i] = x0 + (bytes[at] | (bytes[at + 1] << 8)) * xStep;
    y[i] = y0 + (bytes[at + 2] | (bytes[at + 3] << 8)) * yStep;
    facing[i] = bytes[at + 4] * radiansPerTurnStep;
    health[i] = bytes[at + 5] / 255;
    at += 6;
    if (head & 2) z[i] = toHeight(bytes[at++], bytes[at++]);
  }
  if (at > bytes.length) throw cutShort();
  return { count, id, x, y, z, facing, team, archetype, health };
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

export function readDensity({ columns, rows, teams }: NonNullable<FrameMessage["density"]>): Density {
  const readCounts = (reader: Reader) => new Uint32Array(columns * rows).map(() => reader.varint());
  return { columns, rows, teams: teams.map(({ team, counts }) => ({ team, counts: readCounts(new Reader(counts)) })) };
}

export function readFrame(message: FrameMessage): Frame {
  const { tick, version, area, agentCount, density } = message;
  if (version !== frameVersion) throw new RangeError(`frames of version ${version} need a Scene`);
  const projectiles = readTagged(new Reader(message.projectiles), area, (reader) => reader.byte());
  const hosts = readTagged(new Reader(message.hosts), area, (reader) => reader.varint());
  return {
    tick,
    area,
    agentCount,
    agents: readAgents(decodeBase64(message.agents), density ? 0 : agentCount, area),
    projectiles: { ...projectiles.bodies, team: Uint8Array.from(projectiles.tags) },
    hosts: { ...hosts.bodies, attachToId: hosts.tags },
    density: density && readDensity(density),
  };
}
