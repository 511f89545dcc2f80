// The TypeScript client. tests/checks/dashboard runs this outside the checkout, against the installed package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Muster, MusterError, readFrame } from "muster-client";
import { eventually, Server } from "./server.js";

const duel = { id: "duel", size: [20, 20], spawns: [{ positions: [[9, 10]] }, { team: 1, positions: [[11, 10]] }] };

async function collect(stream) {
  const messages = [];
  for await (const message of stream) if (message.type !== "hello") messages.push(message);
  return messages;
}

async function startDuel(context, options) {
  const server = await Server.start(context, "sesame");
  await server.call("worlds", duel);
  const muster = new Muster({ url: `${server.url}/`, token: "sesame", ...options });
  return { server, muster, world: muster.world("duel") };
}

test("an error carries the server's message and field", async (context) => {
  const { server, world } = await startDuel(context);
  await assert.rejects(world.spawn([{ cont: 5 }]), (error) => {
    assert.ok(error instanceof MusterError);
    assert.deepEqual([error.code, error.status], [400, "INVALID_ARGUMENT"]);
    assert.match(error.message, /count/);
    assert.match(error.details[0].field, /^spawns\[0\]/);
    return true;
  });
  await assert.rejects(collect(new Muster({ url: server.url }).world("duel").events()), { code: 401 });
  await server.stop();
  await assert.rejects(new Muster({ url: server.url, retries: 1 }).listWorlds(), { code: 0, status: "UNAVAILABLE" });
});

test("a world is copied by its scenario and changed with a mask, and matchups are listed", async (context) => {
  const { muster, world } = await startDuel(context);
  assert.equal((await muster.createWorld(await world.scenario(), { worldId: "copy" })).id, "copy");
  const changed = { ...(await world.get()), speed: 3, description: "new" };
  const { speed, description } = await world.update(changed, { updateMask: ["speed", "tick"] });
  assert.deepEqual([speed, description], [3, ""]);
  const { name } = await muster.createMatchup({ scenario: duel, runs: 1 });
  const names = (await muster.listMatchups()).map((matchup) => matchup.name);
  assert.deepEqual(names, [name]);
});

test("an env takes actions and gives arrays", async (context) => {
  const { muster } = await startDuel(context);
  const env = await muster.createEnv({ scenario: duel, battles: 2 });
  const { observationSize } = env.description;
  assert.deepEqual([...(await env.reset({ seed: 7 })).seeds], [7n, 8n]);
  const { observations } = await env.step(Int32Array.of(5, 1));
  assert.ok(observations[1] < observations[observationSize + 1], "the first battle's agent has walked west");
  await assert.rejects(env.step(Int32Array.of(1)), { code: 400 });
  await env.delete();
});

test("terrain is edited, and read at any tick", async (context) => {
  const { world } = await startDuel(context);
  const obstacles = [{ rect: [2, 2, 4, 4], name: "hut" }];
  await world.step({ ticks: 2 });
  assert.equal((await world.editTerrain({ add: { obstacles } })).revision, 1);
  assert.deepEqual((await world.terrain()).obstacles, obstacles);
  assert.deepEqual((await world.terrain({ tick: 1 })).obstacles, []);
});

test("effects land on whom a query picks", async (context) => {
  const { world } = await startDuel(context);
  const select = { circle: [11, 10, 1] };
  assert.deepEqual((await world.query({ select })).agents, [2]);
  assert.equal((await world.apply({ select, effects: [{ damage: { amount: 30 } }] })).applied, 1);
  await world.step({ ticks: 1 });
  assert.equal((await world.getAgent(2)).health, 70);
});

test("a power is paid for, and the report has what it did", async (context) => {
  const { muster } = await startDuel(context);
  const bolt = { cost: { gold: 3 }, select: { radius: 1 }, effects: [{ damage: { amount: 30 } }] };
  const { id } = await muster.createWorld({ ...duel, id: "game", counters: { gold: 5 }, powers: { bolt } });
  const world = muster.world(id);
  await world.step({ ticks: 1 });
  assert.equal((await world.usePower("bolt", { at: [11, 10] })).teams[0].counters.gold, 2);
  await assert.rejects(world.usePower("bolt", { at: [11, 10] }), MusterError);
  await world.step({ ticks: 1 });
  assert.equal((await world.report()).teams[1].damageTaken, 30);
  assert.equal((await world.report({ tick: 1 })).teams[1].damageTaken, 0);
  assert.match((await world.matchup({ runs: 1 })).name, /^matchups/);
  assert.equal((await world.declareOutcome({ winner: 1 })).outcome.reason, "DECLARED");
});

test("two seats step together, each with its own view", async (context) => {
  const { server, muster } = await startDuel(context);
  const seats = { red: { teams: [0] }, blue: { teams: [1] } };
  const spawns = [{ positions: [[9, 10]] }, { team: 1, positions: [[99, 10]] }];
  const world = muster.world((await muster.createWorld({ fog: true, seats, stepDeadline: 3600, spawns })).id);
  const tokens = [await world.createToken("red"), await world.createToken("blue")];
  const [red, blue] = tokens.map(({ token }) => new Muster({ url: server.url, token }).world(world.id));
  const replies = await Promise.all([red.step({ ticks: 2, observe: true }), blue.step({ ticks: 5, observe: true })]);
  for (const [index, reply] of replies.entries()) {
    assert.deepEqual([reply.world.tick, reply.observation.uniqueId, reply.lateSeats], [2, [index + 1], []]);
  }
  assert.equal((await world.putReceiver("eyes", { seat: "red" })).seat, "red");
  await world.deleteToken(tokens[0].id);
  await assert.rejects(red.get(), { code: 401 });
});

test("a call whose reply is lost is applied once", async (context) => {
  let sent = 0;
  async function loseEveryOther(url, request) {
    const response = await fetch(url, request);
    if (sent++ % 2 === 0) throw new TypeError("lost");
    return response;
  }
  const { server, world } = await startDuel(context, { fetch: loseEveryOther });
  assert.deepEqual((await world.spawn([{ count: 3 }])).groups, [{ firstId: 3, count: 3 }]);
  await world.step({ ticks: 4 });
  const { agentCount, tick } = await server.call("worlds/duel");
  assert.deepEqual([sent, agentCount, tick], [4, 5, 4]);
  await world.delete();
  assert.deepEqual((await server.call("worlds")).worlds, []);
});

test("a list has every page", async (context) => {
  const { world } = await startDuel(context);
  await world.spawn([{ count: 5 }]);
  assert.deepEqual(
    (await world.listAgents({ pageSize: 3 })).map(({ uniqueId }) => uniqueId),
    [1, 2, 3, 4, 5, 6, 7],
  );
});

test("a stream goes on across a restart, with no event lost or doubled", async (context) => {
  const { server, world } = await startDuel(context);
  const query = { fromTick: 0, toTick: 120 };
  const connections = [];
  const onConnection = (isConnected) => connections.push(isConnected);
  await world.step({ ticks: 60 });
  const live = collect(world.events(query, { onConnection }));
  await eventually(() => assert.ok(connections.includes(true)));
  await server.stop();
  await server.start();
  await world.step({ ticks: 60 });
  const messages = await live;
  assert.deepEqual(messages, await collect(world.events(query)));
  assert.ok(messages.length > 30 && connections.includes(false));
});

test("a stream that is cut within a message, or falls silent, resumes", async (context) => {
  let connections = 0;
  async function cutShort(url, request) {
    const start = new Uint8Array(await (await fetch(url, request)).arrayBuffer()).slice(0, 2500);
    const fallsSilent = connections++ === 0;
    function send(stream) {
      stream.enqueue(start);
      if (fallsSilent) request.signal.addEventListener("abort", () => stream.error(request.signal.reason));
      else stream.close();
    }
    return new Response(new ReadableStream({ start: send }));
  }
  const { server, world } = await startDuel(context);
  await world.step({ ticks: 30 });
  const query = { fromTick: 0, toTick: 30 };
  const troubled = new Muster({ url: server.url, token: "sesame", fetch: cutShort }).world("duel");
  assert.deepEqual(await collect(troubled.events(query, { silenceMs: 500 })), await collect(world.events(query)));
  assert.ok(connections > 2);
});

test("an abort ends a stream", async (context) => {
  const { world } = await startDuel(context);
  const stop = new AbortController();
  const events = world.events({}, { signal: stop.signal });
  assert.equal((await events.next()).value.type, "hello");
  const next = events.next();
  stop.abort();
  assert.equal((await next).done, true);
});

test("a frame holds what the other routes say", async (context) => {
  const { muster } = await startDuel(context);
  const archer = {
    trace: { radius: 60 },
    attack: { mode: "PROJECTILE", range: 50 },
    projectile: { motion: "BALLISTIC" },
  };
  const spawns = [
    { archetype: "archer", team: 9, count: 150, area: [10, 10, 40, 50] },
    { team: 2, count: 150, area: [45, 10, 70, 50] },
  ];
  const world = muster.world((await muster.createWorld({ size: [80, 60], archetypes: { archer }, spawns })).id);
  const { ids } = await world.spawnFxHosts([{ config: { attached: true, lifeSpan: -1 }, attachToId: 140 }]);
  await world.step({ ticks: 35 });
  const frameOf = async (query) => {
    const messages = await collect(world.events({ frames: 1, fromTick: 35, toTick: 35, types: ["outcome"], ...query }));
    return readFrame(messages.findLast(({ type }) => type === "frame"));
  };
  const assertSame = (bodies, i, position) =>
    assert.ok(Math.hypot(bodies.x[i] - position[0], bodies.y[i] - position[1], bodies.z[i] - position[2]) < 0.02);

  const { agents, projectiles, hosts } = await frameOf();
  const living = (await world.listAgents()).filter(({ alive }) => alive);
  assert.deepEqual(
    [...agents.id],
    living.map(({ uniqueId }) => uniqueId),
  );
  living.forEach(({ position, team, archetype, health, facing }, i) => {
    assertSame(agents, i, position);
    assert.deepEqual([agents.team[i], agents.archetype[i]], [team, archetype === "archer" ? 1 : 0]);
    assert.ok(Math.abs(agents.health[i] - health / 100) < 0.005);
    assert.ok(Math.cos(agents.facing[i] - (facing * Math.PI) / 180) > 0.999);
  });
  const flying = (await muster.request("GET", `/v1/worlds/${world.id}/projectiles`)).projectiles;
  assert.ok(flying.length > 0 && projectiles.count === flying.length);
  for (const [i, { position }] of flying.entries()) assertSame(projectiles, i, position);
  assert.deepEqual([[...hosts.id], [...hosts.attachToId]], [ids, [140]]);

  const { density } = await frameOf({ maxFrameAgents: 10 });
  const totals = density.teams.map(({ team, counts }) => [team, counts.reduce((sum, count) => sum + count)]);
  assert.deepEqual(
    totals,
    (await world.get()).teams.map(({ team, alive }) => [team, alive]),
  );
});

test("a frame's long ids and kinds are read, and one that is cut short is refused", () => {
  const plain = [0x05, 0x03, 0, 0, 0xff, 0xff, 64, 255]; // Id 1, team 3.
  // 2^31 ids on, with a height; archetype 1,025 of team 2.
  const long = [0x83, 0x80, 0x80, 0x80, 0x20, 0x92, 0x80, 0x01, 0xff, 0xff, 0, 0, 0, 51, 0xc0, 0xff];
  const bytes = Buffer.from([...plain, ...long]);
  const read = (length) =>
    readFrame({ version: 1, area: [10, 20, 30, 40], agentCount: 2, agents: bytes.toString("base64", 0, length) });
  const { id, team, archetype, x, y, z, facing, health } = read(bytes.length).agents;
  const record = (i) => [id, team, archetype, x, y, z, facing, health].map((column) => column[i]);
  assert.deepEqual(record(0), [1, 3, 0, 10, 40, 0, Math.fround(Math.PI / 2), 1]);
  assert.deepEqual(record(1), [2 ** 31 + 1, 2, 1025, 30, 20, -1, 0, Math.fround(0.2)]);
  for (let length = 0; length < bytes.length; length++) assert.throws(() => read(length), RangeError);
});
