// No password is on the page or in the browser's storage, however early or late it is typed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESK } from "./rig/browser.js";
import { Cable } from "./rig/cable.js";
import { setUp } from "./rig/hamlet.js";
import { panel, see, type } from "./rig/player.js";

const rig = setUp();

const atPrompt = (page, text) => page.locator("#prompt", { hasText: text }).waitFor();

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((it) => navigator.clipboard.writeText(it), text);
  await page.keyboard.press("Control+v");
}

/** What the page shows, and what it would keep if it were left now. */
function exposed(page) {
  return page.evaluate(() => {
    document.dispatchEvent(new Event("visibilitychange"));
    const { type, value } = document.getElementById("command");
    const typed = type === "password" ? "" : value;
    return JSON.stringify([document.body.textContent, typed, localStorage, sessionStorage]);
  });
}

test("a login that is pasted ahead of its prompts", async () => {
  const page = await rig.open();
  await atPrompt(page, "Name:");
  await paste(page, "4nn\nswordfish\nno\nAnn\nyes\nswordfish\nswordfish");
  assert.doesNotMatch(await exposed(page), /swordfish/);
  await atPrompt(page, "Repeat the password");
  await page.keyboard.press("Enter");
  await see(page, "The Green");
  await type(page, "quit");
  await see(page, "Press Enter to connect again.");
  await page.keyboard.press("Enter");
  await atPrompt(page, "Name:");
  await paste(page, "Ann\nswordfish\n");
  await panel(page, "Room").waitFor();
  assert.match(await exposed(page), /Name: Ann/);
  assert.doesNotMatch(await exposed(page), /swordfish/);
});

test("a password on the line of its command, or pasted after it", async () => {
  const page = await rig.play("Bea");
  await page.evaluate(() => localStorage.setItem("mudhost.history", '["pass herring0", "count"]'));
  await page.reload();
  await panel(page, "Room").waitFor();
  await paste(
    page,
    "pasword herring1\n@passwd Ann herring2\npass swordfish herring3\npassword x\n",
  );
  assert.doesNotMatch(await exposed(page), /swordfish|herring/);
  await atPrompt(page, "Current password");
  await paste(page, "swordfish\nherring4\nherring4\n");
  await see(page, "Your password is changed.");

  // Only the game knows what an alias stands for.
  assert.equal(rig.game.run(["ctl", "@role Bea builder"]).status, 0);
  await type(page, "@alias key password");
  await type(page, "key herring4 herring5");
  await atPrompt(page, "Current password");
  await page.keyboard.press("Enter");
  await see(page, "Your password is unchanged.");
  await paste(page, "key\nherring4\nherring6\nherring6\n");
  await page.locator("#log .text", { hasText: "is changed." }).nth(1).waitFor();
  await type(page, "say pass it on");
  await see(page, '"pass it on"');
  assert.doesNotMatch(await exposed(page), /swordfish|herring/);
  const history = await page.evaluate(() => JSON.parse(localStorage["mudhost.history"]));
  assert.deepEqual([history[0], history.at(-1)], ["say pass it on", "count"]);
});

test("a password that is typed alone in play is not stored", async () => {
  const page = await rig.play("Fay");
  for (const line of ["swordfish", "correct horse", "sa done"]) await type(page, line);
  await type(page, "say end");
  await see(page, '"end"');
  const stored = await page.evaluate(() => localStorage["mudhost.history"]);
  assert.match(stored, /sa done/);
  const [, , ...kept] = JSON.parse(await exposed(page));
  assert.match(JSON.stringify(kept[1]), /say end/);
  assert.doesNotMatch(JSON.stringify(kept), /swordfish|correct|horse/);
});

test("a password that is typed while the link drops", async (t) => {
  await rig.play("Cal");
  const cable = await Cable.to(rig.game.port);
  t.after(() => cable.close());
  const page = await rig.open(DESK, cable.url);
  for (const [before, after, answer] of [
    ["sword", "fish", "was not sent"],
    ["", "swordfish", "Nobody here"],
  ]) {
    await atPrompt(page, "Name:");
    await type(page, "Cal");
    await atPrompt(page, "Password:");
    await page.keyboard.type(before);
    cable.cut();
    cable.mend();
    await atPrompt(page, "Name:");
    await page.keyboard.type(after);
    assert.doesNotMatch(await exposed(page), /fish/);
    await page.keyboard.press("Enter");
    await see(page, answer);
    assert.doesNotMatch(await exposed(page), /fish/);
  }
  await type(page, "no");
  await type(page, "connect Cal swordfish");
  await panel(page, "Room").waitFor();
});
