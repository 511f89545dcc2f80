// The example webhook bot, against a real server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { startMuster, until } from "./servers.mjs";

const FOLDER = new URL("../../examples/bots/webhook/", import.meta.url);
const SECRET = `whsec_${Buffer.from("a key of thirty-two bytes, this.").toString("base64")}`;

async function startBot(context) {
  const env = { PORT: "0", WEBHOOK_SECRET: SECRET };
  const child = spawn(process.execPath, ["dist/bot.js"], { cwd: FOLDER, env, stdio: ["ignore", "pipe", "inherit"] });
  context.after(async () => child.kill() && (await once(child, "exit")));
  for await (const line of createInterface(child.stdout)) return line.replace("listening on ", "");
  assert.fail("the bot did not start");
}

test("the webhook bot wins a battle that is a draw without it", { timeout: 120_000 }, async (context) => {
  const [muster, url] = [await startMuster(context), await startBot(context)];
  assert.equal((await fetch(url, { method: "POST", body: '{"events": []}' })).status, 401);
  await muster.call("POST", "", JSON.parse(readFileSync(new URL("ambush.json", FOLDER))));
  assert.equal((await muster.call("POST", "/ambush:step", { untilOutcome: true })).world.outcome.winner, null);

  let world = await muster.call("POST", "/ambush:reset");
  await muster.call("PUT", "/ambush/receivers/bot", { seat: "red", webhook: { url, secret: SECRET } });
  const delivery = async () => (await muster.call("GET", "/ambush/receivers/bot")).delivery;
  while (!world.outcome) {
    ({ world } = await muster.call("POST", "/ambush:step", { ticks: 20 }));
    await until(async () => (await delivery()).deliveredTick === world.tick);
  }
  assert.equal(world.outcome.winner, 0);
  assert.equal((await delivery()).lastError, null);
});
