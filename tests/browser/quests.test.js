// The stock game, on a phone and over TLS.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible, launch, open } from "./rig/browser.js";
import { Game } from "./rig/game.js";
import { button, see, type } from "./rig/player.js";
import { Telnet } from "./rig/telnet.js";
import { Toucher, watchSocket } from "./rig/toucher.js";

const [INN, HUT] = ["The Patient Heron", "Gammer Tansy's hut"];

async function begin(page, wren) {
  await type(page, "Wren");
  await wren.presses(button(page, "yes"));
  for (const prompt of ["Choose a password", "Repeat the password"]) {
    await page.locator("#prompt", { hasText: prompt }).waitFor();
    await type(page, "swordfish");
  }
  await button(page, "dwarf").waitFor();
  assert.equal(await page.locator(".gauge, #exits button, #buttons button, .panel").count(), 0);
  await assertAccessible(page);
  for (const choice of ["dwarf", "warrior", "she"]) await wren.presses(button(page, choice));
  await see(page, "You are a level 1 dwarf warrior.");
}

async function aStranger(page, wren) {
  await wren.talksTo("The village square", "Wat", "a leather cap");
  await wren.does("Ask about water", "Wat");
  await see(page, "I draw no water, either.");
  await wren.does("Wear", "cap");
  await wren.walksTo("The practice yard");
  await wren.does("Use", "bash");
  await wren.presses(button(page.locator("#choices"), "a scarecrow").first());
  await wren.until(
    "flee",
    async () => !(await wren.isFighting()),
    async () => (await wren.tries("Flee")) && wren.waits(2),
  );
  await wren.hunts("The practice yard", "scarecrow", ["quests", "buy bread"]);
  await wren.walksTo(INN);
  await wren.does("Buy", "bread");
  await see(page, "Quest complete: A Stranger in Heronsford!");
}

async function rats(page, wren) {
  for (let loaves = 0; loaves < 3; loaves++) await wren.does("Buy", "bread");
  await wren.talksTo(INN, "Marta", "New quest: Rats");
  await wren.hunts("The inn's cellar", "fat rat", ["quests", "Find where"]);
  await wren.hunts("The rats' nest", "queen", ["inventory", "tin key"]);
  await wren.walksTo("The rats' nest");
  await wren.does("Open", "strongbox");
  await wren.does("Take all from", "strongbox");
  await wren.talksTo(INN, "Marta", "Quest complete: Rats in the Cellar!");
  await wren.does("Sell", "tail");
  await see(page, "You sell a rat");
  await wren.walksTo("The village square");
  await wren.does("Give", "tin key", "Pip");
  await see(page, "You give a small tin key to Pip.");
  for (const armor of ["jerkin", "gloves"]) await wren.does("Wear", armor);
}

async function bitterWater(page, wren) {
  await wren.talksTo(HUT, "Tansy", "New quest: Bitter Water");
  await wren.talksTo("The west gate", "Orla", "a watch token");
  await wren.hunts("The eel pool", "marsh eel", ["inventory", "eel skin"]);
  await wren.walksTo("The sunken boat");
  for (let clumps = 0; clumps < 2; clumps++) await wren.does("Take", "sweetroot");
  await wren.walksTo(HUT);
  await wren.presses(page.getByRole("button", { name: /^Make .*clearwater/ }));
  await wren.walksTo("The cistern");
  await wren.does("Use", "clearwater");
  await wren.talksTo("The cistern", "wall", "the king is awake");
  await wren.talksTo(HUT, "Tansy", "Quest complete: Bitter Water!");
}

test("a new character finishes the first three quests by touch, with no command typed", async (t) => {
  const game = new Game("game.tick_rate = 1");
  t.after(() => game.remove());
  game.addTls();
  game.addStock("stdlib", "classic-rpg", "marvels", "starter");
  await game.start();
  assert.equal(game.run(["ctl", "@tick pause"]).status, 0);
  const pip = new Telnet(game);
  t.after(() => pip.close());
  await pip.ask("create Pip swordfish", "The village square");
  const browser = await launch();
  t.after(() => browser.close());
  const page = await open(browser, game.secureUrl, { ...PHONE, ignoreHTTPSErrors: true });
  await page.addInitScript(watchSocket);
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.reload()]);
  assert.match(socket.url(), /^wss:/);

  const wren = new Toucher(page, game);
  for (const part of [begin, aStranger, rats, bitterWater]) {
    await part(page, wren).catch(async (error) => {
      const told = await page.locator("#log > *").allTextContents();
      throw new Error(`${error.message}, after:\n${told.slice(-40).join("\n")}`, { cause: error });
    });
  }
  await assertAccessible(page);
  const lines = await page.evaluate(() => window.traffic.lines);
  const answers = ["Wren", "yes", "swordfish", "swordfish", "dwarf", "warrior", "she"];
  assert.deepEqual(lines.slice(0, -1), answers);
  assert.match(lines.at(-1), /^#/, "the scarecrow that was chosen");
  assert.deepEqual(page.problems, []);
});
