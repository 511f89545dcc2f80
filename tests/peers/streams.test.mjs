// Real clients read the stream as it comes, directly, through nginx and through the gateway, and resume across a restart.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { EventSource } from "eventsource";
import { chromium } from "playwright-core";
import { DUEL, startGateway, startMuster, startNginx, startWebServer, until } from "./servers.mjs";

// Each client starts to read, and returns a function that tells the `hit` events that it has had.

function readWithNpm(context, url) {
  const hits = [];
  const source = new EventSource(url);
  source.addEventListener("hit", (message) => hits.push(JSON.parse(message.data)));
  context.after(() => source.close());
  return () => hits;
}

// curl does not reconnect, so this does what a script would.
function readWithCurl(context, url) {
  const hits = [];
  let lastId = "";
  let child;
  let isOver = false;
  async function follow() {
    while (!isOver) {
      child = spawn("curl", ["-sN", "--noproxy", "*", "-H", `Last-Event-ID: ${lastId}`, url]);
      const message = {};
      for await (const line of createInterface(child.stdout)) {
        const [, field, value] = line.match(/^(\w+): (.*)/) ?? [];
        message[field] = value;
        if (field !== "data") continue;
        lastId = message.id;
        if (message.event === "hit") hits.push(JSON.parse(value));
      }
    }
  }
  follow();
  context.after(() => {
    isOver = true;
    child.kill();
  });
  return () => hits;
}

// The page is of another origin, so this needs CORS too.
async function readWithChromium(browser, site, url) {
  const page = await browser.newPage();
  await page.goto(site);
  await page.evaluate((address) => {
    window.hits = [];
    new EventSource(address).addEventListener("hit", (message) => window.hits.push(JSON.parse(message.data)));
  }, url);
  return () => page.evaluate(() => window.hits);
}

test("every client gets each event once", { timeout: 120_000 }, async (context) => {
  const site = await startWebServer(context, (_, response) => response.setHeader("content-type", "text/html").end());
  const muster = await startMuster(context, "--allow-origin", site);
  const nginx = await startNginx(context, muster.url);
  const gateways = [await startGateway(context, muster.url), await startGateway(context, muster.url)];
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--no-proxy-server"] });
  context.after(() => browser.close());
  await muster.call("POST", "", { id: "duel", ...DUEL });
  const { token } = await muster.call("POST", "/duel/tokens", { role: "VIEWER" });

  const path = `/v1/worlds/duel/events?types=hit&fromTick=0&access_token=${token}`;
  const clients = [
    readWithNpm(context, gateways[0].url + path),
    await readWithChromium(browser, site, gateways[1].url + path),
  ];
  for (const base of [muster.url, nginx.url]) {
    const url = base + path;
    clients.push(readWithNpm(context, url), readWithCurl(context, url), await readWithChromium(browser, site, url));
  }

  // These are far too few bytes to fill a buffer, so a proxy that held them back would never let go.
  const expected = [];
  async function stepAndCompare() {
    const { events } = await muster.call("POST", "/duel:step", { ticks: 20, events: { types: ["hit"] } });
    assert.equal(events.length, 2);
    expected.push(...events);
    for (const hitsOf of clients) {
      await until(async () => (await hitsOf()).length >= expected.length);
      assert.deepEqual(await hitsOf(), expected);
    }
  }
  await stepAndCompare();
  await stepAndCompare();

  // An EventSource gives up at a bare nginx's 502, so that one sleeps through the restart. The gateways do not, and
  // the server stays away until each has told its one client to come back.
  nginx.child.kill("SIGSTOP");
  await muster.restart(() => until(() => gateways.every(({ log }) => log().includes('"answers":"502"'))));
  nginx.child.kill("SIGCONT");
  await stepAndCompare();
  await stepAndCompare();
});
