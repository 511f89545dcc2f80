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
