// A real server on a free port, for one test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const program = process.env.MUSTER ?? fileURLToPath(new URL("../../build/muster", import.meta.url));
export const patienceMs = Number(process.env.PATIENCE_MS ?? 60_000);

export async function scenario(name) {
  return JSON.parse(await readFile(new URL(`../scenarios/${name}.json`, import.meta.url), "utf8"));
}

/** Repeats a check until it stops throwing, and returns its result. */
export async function eventually(check) {
  for (const deadlineMs = Date.now() + patienceMs; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadlineMs) throw error;
    }
  }
}

export class Server {
  /** These are closed before the server stops. */
  pages = [];

  /** `context` is the test's, at whose end the server stops. */
  static async start(context, token) {
    const server = Object.assign(new Server(), { token, data: await mkdtemp(join(tmpdir(), "muster-")) });
    context.after(async () => {
      for (const page of server.pages) await page.close();
      await server.stop();
      await rm(server.data, { recursive: true });
    });
    await server.start();
    return server;
  }

  /** After a stop, it starts again on the same port and data. */
  async start() {
    const port = this.url ? new URL(this.url).port : "0";
    const flags = ["--port", port, "--data", this.data, ...(this.token ? ["--token", this.token] : [])];
    this.process = spawn(program, ["serve", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
    this.exit = once(this.process, "exit");
    for await (const line of createInterface(this.process.stdout)) {
      this.url = line.replace("listening on ", "");
      return;
    }
    throw new Error(`${program} ended before it listened`);
  }

  async stop() {
    this.process.kill();
    await this.exit;
  }

  /** A GET of `/v1/PATH`, or a POST when there is a body. */
  async call(path, body) {
    const headers = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    const response = await fetch(`${this.url}/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
}
