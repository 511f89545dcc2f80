// The timeline, forks, replays and matchups.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDashboard, peacefulWorld } from "./page.js";
import { scenario } from "./server.js";

const [walker, bystander] = peacefulWorld.spawns;
const march = { ...peacefulWorld, spawns: [{ ...walker, order: { type: "MOVE_TO", to: [40, 20] } }, bystander] };

test("the timeline shows a past tick, and forks there", async (context) => {
  const dashboard = await openDashboard(context, { world: march, ticks: 41 });
  const { page, server } = dashboard;
  const { hash } = await server.call("worlds/w/hash");
  const { position } = await server.call("worlds/w/agents/1");
  await server.call("worlds/w:step", { ticks: 259 });
  await dashboard.drawsTick(300);
  await dashboard.draws("dark", position);
  await page.getByLabel("Timeline").fill("0");
  await dashboard.drawsTick(0);
  await dashboard.draws("team0", [10, 20]);
  await page.getByLabel("Timeline").fill("41");
  await dashboard.drawsTick(41);
  await dashboard.draws("team0", position);
  await page.waitForURL(/#world=w&epoch=1&tick=41$/);
  await dashboard.button("Fork here").dblclick();
  await dashboard.sees("Forked w at tick 41");
  const forkId = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("world");
  assert.deepEqual(await server.call(`worlds/${forkId}/hash`), { tick: 41, hash });
  assert.deepEqual(
    (await server.call("worlds")).worlds.map(({ id, tick }) => [id, tick]),
    [
      ["w", 300],
      ["w-fork", 41],
    ],
  );
  await page.getByRole("link", { name: "Fork of w at tick 41" }).click();
  await dashboard.button("Back to now").waitFor();
});

test("a link opens the past, which plays on until it meets the present", async (context) => {
  const dashboard = await openDashboard(context, { world: march, ticks: 60, path: "/#world=w&tick=40" });
  await dashboard.drawsTick(40);
  await dashboard.button("Watch from here").click();
  await dashboard.drawsTick(60);
  await dashboard.button("Run").waitFor();
  const { tick, running } = await dashboard.server.call("worlds/w");
  assert.deepEqual([tick, running], [60, false]);
});

test("a replay is downloaded, and opens as the same world", async (context) => {
  const dashboard = await openDashboard(context, { world: march, ticks: 50 });
  const { page, server } = dashboard;
  const [download] = await Promise.all([page.waitForEvent("download"), dashboard.button("Download replay").click()]);
  assert.equal(download.suggestedFilename(), "w.replay.json");
  await dashboard.button("New world").click();
  await page.getByLabel("Open a file").setInputFiles(await download.path());
  await page.waitForURL((url) => url.hash !== "#world=w");
  await dashboard.drawsTick(50);
  const copy = (await server.call("worlds")).worlds.find(({ id }) => id !== "w");
  assert.deepEqual(await server.call(`worlds/${copy.id}/hash`), await server.call("worlds/w/hash"));
});

test("a matchup shows win rates with their intervals", async (context) => {
  const duel = await scenario("duel");
  const spawns = [{ ...duel.spawns[0], archetype: "champion" }, duel.spawns[1]];
  const world = { ...duel, spawns, archetypes: { champion: { damage: { amount: 50, critProbability: 0.5 } } } };
  const dashboard = await openDashboard(context, { world });
  await dashboard.showTab("Matchup");
  await dashboard.page.getByLabel("Runs").fill("10");
  await dashboard.button("Run matchup").click();
  // Wilson's interval for ten of ten begins at 10 / (10 + 1.96²).
  await dashboard.sees(/Team 0 wins 100%\s*72% to 100%/);
  await dashboard.sees(/Team 1 wins 0%\s*0% to 28%/);
});

test("a matchup says when the seed changes nothing", async (context) => {
  const dashboard = await openDashboard(context, { world: await scenario("duel") });
  await dashboard.showTab("Matchup");
  await dashboard.button("Run matchup").click();
  await dashboard.sees(/The seed changes nothing/);
});

test("speed and step in the past leave the world alone, and a link outlasts a reset", async (context) => {
  const dashboard = await openDashboard(context, { world: march, ticks: 60, path: "/#world=w&tick=58" });
  const { page, server } = dashboard;
  await dashboard.drawsTick(58);
  const link = page.url();
  const { position } = await server.call("worlds/w/agents/1");
  await page.getByLabel("Speed").selectOption("4");
  for (let i = 0; i < 4; i++) await dashboard.button("Step").click();
  await dashboard.drawsTick(60);
  const { tick, speed } = await server.call("worlds/w:reset", {});
  assert.deepEqual([tick, speed, (await server.call("worlds/w/report?epoch=1")).tick], [0, 1, 60]);
  await dashboard.button("Back to now").click();
  await dashboard.drawsTick(0);
  await page.goto(link);
  await dashboard.drawsTick(58);
  await dashboard.draws("team0", position);
  await page.getByLabel("Battle", { exact: true }).selectOption("2");
  await dashboard.draws("team0", [10, 20]);
});

test("a moment before the history says so", async (context) => {
  const dashboard = await openDashboard(context, { world: march, ticks: 50 });
  const { page, server } = dashboard;
  dashboard.expectConsoleError(/status of 400/);
  const body = await (await fetch(`${server.url}/v1/worlds/w/snapshot`)).blob();
  await fetch(`${server.url}/v1/worlds:import?id=copy`, { method: "POST", body });
  await server.call("worlds/copy:step", { ticks: 9 });
  await page.goto(`${server.url}/#world=copy&tick=3`);
  await page.waitForURL(/tick=50$/);
  for (let i = 0; i < 20; i++) await server.call("worlds/w:reset", {});
  await page.goto(`${server.url}/#world=w&epoch=1&tick=3`);
  await dashboard.sees("no longer keeps this moment");
});

test("a matchup outlasts a reload and can be cancelled, and a changed fork makes a difference", async (context) => {
  const dashboard = await openDashboard(context, { world: await scenario("duel") });
  const { page, server } = dashboard;
  await server.call("worlds/w:fork", { id: "x" });
  await server.call("worlds/x/agents:spawn", { spawns: [{ team: 1, count: 2, at: [11, 12] }] });
  await dashboard.showTab("Matchup");
  await page.getByLabel("Runs").fill("100000");
  await dashboard.button("Run matchup").dblclick();
  await page.getByLabel("Progress").waitFor();
  assert.equal((await server.call("matchups")).matchups.length, 1);
  await page.reload();
  await dashboard.showTab("Matchup");
  await page.getByLabel("Runs").fill("10");
  await page.getByLabel("Compare with").selectOption("x");
  await dashboard.button("Cancel").click();
  await dashboard.button("Run matchup").click();
  await dashboard.sees(/Team 1: -100 points here/);
  await server.call("worlds/w:step", { untilOutcome: true });
  await page.getByLabel("Runs").fill("12");
  await dashboard.button("Run matchup").click();
  await dashboard.sees("12 runs");
  await dashboard.sees(/Team 1: -100 points here/);
});
