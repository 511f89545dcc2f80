// The sprites of agents and projectiles. There may be 120,000 in a frame, so these loops write the floats themselves.
import type { Bodies, Frame } from "muster-client";
import { teamColour } from "../palette.js";
import { agentVariant } from "./shaders.js";
import { floatsPerSprite, type Sprites } from "./sprites.js";

export const unknownLook = { radius: 0.5, variant: 0 };
export type Look = typeof unknownLook;

const teamColours = Float32Array.from({ length: 16 }, (_, team) => teamColour(team));

/** Each body glides from where it stood before. Both lists rise by id, so one pass pairs them. */
function fillPoses(data: Float32Array, before: Bodies, now: Bodies): void {
  const { count, id, x, y, z, facing } = now;
  const { count: oldCount, id: oldId, x: oldX, y: oldY, z: oldZ, facing: oldFacing } = before;
  for (let i = 0, j = 0, at = 0; i < count; i++, at += floatsPerSprite) {
    while (j < oldCount && oldId[j] < id[i]) j++;
    const isKnown = j < oldCount && oldId[j] === id[i];
    data[at + 4] = isKnown ? oldX[j] : x[i];
    data[at + 5] = isKnown ? oldY[j] : y[i];
    data[at + 6] = isKnown ? oldZ[j] : z[i];
    data[at + 7] = isKnown ? oldFacing[j] : facing[i];
    data[at + 8] = x[i];
    data[at + 9] = y[i];
    data[at + 10] = z[i];
    data[at + 11] = facing[i];
  }
}

/** Returns the highest archetype among them. */
export function fillAgents(
  sprites: Sprites,
  before: Bodies,
  now: Frame["agents"],
  looks: Look[],
  selection: ReadonlySet<number>,
): number {
  const data = sprites.resize(now.count);
  const { count, id, archetype, team, health } = now;
  const hasSelection = selection.size > 0;
  let highest = 0;
  for (let i = 0, at = 0; i < count; i++, at += floatsPerSprite) {
    const { radius, variant } = looks[archetype[i]] ?? unknownLook;
    data[at] = radius;
    data[at + 1] = teamColours[team[i]];
    data[at + 2] = health[i];
    data[at + 3] = hasSelection && selection.has(id[i]) ? variant + agentVariant.selected : variant;
    highest = Math.max(highest, archetype[i]);
  }
  fillPoses(data, before, now);
  return highest;
}

export function fillProjectiles(sprites: Sprites, before: Bodies, now: Frame["projectiles"]): void {
  sprites.clear();
  for (const team of now.team) sprites.add(0.3, teamColour(team), 0, 0);
  fillPoses(sprites.data, before, now);
}
