// Muster, nginx and small web servers, each on a free port of loopback until its test ends.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

export const TOKEN = "sesame";
export const DUEL = {
  size: [20, 20],
  spawns: [{ positions: [[9, 10]] }, { team: 1, positions: [[11, 10]], facing: 180 }],
};

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 3000, `waited in vain for ${condition}`);
    await pause(20);
  }
}

async function stop(child, signal) {
  if (child.kill(signal)) await once(child, "exit");
}

export async function startWebServer(context, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export async function startMuster(context, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "muster-"));
  let child;
  context.after(async () => {
    await stop(child, "SIGKILL");
    rmSync(folder, { recursive: true });
  });
  async function start(port) {
    const options = ["serve", "--port", port, "--data", folder, "--token", TOKEN, ...flags];
    child = spawn(process.env.MUSTER, options, { stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(child.stdout)) return line.replace("listening on ", "");
    assert.fail("muster did not start");
  }
  const url = await start("0");
  return {
    url,
    async restart(meanwhile) {
      await stop(child, "SIGTERM");
      await meanwhile?.();
      await start(new URL(url).port);
    },
    async call(method, path, body) {
      const headers = { authorization: `Bearer ${TOKEN}`, connection: "close" };
      const response = await fetch(`${url}/v1/worlds${path}`, { method, headers, body: JSON.stringify(body) });
      const reply = await response.json();
      assert.equal(response.status, 200, JSON.stringify(reply));
      return reply;
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  await once(server, "close");
  return port;
}

// `configure` writes nginx.conf into the folder, for a port.
async function runNginx(context, configure) {
  const folder = mkdtempSync(join(tmpdir(), "nginx-"));
  const port = await freePort();
  configure(folder, port);
  const options = ["-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; master_process off;"];
  const child = spawn("/usr/sbin/nginx", options, { stdio: "inherit" });
  context.after(async () => {
    await stop(child, "SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const url = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(`${url}/healthz`).catch(() => undefined))?.ok);
  return { url, child, folder };
}

// A bare proxy_pass. The other settings only keep its files in a temporary folder.
export function startNginx(context, upstream) {
  return runNginx(context, (folder, port) => {
    const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
    const settings = `pid pid; events {}
      http { access_log off; ${paths.join(" ")}
        server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; } } }`;
    writeFileSync(join(folder, "nginx.conf"), settings);
  });
}

// The project's gateway in front of one server. `log` returns its access log.
export async function startGateway(context, upstream) {
  const { url, folder } = await runNginx(context, (place, port) => {
    const settings = readFileSync(new URL("../../deploy/gateway/nginx.conf", import.meta.url), "utf8")
      .replaceAll("/tmp/", `${place}/`)
      .replace("/dev/stdout", `${place}/log`)
      .replace("listen 8080", `listen 127.0.0.1:${port}`);
    writeFileSync(join(place, "nginx.conf"), settings);
    writeFileSync(join(place, "upstream.conf"), `upstream muster { server ${new URL(upstream).host}; }`);
  });
  return { url, log: () => readFileSync(join(folder, "log"), "utf8") };
}
