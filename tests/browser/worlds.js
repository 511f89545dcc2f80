// Making, controlling and deleting worlds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDashboard, peacefulWorld } from "./page.js";
import { eventually } from "./server.js";

test("an empty server offers the examples, and one of them runs", async (context) => {
  const dashboard = await openDashboard(context);
  await dashboard.sees("No worlds yet");
  await dashboard.button("Create a world").click();
  await dashboard.page.getByRole("button", { name: /^siege/i }).click();
  await dashboard.button("Create").click();
  await dashboard.serverHolds("worlds/siege", ({ running, tick }) => assert.ok(running && tick > 0));
  await dashboard.page.getByRole("link", { name: /siege/ }).waitFor();
  await dashboard.button("Pause").waitFor();
});

test("an error in a scenario is shown at its field, and the text is kept", async (context) => {
  const dashboard = await openDashboard(context);
  const editor = dashboard.page.getByLabel("Scenario");
  const selected = () => editor.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
  dashboard.expectConsoleError(/status of 400/);
  await dashboard.button("New world").click();
  await editor.fill('{\n"Spawns": [{"count": 2},\n{"count": -5}]}');
  await dashboard.button("Create").click();
  await dashboard.sees("Line 3:");
  assert.match(await dashboard.page.getByRole("alert").textContent(), /spawns\[1\]\.count/);
  assert.equal(await selected(), '"count": -5');
  await editor.fill('{\n"seed": 1 ?}');
  await dashboard.button("Create").click();
  await dashboard.sees("Line 2:");
  assert.equal(await selected(), "?");
  assert.deepEqual((await dashboard.server.call("worlds")).worlds, []);
});

test("a dropped file is read as Windows saves it", async (context) => {
  const dashboard = await openDashboard(context);
  await dashboard.sees("No worlds yet");
  const text = JSON.stringify({ ...peacefulWorld, id: "dropped", description: "Übung" }, null, 2);
  const bytes = [...Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")];
  const dataTransfer = await dashboard.page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(content)], "battle.json"));
    return transfer;
  }, bytes);
  await dashboard.page.dispatchEvent("main", "drop", { dataTransfer });
  await dashboard.page.waitForFunction(() => document.querySelector("textarea")?.value);
  await dashboard.button("Create").click();
  await dashboard.drawsTick(0);
  await dashboard.draws("team1", [50, 20]);
  assert.equal((await dashboard.server.call("worlds/dropped")).description, "Übung");
});

test("a world is stepped, sped up, run, paused, reset and deleted", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const holds = (check) => dashboard.serverHolds("worlds/w", (world) => assert.ok(check(world)));
  await dashboard.button("Step").click();
  await dashboard.drawsTick(1);
  await holds(({ tick }) => tick === 1);
  await dashboard.page.getByLabel("Speed").selectOption("4");
  await holds(({ speed }) => speed === 4);
  await dashboard.button("Run").click();
  await holds(({ running, tick }) => running && tick > 10);
  await dashboard.button("Pause").click();
  await holds(({ running }) => !running);
  await dashboard.drawsTick((await dashboard.server.call("worlds/w")).tick);
  await dashboard.button("Reset").click();
  await dashboard.button("Reset to tick 0").click();
  await holds(({ epoch, tick }) => epoch === 2 && tick === 0);
  await dashboard.drawsTick(0);
  await dashboard.page.keyboard.press("Space");
  await holds(({ epoch, running }) => epoch === 2 && running);
  dashboard.expectConsoleError(/status of 404/);
  await dashboard.button("Delete world").click();
  await dashboard.button("Delete for good").click();
  await dashboard.sees("No worlds yet");
  assert.deepEqual((await dashboard.server.call("worlds")).worlds, []);
});

test("the dialog loses no text, takes a file twice, and keeps keys from the world", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const { page } = dashboard;
  const editor = page.getByLabel("Scenario");
  const holds = (text) => eventually(async () => assert.equal(await editor.inputValue(), text));
  await dashboard.button("New world").click();
  await editor.fill("{mine}");
  await page.keyboard.press("Escape");
  await dashboard.button("New world").click();
  await page.getByRole("dialog").getByRole("button", { name: /^demo/i }).click();
  await dashboard.button("Bring back my text").click();
  await holds("{mine}");
  await page.keyboard.press(".");
  for (let i = 0; i < 2; i++) {
    await editor.fill("");
    await page
      .getByLabel("Open a file")
      .setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from("{}") });
    await holds("{}");
  }
  await page.evaluate(
    () => void (Blob.prototype.arrayBuffer = () => Promise.reject(new DOMException("", "NotFoundError"))),
  );
  await page
    .getByLabel("Open a file")
    .setInputFiles({ name: "folder", mimeType: "text/plain", buffer: Buffer.from("") });
  await dashboard.sees("If it is a folder");
  await page.getByRole("dialog").getByRole("button", { name: /^demo/i }).click();
  await dashboard.button("Create").click();
  await dashboard.serverHolds("worlds/demo", ({ durable }) => assert.ok(durable));
  assert.equal(await page.locator(".notice").count(), 0);
  assert.equal((await dashboard.server.call("worlds/w")).tick, 0);
});
