// Prints the TypeScript client's scene after each frame, as print_scenes.c does.
import { animationNames, lifeNames, Muster } from "muster-client";

const [url, world, token, frames, query] = process.argv.slice(2);
const rowsOf = (table, read) => Array.from({ length: table.count }, (_, row) => read(row));

function agentRow(scene, row) {
  const agent = scene.agent(row);
  const states = [lifeNames.indexOf(agent.life), animationNames.indexOf(agent.animation), agent.clip];
  const debuffs = [agent.isLaunched, agent.isSlowed, agent.hasDamageOverTime].map(Number);
  const numbers = [...agent.position, agent.facing, agent.health, agent.shield, agent.progress];
  return [
    agent.id,
    agent.team,
    agent.archetype,
    ...states,
    ...debuffs,
    ...numbers,
    scene.agent(row, scene.tick - 1).position[0],
  ];
}

const parameters = { frames: Number(frames), ...Object.fromEntries(new URLSearchParams(query)) };
for await (const scene of new Muster({ url, token }).world(world).scenes(parameters)) {
  const { tick, agents, projectiles, hosts } = scene;
  const printed = {
    agents: rowsOf(agents, (row) => agentRow(scene, row)),
    statuses: rowsOf(agents, (row) =>
      [...scene.statusesOf(agents.ids[row])].map((held) => [agents.ids[row], ...held]),
    ).flat(),
    projectiles: rowsOf(projectiles, (row) => scene.projectile(row)).map((shot) => [
      shot.id,
      shot.team,
      shot.archetype,
      ...shot.position,
      shot.velocity[0],
    ]),
    hosts: rowsOf(hosts, (row) => scene.host(row)).map((host) => [
      host.id,
      host.config.subTypeIndex,
      host.attachToId,
      ...host.position,
      host.age,
    ]),
  };
  console.log(JSON.stringify({ ...printed, entered: agents.entered, left: agents.left, tick }));
}
