// Watches a scenario in Chromium, and prints as JSON what that costs the page: dashboard.js SCENARIO SECONDS
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../browser/browser.js";
import { eventually, Server } from "../browser/server.js";

const [scenarioFile, seconds] = process.argv.slice(2);
const durationMs = Number(seconds) * 1000;
const longestProfileMs = 20_000;

/** Runs in the page. Each drawn frame clears the canvas once, and each frame that comes is parsed once. */
function installCounters() {
  const counts = (window.counts = { drawn: 0, received: 0, agents: 0 });
  const { clear } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.clear = function (mask) {
    counts.drawn++;
    clear.call(this, mask);
  };
  const { parse } = JSON;
  JSON.parse = (text) => {
    const value = parse(text);
    if (value?.type !== "frame") return value;
    counts.received++;
    counts.agents += value.agentCount;
    return value;
  };
}

/** Garbage collection and the time within WebGL's calls count as script. */
function scriptMs({ nodes, samples, timeDeltas }) {
  const others = nodes.filter(({ callFrame }) => ["(idle)", "(program)"].includes(callFrame.functionName));
  const otherIds = new Set(others.map(({ id }) => id));
  return samples.reduce((sum, id, i) => (otherIds.has(id) ? sum : sum + timeDeltas[i]), 0) / 1000;
}

async function measureCosts(page, devtools, forMs) {
  let bytes = 0;
  devtools.on("Network.dataReceived", ({ dataLength }) => (bytes += dataLength));
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.start");
  const [before, bytesBefore] = [await page.evaluate("counts"), bytes];
  await sleep(forMs);
  const [after, bytesAfter] = [await page.evaluate("counts"), bytes];
  const { profile } = await devtools.send("Profiler.stop");
  await devtools.send("Profiler.disable");
  const [drawn, received, agents] = ["drawn", "received", "agents"].map((key) => after[key] - before[key]);
  return {
    drawnPerSecond: (drawn / forMs) * 1000,
    receivedPerSecond: (received / forMs) * 1000,
    scriptMsPerDrawn: scriptMs(profile) / drawn,
    scriptMsPerReceived: scriptMs(profile) / received,
    bytesPerAgent: (bytesAfter - bytesBefore) / agents,
  };
}

/** Typed arrays included. The least of three leaves out a frame that happens to be on its way. */
async function heapMib(devtools) {
  const sizes = [];
  while (sizes.length < 3) {
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize = 0 } = await devtools.send("Runtime.getHeapUsage");
    sizes.push((usedSize + backingStorageSize) / 2 ** 20);
  }
  return Math.min(...sizes);
}

const endings = [];
const server = await Server.start({ after: (ending) => endings.push(ending) });
const browser = await launchChromium();
try {
  await server.call("worlds", { ...JSON.parse(await readFile(scenarioFile, "utf8")), running: true });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await page.addInitScript(installCounters);
  await page.goto(server.url);
  await eventually(async () => assert.ok((await page.evaluate("counts.received")) >= 20, "no frames come"));
  const heapMibAtStart = await heapMib(devtools);
  const costs = await measureCosts(page, devtools, Math.min(durationMs, longestProfileMs));
  await sleep(Math.max(0, durationMs - longestProfileMs));
  console.log(JSON.stringify({ ...costs, heapMibAtStart, heapMibAtEnd: await heapMib(devtools) }));
} finally {
  await browser.close();
  await endings[0]();
}
