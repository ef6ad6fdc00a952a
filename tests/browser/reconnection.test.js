import assert from "node:assert/strict";
import { test } from "node:test";

import { DESK } from "./rig/browser.js";
import { Cable } from "./rig/cable.js";
import { waitFor } from "./rig/game.js";
import { hamlet, setUp } from "./rig/hamlet.js";
import { button, create, panel, see, type } from "./rig/player.js";

const rig = setUp();

async function cable(t) {
  const made = await Cable.to(rig.game.port);
  t.after(() => made.close());
  return made;
}

const said = (page, text) => page.locator("#log .text", { hasText: text }).allTextContents();

test("a dropped link loses no line, repeats none, and needs no login", async (t) => {
  const link = await cable(t);
  const [ann, bob] = [await rig.play("Ann", DESK, link.url), await rig.play("Bob")];
  link.isDeaf = true;
  await type(ann, "count");
  await waitFor("the answer to be lost", () => link.lost.includes("Counted 1."));
  link.cut();
  await ann.getByText("Reconnecting…").waitFor();
  await type(ann, "count");
  await type(ann, "hurt 5");
  await type(bob, "say while you were out");
  await see(bob, "while you were out");
  link.mend();
  await ann.locator('[aria-valuetext="15 of 20"]').waitFor();
  assert.deepEqual(await said(ann, "Counted"), ["Counted 1.", "Counted 2."]);
  assert.equal((await said(ann, "while you were out")).length, 1);
});

test("a socket that dies without a word is noticed, and its lines are seen to wait", async (t) => {
  const link = await cable(t);
  const page = await rig.play("Cal", DESK, link.url);
  await page.clock.install();
  await page.reload();
  await panel(page, "Room").waitFor();
  link.isDeaf = true;
  await page.clock.fastForward(5000);
  await waitFor("the answer to a ping to be lost", () => link.lost.includes("pong"));
  await page.clock.fastForward(2000);
  assert.equal(await page.textContent("#status"), "Waiting for the game…");
  await type(page, "count");
  await waitFor("the answer to be lost", () => link.lost.includes("Counted 1."));
  assert.deepEqual(await page.locator("[data-note=waiting]").allTextContents(), ["count"]);
  await page.clock.runFor(15_000);
  await page.getByText("Reconnecting…").waitFor();
  link.cut();
  link.mend();
  await see(page, "Counted 1.");
  assert.equal(await page.locator("[data-note]").count(), 0);
  assert.equal(await page.textContent("#status"), "Connected");
});

test("a reload and a crash of the world keep the session, its text and its views", async () => {
  const page = await rig.play("Dan");
  await type(page, "count");
  await see(page, "Counted 1.");
  await page.reload();
  await panel(page, "Room").waitFor();
  process.kill(rig.game.status().world_pid, "SIGKILL");
  await type(page, "count");
  await button(page, "east").click();
  await panel(page, "Room").getByText("Mill Lane").waitFor();
  assert.deepEqual(await said(page, "Counted"), ["Counted 1.", "Counted 2."]);
});

test("a build whose view crashes goes back, and the player loses nothing", async () => {
  const page = await rig.play("Gus");
  rig.game.write("packs/libhamlet.so", hamlet(3));
  await waitFor("a crash", () => rig.game.log.includes("hamlet:view weather"));
  await type(page, "count");
  await button(page, "east").click();
  await panel(page, "Room").getByText("Mill Lane").waitFor();
  assert.deepEqual(await said(page, /Counted|Sorry/), ["Counted 1."]);
  assert.match(rig.game.status().packs[0].error, /rolled back/);
});

test("after quitting, lines typed ahead are reported, and Enter starts again", async () => {
  const page = await rig.play("Eve");
  await page.locator("#line").evaluate((form) => {
    for (const line of ["quit", "count"]) {
      form.command.value = line;
      form.requestSubmit();
    }
  });
  await see(page, "your last line may not have run");
  await see(page, "Press Enter to connect again.");
  assert.equal(await panel(page, "Room").count(), 0);
  await page.keyboard.press("Enter");
  await type(page, "connect Eve swordfish");
  await panel(page, "Room").waitFor();
});

test("lines for a session that has ended are not typed at the login prompt", async (t) => {
  const link = await cable(t);
  const page = await rig.play("Fay", DESK, link.url);
  link.cut();
  await page.getByText("Reconnecting…").waitFor();
  await type(page, "count");
  const elsewhere = await rig.open();
  await type(elsewhere, "connect Fay swordfish");
  await panel(elsewhere, "Room").waitFor();
  link.mend();
  await see(page, "your last line may not have run");
  await type(page, "connect Fay swordfish");
  await panel(page, "Room").waitFor();
  assert.deepEqual(await said(page, /Counted|Nobody here/), []);
});

test("a restart keeps the socket, and a newer client is announced", async () => {
  const page = await rig.open();
  const sockets = [];
  await page.routeWebSocket(/ws$/, (socket) => {
    socket.connectToServer();
    sockets.push(socket);
  });
  await page.reload();
  await create(page, "Hal");
  await type(page, "count");
  await see(page, "Counted 1.");
  assert.match(rig.game.run(["ctl", "@restart"]).stdout, /restarted/);
  await type(page, "count");
  await see(page, "Counted 2.");
  assert.equal(sockets.length, 1);
  sockets[0].send(JSON.stringify([{ type: "outdated" }]));
  await see(page, "This page has a newer version.");
});

test("after a crash of the whole server, a notice comes before the banner", async (t) => {
  const link = await cable(t);
  const page = await rig.play("Ida", DESK, link.url);
  link.cut();
  await rig.game.stop("SIGKILL");
  await type(page, "count");
  await rig.game.start(rig.game.port);
  link.mend();
  await page.locator("#prompt", { hasText: "Name:" }).waitFor();
  const told = (await page.locator("#log > *").allTextContents()).join("\n");
  assert.match(told, /count\nThe game no longer has your session.*\n.*\nWelcome to The Hamlet/);
  assert.equal(await page.locator(".echo").last().getAttribute("data-note"), "may not have run");
});
