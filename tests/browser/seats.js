// Playing a seat: against a bot that steps, and against another person.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { openDashboard, openTab } from "./page.js";
import { eventually } from "./server.js";

const fog = JSON.parse(await readFile("examples/bots/fog.json", "utf8"));

const fogAt = async (dashboard, point) => {
  const [[x, y], box] = [await dashboard.pixelOf(point), await dashboard.canvas.boundingBox()];
  const alphaAt = (canvas, pixel) => canvas.getContext("2d").getImageData(...pixel, 1, 1).data[3];
  return dashboard.page.locator(".overlay canvas").evaluate(alphaAt, [x - box.x, y - box.y]);
};

test("a seat plays seat.py to the end", async (context) => {
  const dashboard = await openDashboard(context, { world: { ...fog, stepDeadline: 60 }, token: "sesame" });
  const { page, server } = dashboard;
  const [red, blue] = await Promise.all(
    ["red", "blue"].map((seat) => server.call("worlds/w/tokens", { role: "SEAT", seat })),
  );
  await page.getByPlaceholder("Token").fill(red.token);
  await dashboard.button("Connect").click();
  await dashboard.sees("You are red");
  await dashboard.drawsTick(0);
  await eventually(async () =>
    assert.deepEqual([await fogAt(dashboard, [12, 32]), (await fogAt(dashboard, [40, 32])) > 100], [0, true]),
  );
  await page.getByLabel("Speed").selectOption("8");
  await page.keyboard.press("a");
  await dashboard.drag([32, 36], [32, 28], { button: "right" });
  await dashboard.button("Play").click();
  await dashboard.sees("Waiting for blue");
  const env = { ...process.env, SEAT_TOKEN: blue.token, PYTHONPATH: "api/clients/python/src" };
  const bot = spawn("/usr/bin/python3", ["-B", "examples/bots/seat.py", server.url, "w"], { env, stdio: "ignore" });
  context.after(() => bot.kill());
  assert.deepEqual(await once(bot, "exit"), [0, null]);
  await dashboard.sees(/You (win|lose)/);
  const { outcome, match, teams } = await server.call("worlds/w");
  assert.deepEqual([outcome.reason, ...match.seats.map(({ lateTurns }) => lateTurns)], ["LAST_TEAM_STANDING", 0, 0]);
  assert.ok(teams[0].kills > 0);
});

test("an invited person takes turns with the owner, and loses sight of an enemy", async (context) => {
  const spawns = [
    { archetype: "scout", at: [24, 32] },
    { archetype: "scout", team: 1, at: [31, 32] },
  ];
  const archetypes = {
    scout: { collider: { radius: 1.5 }, trace: { radius: 9 }, chase: { enable: false }, attack: { enable: false } },
  };
  const host = await openDashboard(context, {
    world: { ...fog, stepDeadline: 60, archetypes, spawns },
    token: "sesame",
    path: "/#token=sesame",
  });
  await host.button("Seats").click();
  await host.page.getByRole("listitem", { name: "blue" }).getByText("Copy invitation").click();
  const link = await host.page.getByLabel("Invitation", { exact: true }).inputValue();
  await host.page.getByRole("listitem", { name: "red" }).getByRole("button", { name: "Play" }).click();
  await host.sees("You are red");
  const guest = await openTab(context, host.server, link);
  await guest.sees("You are blue");
  const seated = host.page.url();
  await host.page.goto(link);
  await host.sees("This tab has the owner's token");
  await host.page.goto(seated);
  assert.doesNotMatch(guest.page.url(), /token/);
  await Promise.all([guest.drawsTick(0), host.drawsTick(0)]);
  await guest.drag([20, 40], [36, 26]);
  await guest.sees("1 selected");
  await guest.page.getByLabel("Order on right-click").selectOption("Move");
  await guest.clickAt([60, 32], { button: "right" });
  host.expectConsoleError(/status of 404/);
  await host.clickAt([31, 32]);
  await host.sees("scout #2");
  await host.button("Play").click();
  await host.sees("is out of sight");
  await guest.button("Pause").click();
  await guest.sees("Waiting for you");
});

test("a power that teleports asks for a point", async (context) => {
  const powers = { recall: { select: { teams: [0] }, effects: [{ teleport: {} }] } };
  const world = { ...fog, spawns: [{ at: [12, 32] }], archetypes: {}, seats: { red: { teams: [0] } }, powers };
  const dashboard = await openDashboard(context, { world, token: "sesame" });
  const { page, server } = dashboard;
  await page
    .getByPlaceholder("Token")
    .fill((await server.call("worlds/w/tokens", { role: "SEAT", seat: "red" })).token);
  await dashboard.button("Connect").click();
  await dashboard.drawsTick(0);
  await dashboard.button("recall power").click();
  const [reply] = await Promise.all([page.waitForResponse(/:use/), dashboard.clickAt([30, 30])]);
  assert.equal(reply.status(), 200);
  assert.deepEqual(reply.request().postDataJSON().at.map(Math.round), [30, 30]);
});
