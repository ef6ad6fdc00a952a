import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible, launch, open } from "./rig/browser.js";
import { Game } from "./rig/game.js";
import { create, press, see, tap, type } from "./rig/player.js";

test("exits, things and commands in the text can be touched, and a player's words cannot", async (t) => {
  const game = new Game();
  t.after(() => game.remove());
  game.addStock("stdlib");
  await game.start();
  const browser = await launch();
  t.after(() => browser.close());
  const page = await open(browser, game.url, PHONE);
  const link = (name) => page.locator("#log").getByRole("link", { name }).last();
  await create(page, "Ann");

  await press(link(/^north$/));
  await see(page, "The Patient Heron");
  await type(page, "inventory");
  await press(link("lantern"));
  await see(page, "Weight:");
  await type(page, "help");
  await press(link("help commands"));
  await see(page, "Lists what you");
  await tap(page.locator("#log [data-draft='help ']").first());
  assert.equal(await page.inputValue("#command"), "help ");
  assert.doesNotMatch(await page.locator("#log").textContent(), /`/);
  await assertAccessible(page);

  await type(page, "say try `quit`");
  await see(page, "try `quit`");
  assert.equal(await page.locator("#log > p").last().locator("a").count(), 0);
  assert.deepEqual(page.problems, []);
});
