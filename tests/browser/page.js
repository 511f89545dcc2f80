// The dashboard in a browser tab, and reading what it has drawn.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchChromium } from "./browser.js";
import { startGateway } from "./gateway.js";
import { eventually, patienceMs, Server } from "./server.js";

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

const colourTests = {
  team0: ([red, , blue]) => blue > 200 && red < 120,
  team1: ([red, , blue]) => red > 200 && blue < 80,
  stone: ([red, green, blue]) => red > 55 && red < 80 && green > red && blue > green,
  pit: ([red, green, blue]) => red + green + blue < 25,
  dark: (colour) => Math.max(...colour) < 55,
};

export const brightness = ([red, green, blue]) => red + green + blue;

class Dashboard {
  problems = [];
  streams = [];
  #expected = [];

  constructor(page, server, origin) {
    Object.assign(this, { page, server, canvas: page.locator(".field > canvas") });
    page.setDefaultTimeout(patienceMs);
    page.on("pageerror", (error) => this.problems.push(String(error)));
    page.on("console", (message) => {
      const text = message.text();
      if (message.type() === "error" && !this.#expected.some((pattern) => pattern.test(text))) this.problems.push(text);
    });
    page.on("request", (request) => {
      const url = new URL(request.url());
      if (url.protocol !== "data:" && url.origin !== origin) this.problems.push(`it asked for ${url}`);
      if (url.pathname.endsWith("/events")) this.streams.push(url.searchParams);
    });
  }

  /** Chromium logs each request that fails, also those that a test means to. */
  expectConsoleError(pattern) {
    this.#expected.push(pattern);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  showTab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  drawsTick(tick) {
    return this.page.locator(`.field > canvas[data-tick="${tick}"]`).waitFor();
  }

  async area() {
    return (await this.canvas.getAttribute("data-area")).split(",").map(Number);
  }

  /** Where in the window a point of the field is. */
  async pixelOf([x, y]) {
    const [x0, y0, x1, y1] = await this.area();
    const box = await this.canvas.boundingBox();
    return [box.x + ((x - x0) / (x1 - x0)) * box.width, box.y + ((y1 - y) / (y1 - y0)) * box.height];
  }

  async clickAt(point, options) {
    await this.page.mouse.click(...(await this.pixelOf(point)), options);
  }

  async drag(from, to, options) {
    const [start, end] = [await this.pixelOf(from), await this.pixelOf(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down(options);
    await this.page.mouse.move(...end, { steps: 2 });
    await this.page.mouse.up(options);
  }

  /** The red, green and blue that the canvas has at a point of the field. */
  colourAt(point) {
    return this.canvas.evaluate((canvas, [x, y]) => {
      const [x0, y0, x1, y1] = canvas.dataset.area.split(",").map(Number);
      const gl = canvas.getContext("webgl2");
      const pixel = new Uint8Array(4);
      const [column, row] = [((x - x0) / (x1 - x0)) * canvas.width, ((y - y0) / (y1 - y0)) * canvas.height];
      gl.readPixels(column, row, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel.slice(0, 3)];
    }, point);
  }

  draws(look, point) {
    return eventually(async () => {
      const colour = await this.colourAt(point);
      assert.ok(colourTests[look](colour), `at ${point} there should be ${look}, but the colour is ${colour}`);
    });
  }

  /** Waits until the server's answer to a GET passes `check`. */
  serverHolds(path, check) {
    return eventually(async () => check(await this.server.call(path)));
  }
}

/** A tab of its own, as another person would have. */
export async function openTab(context, server, url, pageOptions) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 640 }, ...pageOptions });
  const dashboard = new Dashboard(page, server, new URL(url).origin);
  if (server.token) dashboard.expectConsoleError(/status of 401/);
  server.pages.push(page);
  context.after(() => assert.deepEqual(dashboard.problems, []));
  dashboard.response = await page.goto(url);
  return dashboard;
}

/** Starts a server with `world` as "w", stepped by `ticks`, and opens it. The test fails on any console error. */
export async function openDashboard(context, { world, ticks = 0, token, path = "/", hasGateway, ...pageOptions } = {}) {
  const server = await Server.start(context, token);
  if (world) await server.call("worlds", { ...world, id: "w" });
  if (ticks) await server.call("worlds/w:step", { ticks });
  const origin = hasGateway ? await startGateway(context, server) : server.url;
  const dashboard = await openTab(context, server, origin + path, pageOptions);
  if (world && !token && path === "/") await dashboard.drawsTick(ticks);
  return dashboard;
}

/** Two large agents who leave each other alone. */
export const peacefulWorld = {
  size: [60, 40],
  archetypes: { giant: { collider: { radius: 2 }, trace: { enable: false } } },
  spawns: [
    { archetype: "giant", team: 0, positions: [[10, 20]] },
    { archetype: "giant", team: 1, positions: [[50, 20]], facing: 90 },
  ],
};
