// The example games, each won through the page. The server's token runs the ticks between moves, so that no result hangs
// on how fast this machine is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDashboard } from "./page.js";

async function startGame(context, title, seat) {
  const dashboard = await openDashboard(context, { viewport: { width: 1000, height: 720 } });
  const { page, server } = dashboard;
  const path = `worlds/${title.replaceAll(" ", "-")}`;
  dashboard.expectConsoleError(/status of 404/);
  await page.getByRole("button", { name: new RegExp(`^${title}`, "i") }).click();
  if (seat) await page.getByRole("listitem", { name: seat }).getByRole("button", { name: "Play" }).click();
  await dashboard.sees("Objective");
  await dashboard.drawsTick(0);
  const answered = (verb, action) =>
    Promise.all([page.waitForResponse(new RegExp(verb)), action()]).then(([reply]) => reply.json());
  return {
    dashboard,
    page,
    read: (suffix = "") => server.call(path + suffix),
    wait: async (ticks) => (await server.call(`${path}:step`, { ticks, untilOutcome: true })).world,
    /** Sends the orders that have been given. */
    takeTurn: () => answered(":step", () => page.keyboard.press(".")),
    async use(name, point) {
      const button = dashboard.button(`${name} power`);
      if (!point) return answered(":use", () => button.click());
      if ((await button.getAttribute("aria-pressed")) !== "true") await button.click();
      return answered(":use", () => dashboard.clickAt(point));
    },
  };
}

test("tower defence is won", async (context) => {
  const { dashboard, wait, use, read } = await startGame(context, "tower defence");
  const plan = Array.from({ length: 46 }, (_, i) => [
    i % 3 === 2 ? "cannon" : "arrow",
    [15 + i - (i % 2), i % 2 ? 19 : 15],
  ]);
  const { powers } = await read("/scenario");
  for (let world = await read(); !world.outcome; world = await wait(250)) {
    while (plan.length > 0 && world.teams[0].counters.gold >= powers[plan[0][0]].cost.gold)
      world = await use(...plan.shift());
  }
  await dashboard.sees("You win");
  await dashboard.sees(/wave\s*10/);
});

test("king of the hill is won, with the hero steered by keys", async (context) => {
  const { dashboard, page, wait, use, read, takeTurn } = await startGame(context, "king of the hill");
  await dashboard.sees("1 selected");
  await page.keyboard.down("d");
  await takeTurn();
  await wait(60);
  await page.keyboard.up("d");
  await dashboard.button("quake ability").click();
  await takeTurn();
  await wait(10);
  const hero = await read("/agents/1");
  assert.ok(hero.position[0] > 28 && hero.energy < 70);
  const { powers } = await read("/scenario");
  for (let world = await read(), bought = 0; !world.outcome; world = await wait(78)) {
    const name = bought % 3 === 0 ? "footmen" : "archers";
    if (world.teams[0].counters.gold >= powers[name].cost.gold && (await use(name))) bought++;
    const living = (await read("/agents")).agents.filter(({ alive }) => alive);
    const hero = living.find(({ archetype }) => archetype === "hero");
    if (!hero) continue;
    const isNear = ({ position: [x, y] }) => Math.hypot(x - hero.position[0], y - hero.position[1]) < 5;
    const isReady = hero.energy >= 40 && !hero.cooldowns?.some((cooldown) => cooldown.name === "quake");
    await dashboard.drawsTick(world.tick);
    if (isReady && living.filter((agent) => agent.team === 1 && isNear(agent)).length >= 2)
      await page.keyboard.press("e");
    else await dashboard.clickAt([50, 30], { button: "right" });
    await takeTurn();
  }
  await dashboard.sees("You win");
});

test("the field battle is won from the seat of the horse", async (context) => {
  const { dashboard, page, wait, use, read, takeTurn } = await startGame(context, "field battle", "horse");
  await dashboard.drag([10, 34], [34, 12]);
  await dashboard.sees("32 selected");
  await page.getByLabel("Order on right-click").selectOption("Move");
  await page.getByLabel("Formation").selectOption("Wedge");
  await dashboard.drag([105, 6], [105, 20], { button: "right" });
  await takeTurn();
  await dashboard.sees(/missed 1 turn/);
  await wait(500);
  await page.getByLabel("Order on right-click").selectOption("Attack-move");
  await page.getByLabel("Order on right-click").blur();
  for (let world = await read(), turn = 0; !world.outcome; world = await wait(200), turn++) {
    const { agents } = await read("/agents?team=2");
    const archers = agents.filter(({ alive, archetype }) => alive && archetype === "archer");
    const prey = (archers.length > 8 ? archers : agents.filter(({ alive }) => alive)).map(({ position }) => position);
    const middle = [0, 1].map((axis) => prey.map((place) => place[axis]).sort((a, b) => a - b)[prey.length >> 1]);
    await dashboard.drawsTick(world.tick);
    await dashboard.drag([middle[0], middle[1] - 4], [middle[0], middle[1] + 4], { button: "right" });
    if (turn === 5) await use("rally", [62, 58]);
    await takeTurn();
  }
  await dashboard.sees("You win");
});

test("a dash towards a far point goes as far as it can, at once", async (context) => {
  const { dashboard, page, read, takeTurn } = await startGame(context, "king of the hill");
  await dashboard.sees("1 selected");
  await page.mouse.move(...(await dashboard.pixelOf([50, 30])));
  await page.keyboard.press("q");
  await takeTurn();
  const { position } = await read("/agents/1");
  assert.ok(position[0] > 20 && position[0] <= 22, `the hero is at ${position}`);
});
