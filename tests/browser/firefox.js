// A short visit in the system's Firefox. It draws WebGL only with a screen, so this runs under xvfb-run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { firefox } from "playwright-core";
import { eventually, Server, scenario } from "./server.js";

test("Firefox draws a world, follows its stream, and steps it", async (context) => {
  const server = await Server.start(context);
  await server.call("worlds", { ...(await scenario("duel")), id: "w" });
  const firefoxUserPrefs = { "webgl.force-enabled": true };
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: "/usr/bin/firefox-esr",
    headless: false,
    firefoxUserPrefs,
  });
  server.pages.push(browser);
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.locator('canvas[data-tick="0"]').waitFor();
  await page.getByRole("button", { name: "Step" }).click();
  await page.locator('canvas[data-tick="1"]').waitFor();
  const countBlue = (canvas) => {
    const [gl, pixels] = [canvas.getContext("webgl2"), new Uint8Array(canvas.width * canvas.height * 4)];
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.filter((value, i) => i % 4 === 2 && value > 200).length;
  };
  await eventually(async () => assert.ok((await page.locator(".field > canvas").evaluate(countBlue)) > 100));
  await server.call("worlds/w:step", { ticks: 200 });
  await page.getByText("A draw").waitFor();
});
