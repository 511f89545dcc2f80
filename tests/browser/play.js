// Selecting, ordering, spawning and inspecting.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDashboard, peacefulWorld } from "./page.js";

function assertNear(position, [x, y]) {
  assert.ok(Math.hypot(position[0] - x, position[1] - y) < 0.3, `${position} should be near ${[x, y]}`);
}

test("the agents in a box are ordered, and no others", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  await dashboard.button("Select").click();
  await dashboard.drag([5, 25], [20, 15]);
  await dashboard.sees("1 selected");
  await dashboard.clickAt([25, 28], { button: "right" });
  await dashboard.sees("Ordered 1");
  const [ordered, other] = (await dashboard.server.call("worlds/w/agents")).agents;
  assert.equal(ordered.order.type, "ATTACK_MOVE");
  assertNear(ordered.order.to, [25, 28]);
  assert.equal(other.order, null);
  await dashboard.server.call("worlds/w:step", { ticks: 150 });
  await dashboard.draws("team0", [25, 28]);
});

test("clicks spawn agents and FX hosts, also while the world is paused", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const { page } = dashboard;
  await dashboard.button("Spawn").click();
  await page.getByLabel("Archetype").selectOption("giant");
  await page.getByLabel("Team", { exact: true }).selectOption("Team 1");
  await page.getByLabel("Count").selectOption("× 1");
  await dashboard.clickAt([30, 28]);
  const agent = await dashboard.serverHolds("worlds/w/agents/3", (reply) => reply);
  assert.deepEqual([agent.team, agent.archetype], [1, "giant"]);
  await dashboard.draws("team1", [30, 28]);

  await dashboard.button("Effect").click();
  await dashboard.clickAt([30, 16]);
  await dashboard.serverHolds("worlds/w/fxHosts", ({ fxHosts }) => assert.equal(fxHosts.length, 1));
  await dashboard.clickAt([10, 20]);
  await dashboard.serverHolds("worlds/w/fxHosts", ({ fxHosts: [free, attached] }) => {
    assertNear(free.spawnTransform.translation, [30, 16]);
    assert.equal(attached.attachToId, 1);
  });
});

test("an agent that is clicked shows its state and its own events", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const rows = dashboard.page.locator(".log li");
  await dashboard.clickAt([50, 20]);
  await dashboard.sees("Team 1 · 100 of 100 health");
  const orders = [0, 1].map((team) => ({ team, type: "MOVE_TO", to: [10 + 40 * team, 25] }));
  await dashboard.server.call("worlds/w:step", { orders, ticks: 100 });
  await rows.filter({ hasText: "arrived" }).waitFor();
  for (const row of await rows.allTextContents()) assert.match(row, /giant #2/);
});

test("a click on an enemy attacks it, a drag forms a line, and Shift queues waypoints", async (context) => {
  const spawns = [
    { archetype: "giant", count: 4, at: [12, 20], spacing: 5 },
    { archetype: "giant", team: 1, at: [22, 20] },
  ];
  const dashboard = await openDashboard(context, { world: { ...peacefulWorld, spawns } });
  const first = (check) => dashboard.serverHolds("worlds/w/agents/1", check);
  await dashboard.page.keyboard.press("a");
  await dashboard.sees("4 selected");
  await dashboard.clickAt([22, 20], { button: "right" });
  await first(({ order }) => assert.deepEqual([order.type, order.targetId], ["ATTACK", 5]));
  await dashboard.drag([40, 14], [40, 32], { button: "right" });
  await first(({ order }) => assert.equal(Math.round(order.facing) % 360, 0));
  await dashboard.server.call("worlds/w:step", { ticks: 400 });
  const { agents } = await dashboard.server.call("worlds/w/agents?team=0");
  assert.deepEqual(
    agents.map(({ position }) => Math.round(position[0] / 2) * 2),
    [40, 40, 40, 40],
  );
  await dashboard.clickAt([50, 30], { button: "right" });
  await dashboard.page.keyboard.down("Shift");
  await dashboard.clickAt([30, 30], { button: "right" });
  await first(({ queuedOrders }) => assert.equal(queuedOrders, 1));
});
