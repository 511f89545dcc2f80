// The sprites of agents and projectiles. There may be 120,000 in a frame, so the agents' loop writes the floats itself.
import { lifeNames, type Scene, type Schemas, sceneUnits } from "muster-client";
import { teamColour, teamCount } from "../palette.js";
import { agentVariant } from "./shaders.js";
import { floatsPerSprite, type Sprites } from "./sprites.js";

export const corpse = lifeNames.indexOf("CORPSE");

export function lookOf({ collider, attack, move, trace }: Schemas["Archetype"]) {
  const isBuilding = move?.speed === 0;
  const variant = isBuilding ? agentVariant.building : attack?.mode === "PROJECTILE" ? agentVariant.ranged : 0;
  return { radius: collider?.radius ?? 0.5, variant, sight: trace?.radius ?? 0 };
}

export type Look = ReturnType<typeof lookOf>;

const teamColours = Float32Array.from({ length: teamCount }, (_, team) => teamColour(team));
export const metresPerUnit = 1 / sceneUnits.perMetre;
const radians = (2 * Math.PI) / sceneUnits.perTurn;
const share = 1 / sceneUnits.fullShare;

/** Each glides from where it stood in the frame before. A corpse is left to its stain. */
export function fillAgents(sprites: Sprites, { agents }: Scene, looks: Look[], selection: ReadonlySet<number>): void {
  const data = sprites.resize(agents.count);
  const { x, y, z, facing, archetype, team, health, life } = agents.cells;
  const { x: oldX, y: oldY, z: oldZ, facing: oldFacing } = agents.before;
  const [radii, variants] = [
    Float32Array.from(looks, (look) => look.radius),
    Float32Array.from(looks, (look) => look.variant),
  ];
  const { ids, count } = agents;
  const hasSelection = selection.size > 0;
  let at = 0;
  for (let i = 0; i < count; i++) {
    if (life[i] === corpse) continue;
    data[at] = radii[archetype[i]];
    data[at + 1] = teamColours[team[i]];
    data[at + 2] = health[i] * share;
    data[at + 3] = variants[archetype[i]] + (hasSelection && selection.has(ids[i]) ? agentVariant.selected : 0);
    data[at + 4] = oldX[i] * metresPerUnit;
    data[at + 5] = oldY[i] * metresPerUnit;
    data[at + 6] = oldZ[i] * metresPerUnit;
    data[at + 7] = oldFacing[i] * radians;
    data[at + 8] = x[i] * metresPerUnit;
    data[at + 9] = y[i] * metresPerUnit;
    data[at + 10] = z[i] * metresPerUnit;
    data[at + 11] = facing[i] * radians;
    at += floatsPerSprite;
  }
  sprites.resize(at / floatsPerSprite);
}

export function fillProjectiles(sprites: Sprites, { projectiles, tick, earlierTick, tickRate }: Scene): void {
  const { x, y, z, vx, vy, vz, team } = projectiles.cells;
  const seconds = (tick - earlierTick) / tickRate;
  sprites.clear();
  for (let i = 0; i < projectiles.count; i++) {
    const heading = Math.atan2(vy[i], vx[i]);
    sprites
      .add(0.3, teamColour(team[i]), 0, 0)
      .from(
        (x[i] - vx[i] * seconds) * metresPerUnit,
        (y[i] - vy[i] * seconds) * metresPerUnit,
        (z[i] - vz[i] * seconds) * metresPerUnit,
        heading,
      )
      .to(x[i] * metresPerUnit, y[i] * metresPerUnit, z[i] * metresPerUnit, heading);
  }
}
