// Tokens, links, lost connections, the keyboard, phones, and what keeps the page safe.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDashboard, peacefulWorld } from "./page.js";
import { eventually } from "./server.js";

test("a token is asked for, checked and kept", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld, token: "sesame" });
  const { page } = dashboard;
  await page.getByPlaceholder("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await dashboard.sees("did not accept");
  await page.getByPlaceholder("Token").fill(" sesame ");
  await page.keyboard.press("Enter");
  await dashboard.drawsTick(0);
  await page.reload();
  await dashboard.drawsTick(0);
  await dashboard.draws("team0", [10, 20]);
});

test("a link to a world that is not there says so, and opens it once it is", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  dashboard.expectConsoleError(/status of 404/);
  await dashboard.page.goto(`${dashboard.server.url}/#world=later`);
  await dashboard.sees("This world cannot be shown");
  await dashboard.server.call("worlds", { ...peacefulWorld, id: "later", spawns: [peacefulWorld.spawns[1]] });
  await dashboard.drawsTick(0);
  await dashboard.draws("team1", [50, 20]);
  await dashboard.draws("dark", [10, 20]);
});

test("a world that is deleted and made anew elsewhere is shown anew", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  dashboard.expectConsoleError(/status of 404/);
  await fetch(`${dashboard.server.url}/v1/worlds/w`, { method: "DELETE" });
  const spawns = [{ ...peacefulWorld.spawns[0], positions: [[100, 40]] }];
  await dashboard.server.call("worlds", { ...peacefulWorld, id: "w", size: [120, 80], spawns });
  await dashboard.draws("team0", [100, 40]);
});

test("a viewer's token opens its world, shows only what it may do, and signs out", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld, token: "sesame" });
  const { token } = await dashboard.server.call("worlds/w/tokens", { role: "VIEWER" });
  await dashboard.page.getByPlaceholder("Token").fill(token);
  await dashboard.button("Connect").click();
  await dashboard.draws("team1", [50, 20]);
  const offered = await dashboard.page
    .getByRole("button")
    .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent));
  assert.deepEqual(offered, ["Sign out", "Download replay", "Zoom in", "Zoom out", "Show the whole field", "Paused"]);
  await dashboard.button("Sign out").click();
  await dashboard.sees("This server needs a token");
});

test("a server that hangs is not shown as live", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  await dashboard.button("Run").click();
  await dashboard.button("Live").waitFor();
  dashboard.server.process.kill("SIGSTOP");
  try {
    await dashboard.sees("Disconnected");
    await dashboard.button("No signal").waitFor();
  } finally {
    dashboard.server.process.kill("SIGCONT");
  }
  await dashboard.button("Live").waitFor();
});

test("behind the gateway each tick comes at once, compressed, and the page outlasts a restart", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld, ticks: 5, hasGateway: true });
  const { page, server } = dashboard;
  dashboard.expectConsoleError(/net::ERR_|status of 503/);
  await server.stop();
  await dashboard.sees("Disconnected");
  const reopened = page.waitForResponse(
    (response) => response.url().includes("frames=") && response.headers()["content-encoding"] === "gzip",
  );
  await server.start();
  await reopened;
  for (const tick of [6, 7]) {
    await server.call("worlds/w:step", {});
    await dashboard.drawsTick(tick);
  }
});

test("the page says when the server is away, and goes on by itself when it is back", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld, ticks: 5 });
  dashboard.expectConsoleError(/net::ERR_|status of 503/);
  await dashboard.server.stop();
  await dashboard.sees("Disconnected");
  await dashboard.server.start();
  await dashboard.server.call("worlds/w:step", { ticks: 5 });
  await dashboard.drawsTick(10);
  await dashboard.sees(/^Connected/);
});

test("the keyboard alone steps, pans, selects, orders and runs", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const { keyboard } = dashboard.page;
  const [left] = await dashboard.area();
  await keyboard.press(".");
  await dashboard.drawsTick(1);
  await keyboard.press("ArrowRight");
  await eventually(async () => assert.ok((await dashboard.area())[0] > left));
  for (const key of ["0", "a", "3", "Enter"]) await keyboard.press(key);
  await dashboard.sees("Ordered 1");
  await keyboard.press("Space");
  await dashboard.serverHolds("worlds/w", ({ running }) => assert.ok(running));
});

test("on a phone everything fits, and a tap inspects", async (context) => {
  const phone = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };
  const dashboard = await openDashboard(context, { world: peacefulWorld, ...phone });
  const { page } = dashboard;
  const beyondEdge = (elements) =>
    elements.filter((element) => element.getBoundingClientRect().right > 375).map((element) => element.outerHTML);
  assert.deepEqual(await page.locator("button, select, input, canvas").evaluateAll(beyondEdge), []);
  await dashboard.draws("team1", [50, 20]);
  await page.touchscreen.tap(...(await dashboard.pixelOf([50, 20])));
  await dashboard.sees("giant #2");
  await dashboard.button("Worlds").tap();
  await dashboard.button("New world").tap();
  const { y, height } = await dashboard.button("Create").boundingBox();
  assert.ok(y + height <= 720 && height >= 40);
});

test("markup in a description or a name is shown as text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const spawns = [{ archetype: markup, positions: [[30, 20]] }];
  const world = { size: [60, 40], description: markup, archetypes: { [markup]: {} }, spawns };
  const dashboard = await openDashboard(context, { world, ticks: 1 });
  const { page } = dashboard;
  await page.locator(".heading").getByText(markup).waitFor();
  await dashboard.clickAt([30, 20]);
  await page.locator("h3").getByText(markup).waitFor();
  await page.locator(".log").getByText(markup).first().waitFor();
  await dashboard.button("Spawn").click();
  await page.getByLabel("Archetype").selectOption(markup);
  assert.equal(await page.locator("main img").count(), 0);
});

test("the content security policy stops inline scripts and styles", async (context) => {
  const dashboard = await openDashboard(context);
  const policy = dashboard.response.headers()["content-security-policy"];
  assert.match(policy, /default-src 'none'/);
  assert.doesNotMatch(policy, /unsafe|\*|https?:/);
  dashboard.expectConsoleError(/Content Security Policy/);
  const stopped = await dashboard.page.evaluate(async () => {
    const directives = [];
    for (const [tag, textContent] of [
      ["script", "window.hasRun = true"],
      ["style", "body { display: none }"],
    ]) {
      const violation = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve, { once: true }));
      document.head.append(Object.assign(document.createElement(tag), { textContent }));
      directives.push((await violation).effectiveDirective);
    }
    return { directives, hasRun: "hasRun" in window };
  });
  assert.deepEqual(stopped, { directives: ["script-src-elem", "style-src-elem"], hasRun: false });
});

test("the API reference shows the routes and tries one, under the same policy", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld });
  const { page } = dashboard;
  const [response] = await Promise.all([
    page.waitForResponse(/reference\.html/),
    page.getByRole("link", { name: "API" }).click(),
  ]);
  const policyOf = (reply) => reply.headers()["content-security-policy"];
  assert.equal(policyOf(response), policyOf(dashboard.response));
  await page.locator('[id$="-listWorlds"] .opblock-summary-control').click();
  await dashboard.button("Try it out").click();
  await dashboard.button("Execute").click();
  await page.locator(".live-responses-table").getByText('"w"').waitFor();
});

test("the API reference fills in examples that work without an edit, with the page's token", async (context) => {
  const dashboard = await openDashboard(context, { world: peacefulWorld, token: "sesame", path: "/#token=sesame" });
  const { page } = dashboard;
  await dashboard.drawsTick(0);
  await page.getByRole("link", { name: "API" }).click();
  assert.match(
    await (await fetch(`${dashboard.server.url}/assets/licences.txt`)).text(),
    /preact.*swagger-ui-dist.*Apache/s,
  );
  // A test of the service sends the examples of all the other routes.
  for (const id of ["createWorld", "stepWorld", "resetWorld"]) {
    const operation = page.locator(`[id$="-${id}"]`);
    await operation.locator(".opblock-summary-control").click();
    await operation.getByRole("button", { name: "Try it out" }).click();
    const [response] = await Promise.all([
      page.waitForResponse(/\/v1\/worlds.*example/),
      operation.getByRole("button", { name: "Execute" }).click(),
    ]);
    assert.equal(response.status(), 200, id);
    await operation.locator(".live-responses-table").waitFor();
  }
});
