// A bot that is only a web function, and remembers nothing: when one of its agents finds an enemy, all the others come.
// It reads PORT, TEAM, and WEBHOOK_SECRET, which is the receiver's.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

interface Batch {
  events: { type: string; state?: string; selfEntity?: { team: number; position: number[] } }[];
}

const { PORT = "3000", TEAM = "0", WEBHOOK_SECRET } = process.env;
if (!WEBHOOK_SECRET) throw new Error("set WEBHOOK_SECRET to the secret of the receiver's webhook");
const verifier = new Webhook(WEBHOOK_SECRET);
const team = Number(TEAM);

function decide({ events }: Batch) {
  const alarm = events.find(
    ({ type, state, selfEntity }) => type === "trace" && state === "FOUND" && selfEntity?.team === team,
  );
  return alarm ? [{ team, type: "ATTACK_MOVE", to: alarm.selfEntity?.position.slice(0, 2) }] : [];
}

const server = createServer(async (request, response) => {
  let batch: Batch;
  try {
    batch = verifier.verify(await text(request), request.headers as Record<string, string>) as Batch;
  } catch {
    response.writeHead(401).end();
    return;
  }
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ orders: decide(batch) }));
});

server.listen(Number(PORT), "127.0.0.1", () => {
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
