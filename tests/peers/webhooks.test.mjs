// The reference library of Standard Webhooks verifies every try, at an endpoint that fails in each way.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { DUEL, startMuster, startWebServer, until } from "./servers.mjs";

const KEY = Buffer.from("a key of thirty-two bytes, this.").toString("base64");

// `faults` say what to do with the first requests.
async function startEndpoint(context, faults) {
  const requests = [];
  const url = await startWebServer(context, async (request, response) => {
    const fault = faults.shift();
    requests.push({ body: await text(request), headers: request.headers, fault });
    if (fault === "drop") request.socket.destroy();
    else if (fault !== "hang") response.writeHead(fault ?? 200).end();
  });
  return { url, requests };
}

test("every event arrives signed and in order", { timeout: 120_000 }, async (context) => {
  const muster = await startMuster(context);
  const cases = [
    { secret: `whsec_${KEY}`, faults: ["hang", 500, "drop"], verifier: new Webhook(`whsec_${KEY}`) },
    { secret: KEY, faults: [], verifier: new Webhook(KEY) },
    { secret: "plain words", faults: [], verifier: new Webhook("plain words", { format: "raw" }) },
  ];
  await muster.call("POST", "", { id: "duel", ...DUEL });
  const endpoints = [];
  for (const [index, { secret, faults }] of cases.entries()) {
    endpoints.push(await startEndpoint(context, [...faults]));
    await muster.call("PUT", `/duel/receivers/${index}`, { webhook: { url: endpoints[index].url, secret } });
  }
  const expected = [];
  for (let step = 0; step < 10; step++) {
    expected.push(...(await muster.call("POST", "/duel:step", { ticks: 20, events: true })).events);
  }

  for (const [index, { verifier, faults }] of cases.entries()) {
    await until(async () => (await muster.call("GET", `/duel/receivers/${index}`)).delivery.deliveredTick === 200);
    const { requests } = endpoints[index];
    const batches = requests.map(({ body, headers }) => verifier.verify(body, headers));
    const taken = batches.slice(faults.length).flatMap((batch) => batch.events);
    assert.deepEqual(taken, expected);
    const ids = new Set(requests.map(({ headers }) => headers["webhook-id"]));
    assert.equal(ids.size, requests.length - faults.length);
    assert.throws(() => verifier.verify(`${requests[0].body} `, requests[0].headers));
  }
});

test("a retry waits for Retry-After, in seconds or as a date", { timeout: 120_000 }, async (context) => {
  const muster = await startMuster(context);
  await muster.call("POST", "", { id: "duel", ...DUEL });
  const forms = [() => "2", (now) => new Date(now + 3000).toUTCString()];
  const times = forms.map(() => []);
  for (const [index, form] of forms.entries()) {
    const url = await startWebServer(context, (_, response) => {
      const isFirst = times[index].push(Date.now()) === 1;
      response.writeHead(isFirst ? 429 : 200, { "retry-after": form(Date.now()) }).end();
    });
    await muster.call("PUT", `/duel/receivers/${index}`, { webhook: { url } });
  }
  await muster.call("POST", "/duel:step", { ticks: 20 });
  await until(() => times.every((list) => list.length > 1));
  // A date has no fraction of a second. Without the header, the wait is a quarter of a second.
  for (const [first, second] of times) assert.ok(second - first > 1500, `it waited ${second - first} ms`);
});

test("410 Gone disables a webhook until its receiver is put again", { timeout: 120_000 }, async (context) => {
  const muster = await startMuster(context);
  await muster.call("POST", "", { id: "duel", ...DUEL });
  const [gone, witness] = [await startEndpoint(context, [410]), await startEndpoint(context, [])];
  const deliveryOf = async (name) => (await muster.call("GET", `/duel/receivers/${name}`)).delivery;
  const put = (name, { url }) => muster.call("PUT", `/duel/receivers/${name}`, { webhook: { url } });
  await put("gone", gone);
  await put("witness", witness);
  const expected = [];
  async function step() {
    const { world, events } = await muster.call("POST", "/duel:step", { ticks: 20, events: true });
    expected.push(...events);
    await until(async () => (await deliveryOf("witness")).deliveredTick === world.tick);
  }
  await step();
  await until(async () => (await deliveryOf("gone")).disabled);
  await step();
  await muster.restart();
  await step();
  assert.equal(gone.requests.length, 1);
  assert.match((await deliveryOf("gone")).lastError, /410 Gone; PUT/);

  assert.equal((await put("gone", gone)).delivery.disabled, false);
  await until(async () => (await deliveryOf("gone")).deliveredTick === 60);
  const [refused, ...taken] = gone.requests;
  assert.equal(taken[0].headers["webhook-id"], refused.headers["webhook-id"]);
  assert.deepEqual(
    taken.flatMap(({ body }) => JSON.parse(body).events),
    expected,
  );
});
