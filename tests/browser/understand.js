// Plots, the event log and the outcome.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDashboard } from "./page.js";
import { eventually, scenario } from "./server.js";

function countTeam1Pixels(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 === 0 && red > 240 && data[i + 2] < 60 && data[i + 3] > 100).length;
}

test("plots and the outcome follow the battle", async (context) => {
  const dashboard = await openDashboard(context, { world: await scenario("duel") });
  const { page, server } = dashboard;
  const plot = (name) => page.getByRole("figure", { name });
  await plot("Alive").getByText("Team 1 1").waitFor();
  await server.call("worlds/w:step", { ticks: 200 });
  await dashboard.sees("A draw");
  await dashboard.sees("last team standing, at tick 188");
  await plot("Alive").getByText("Team 1 0").waitFor();
  await plot("Damage dealt").getByText("Team 1 100").waitFor();
  await plot("Events a second").getByText("death 2").waitFor();
  for (const name of ["Alive", "Damage dealt"]) {
    await eventually(async () => assert.ok((await plot(name).locator("canvas").evaluate(countTeam1Pixels)) > 100));
  }
});

test("the log's filters combine", async (context) => {
  const dashboard = await openDashboard(context, { world: await scenario("duel"), ticks: 188 });
  const rows = dashboard.page.locator(".log li");
  const hasRows = (count) => eventually(async () => assert.equal(await rows.count(), count));
  await dashboard.showTab("Events");
  // Twenty hits, two deaths and the outcome, which passes every filter.
  await hasRows(23);
  await dashboard.button("hit").click();
  await hasRows(3);
  await dashboard.page.getByLabel("Team filter").selectOption("Team 1");
  await hasRows(2);
  assert.match(await rows.last().textContent(), /death.*#2.*killed by #1/);
});

test("under a flood the log stays short, and reaches the present", async (context) => {
  const brawl = await scenario("brawl-10k");
  const spawns = brawl.spawns.map((spawn) => ({ ...spawn, count: 1000, area: [0, 0, 80, 80] }));
  const dashboard = await openDashboard(context, { world: { ...brawl, spawns } });
  const rows = dashboard.page.locator(".log li");
  await dashboard.showTab("Events");
  await dashboard.button("attack").click();
  await dashboard.server.call("worlds/w:step", { ticks: 100 });
  await rows.first().locator("small", { hasText: "100" }).waitFor();
  assert.equal(await rows.count(), 80);
});

test("the inspector shows a shield, energy, statuses and cooldowns", async (context) => {
  const mage = { shield: { max: 30 }, energy: { max: 50 }, abilities: { zap: { cooldown: 9, energy: 20 } } };
  const spawns = [{ archetype: "mage", at: [10, 10], order: { type: "CAST", ability: "zap" } }];
  const world = { size: [20, 20], statuses: { awed: {} }, archetypes: { mage }, spawns };
  const dashboard = await openDashboard(context, { world, ticks: 1 });
  await dashboard.server.call("worlds/w/agents:apply", { select: {}, effects: [{ damage: {} }, { status: "awed" }] });
  await dashboard.server.call("worlds/w:step", {});
  await dashboard.clickAt([10, 10]);
  for (const text of [/Shield\s*20/, /Energy\s*30/, "awed", "zap at tick 181"]) await dashboard.sees(text);
});

test("a battle that ended long ago has its plots, losses, log and dead agents", async (context) => {
  const dashboard = await openDashboard(context, { world: await scenario("duel"), ticks: 3000 });
  const { page } = dashboard;
  dashboard.expectConsoleError(/status of 404/);
  await page.getByRole("figure", { name: "Events a second" }).getByText("death 0").waitFor();
  await dashboard.showTab("Losses");
  await page
    .getByRole("table", { name: "By archetype" })
    .getByRole("row", { name: /default 0 1 1 100/ })
    .first()
    .waitFor();
  await eventually(async () => assert.ok((await page.locator(".deaths canvas").evaluate(countTeam1Pixels)) > 20));
  await dashboard.showTab("Events");
  await dashboard.button("hit").click();
  await dashboard.showTab("Plots");
  await dashboard.showTab("Events");
  await eventually(async () => assert.equal(await page.locator(".log li").count(), 3));
  await page.locator(".log").getByRole("button", { name: /#2/ }).click();
  for (const text of ["has left the field", /Damage dealt\s*100/, "killed by #1"]) await dashboard.sees(text);
  await page.getByLabel("Timeline").fill("20");
  await dashboard.sees("90 of 100 health");
  await dashboard.page.keyboard.press("+");
  await page
    .getByRole("list", { name: "Alive" })
    .getByText(/Team 1\s*1/)
    .waitFor();
});
