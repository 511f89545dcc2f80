// The gateway's own nginx configuration, in front of one server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { eventually } from "./server.js";

const read = (name) => readFile(new URL(`../../deploy/gateway/${name}`, import.meta.url), "utf8");

/** nginx cannot pick a port, so it listens on a file, and this process passes on what comes to a port of its own. */
export async function startGateway(context, server) {
  const folder = await mkdtemp(join(tmpdir(), "muster-gateway-"));
  await chmod(folder, 0o777);
  const path = join(folder, "socket");
  const settings = (await read("nginx.conf"))
    .replaceAll("/tmp/", `${folder}/`)
    .replace("listen 8080", `listen unix:${path}`)
    .replace("/dev/stdout", "/dev/null");
  await writeFile(join(folder, "nginx.conf"), settings);
  await writeFile(
    join(folder, "upstream.conf"),
    (await read("upstream.conf")).replace(/.*:8082 .*/g, "").replaceAll(":8081 ", `:${new URL(server.url).port} `),
  );
  const nginx = spawn("/usr/sbin/nginx", ["-c", join(folder, "nginx.conf"), "-e", "stderr", "-g", "daemon off;"], {
    stdio: "ignore",
  });
  const port = createServer((client) => pipeline(client, connect(path), client, () => {})).listen(0, "127.0.0.1");
  context.after(async () => {
    port.close();
    nginx.kill();
    await once(nginx, "exit");
    await rm(folder, { recursive: true });
  });
  await once(port, "listening");
  const url = `http://127.0.0.1:${port.address().port}`;
  await eventually(() => fetch(`${url}/healthz`));
  return url;
}
