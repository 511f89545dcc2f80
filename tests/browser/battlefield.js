// What the field draws, and what it asks the server for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { brightness, openDashboard, peacefulWorld } from "./page.js";
import { eventually } from "./server.js";

test("the field shows teams, facing, obstacles and pits", async (context) => {
  const terrain = { obstacles: [{ rect: [24, 26, 36, 32] }], pits: [{ circle: [30, 14, 4] }] };
  const dashboard = await openDashboard(context, { world: { ...peacefulWorld, ...terrain } });
  await dashboard.draws("team0", [10, 20]);
  await dashboard.draws("team1", [50, 20]);
  await dashboard.draws("stone", [30, 29]);
  await dashboard.draws("pit", [30, 14]);
  // Only the nose reaches beyond the radius.
  await dashboard.draws("team0", [12.3, 20]);
  await dashboard.draws("dark", [10, 22.3]);
  await dashboard.draws("team1", [50, 22.3]);
  await dashboard.draws("dark", [52.3, 20]);
});

test("the field shows a map with its first row on top, and its hills", async (context) => {
  const rows = ["..#...", "......", "......", "...o.."];
  const heights = rows.map(() => [0, 0, 0, 0, 3, 3]);
  const map = { cellSize: 10, rows, heights, legend: { o: { pit: true } } };
  const dashboard = await openDashboard(context, { world: { ...peacefulWorld, map } });
  await dashboard.draws("stone", [25, 35]);
  await dashboard.draws("dark", [25, 5]);
  await dashboard.draws("pit", [35, 5]);
  const [low, high] = [await dashboard.colourAt([5, 30]), await dashboard.colourAt([56, 30])];
  assert.ok(brightness(high) > brightness(low) + 60, `${high} should be paler than ${low}`);
});

test("the field shows edits of the terrain, now and as they were in the past", async (context) => {
  const map = { cellSize: 10, rows: ["..#...", "......", "......", "......"] };
  const dashboard = await openDashboard(context, { world: { ...peacefulWorld, map }, ticks: 20 });
  const cells = [{ column: 2, row: 0, rows: ["."] }];
  await dashboard.server.call("worlds/w/terrain:edit", { cells, add: { obstacles: [{ rect: [24, 4, 36, 10] }] } });
  await dashboard.draws("stone", [30, 7]);
  await dashboard.draws("dark", [25, 35]);
  await dashboard.server.call("worlds/w:step", { ticks: 200 });
  await dashboard.drawsTick(220);
  await dashboard.page.locator('[aria-label="Timeline"][max="220"]').fill("10");
  await dashboard.draws("stone", [25, 35]);
  await dashboard.draws("dark", [30, 7]);
  await dashboard.button("Watch from here").click();
  await dashboard.draws("stone", [30, 7]);
});

test("the field shows a projectile, and the health that it takes", async (context) => {
  const archer = {
    trace: { radius: 50 },
    attack: { mode: "PROJECTILE", range: 45, cooldown: 100 },
    damage: { amount: 70 },
    projectile: { motion: "STRAIGHT", speed: 20 },
  };
  const spawns = [{ archetype: "archer", positions: [[10, 20]] }, peacefulWorld.spawns[1]];
  const world = { ...peacefulWorld, archetypes: { ...peacefulWorld.archetypes, archer }, spawns };
  const dashboard = await openDashboard(context, { world, ticks: 30 });
  const [{ position }] = (await dashboard.server.call("worlds/w/projectiles")).projectiles;
  assert.ok(brightness(await dashboard.colourAt([position[0] - 0.2, position[1]])) > 400);
  await dashboard.draws("team1", [50, 21]);
  await dashboard.server.call("worlds/w:step", { ticks: 50 });
  await dashboard.drawsTick(80);
  assert.equal((await dashboard.server.call("worlds/w/agents/2")).health, 30);
  assert.ok(brightness(await dashboard.colourAt([50, 21])) < 200);
  await dashboard.draws("team1", [50, 19]);
});

test("an FX host is drawn from SPAWN to DESTROY, also for one who comes late", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const { server, page } = dashboard;
  const glows = () => eventually(async () => assert.ok(brightness(await dashboard.colourAt([30, 20])) > 300));
  const config = { subTypeIndex: 2, lifeSpan: 60, transform: { scale: [6, 6, 6] } };
  const { ids } = await server.call("worlds/w/fxHosts:spawn", { hosts: [{ config, position: [30, 20, 0] }] });
  await server.call("worlds/w:step", {});
  await glows();
  await page.reload();
  await dashboard.drawsTick(1);
  await glows();
  await server.call("worlds/w/fxHosts:despawn", { hosts: ids });
  await server.call("worlds/w:step", {});
  await dashboard.draws("dark", [30, 20]);
});

test("an agent glides from one frame to the next", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const setClock = (ms) => dashboard.page.evaluate((nowMs) => void (performance.now = () => nowMs), ms);
  await dashboard.server.call("worlds/w:step", { orders: [{ team: 0, type: "MOVE_TO", to: [40, 20] }], ticks: 20 });
  await dashboard.drawsTick(20);
  // The left edge of the agent's body, to a pixel.
  const backEdge = () =>
    dashboard.canvas.evaluate((canvas) => {
      const gl = canvas.getContext("webgl2");
      const row = new Uint8Array(canvas.width * 4);
      gl.readPixels(0, canvas.height / 2, canvas.width, 1, gl.RGBA, gl.UNSIGNED_BYTE, row);
      return row.findIndex((value, i) => i % 4 === 2 && value > 200);
    });
  const start = await backEdge();
  await setClock(1e6);
  await dashboard.server.call("worlds/w:step", {});
  await dashboard.drawsTick("");
  assert.equal(await backEdge(), start);
  await setClock(2e6);
  await dashboard.drawsTick(21);
  assert.ok((await backEdge()) > start);
});

test("far out a crowd comes as density, and zoomed in as the agents of that area", async (context) => {
  const spawns = [
    { team: 0, count: 70_000, area: [0, 0, 500, 1000] },
    { team: 1, count: 70_000, area: [500, 0, 1000, 1000] },
  ];
  const dashboard = await openDashboard(context, { world: { size: [1000, 1000], durable: false, spawns } });
  const { page, streams } = dashboard;
  await dashboard.sees("140,000 agents, shown by density");
  const [left, right] = [await dashboard.colourAt([250, 500]), await dashboard.colourAt([750, 500])];
  assert.ok(left[2] > left[0] + 30 && right[0] > right[2] + 30, `${left} should be blue and ${right} orange`);
  await page.mouse.move(...(await dashboard.pixelOf([250, 500])));
  await page.mouse.wheel(0, -2200);
  await page.getByText("shown by density").waitFor({ state: "hidden" });
  const { agents } = await dashboard.server.call("worlds/w/agents?area=246,496,254,504");
  await dashboard.draws("team0", agents[0].position);
  const [x0, , x1] = streams
    .findLast((query) => query.has("frames"))
    .get("area")
    .split(",")
    .map(Number);
  assert.ok(x0 < 250 && x1 > 250 && x1 - x0 < 100);
  assert.ok(streams.every((query) => query.has("area") || ["outcome", "terrain"].includes(query.get("types"))));

  const [before] = await dashboard.area();
  await dashboard.drag([250, 500], [245, 500]);
  await eventually(async () => assert.ok(Math.abs((await dashboard.area())[0] - before - 5) < 0.2));
});
