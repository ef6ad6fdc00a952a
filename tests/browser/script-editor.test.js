// The script editor, by keyboard alone.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { PHONE, assertAccessible } from "./rig/browser.js";
import { hear, press, see, setUp } from "./rig/staff.js";
import { answer, confirm, enter, openThing, push, reach } from "./rig/world.js";

const rig = setUp();

const SCRIPT = `local wish = ask(event.user, "What do you wish?")
wait(0.1)
world:tel(event.user, \`The flask grants {wish}.\`)`;

test("a builder gives a flask a script, mends and tries it, and a player rubs the flask", async () => {
  rig.ctl('@create brew:flask { Item = {}, Description.name = "a flask" }');
  const page = await rig.logIn("Bob", "world");
  await openThing(page, "a flask");
  await push(page, "+ New script");
  await answer(page, "A script for a flask", { When: "ItemUsed.item" }, "Start it", "Started");
  const box = page.getByRole("textbox", { name: "Script, in Luau" });
  await page.locator("#script-text:focus").waitFor();
  await page.keyboard.type(SCRIPT);
  await see(page, "#script-mistakes[aria-live=polite]", "Line 3: `world` has no method `tel`");
  await assertAccessible(page);

  // Tab leaves the box for the mistake, which leads back to its line.
  await press(page, "Control+Home", "Tab", "Enter");
  await see(page, "#script-caret", "Line 3");
  await press(page, "Control+Home", "Control+S");
  await hear(page, "Not saved. Line 3");
  await press(page, ...Array(9).fill("ArrowRight"), "l");
  await see(page, "#script-mistakes", "No mistakes.");
  await page.reload();
  await see(page, "#script-state", "not saved");
  await enter(page.getByLabel("Answers to its questions"), "a pony");
  await press(page, "Control+Enter");
  await hear(page, "Nothing was changed. Bob would be told: The flask grants a pony.");
  await see(page, "#script-report", "Line 2: wait(0.1)");
  await assertAccessible(page);
  await press(page, "Control+S");
  await hear(page, "Saved. brew:flask-itemused is live.");

  ["open brew:flask-itemused", "add print(1)", "save"].forEach((it) => rig.ctl(`@script ${it}`));
  await see(page, "#script-news", "The live script has changed");
  await reach(box);
  await press(page, "Control+S");
  await confirm(page, "Replace their version?", "Replace it", "Saved.");
  await page.setViewportSize(PHONE.viewport);
  await assertAccessible(page);

  const ada = await rig.telnet("Ada");
  await ada.ask("@teleport brew:flask\r\nget flask\r\nuse flask", "What do you wish?");
  await ada.ask("peace", "The flask grants peace.");
  await ada.ask("@script open brew:flask-itemused\r\n@script paste\r\n\tprint(2)\r\n.", "Pasted 1");
  await ada.ask("@script save", "is live");
  assert.equal(rig.game.run(["export"]).status, 0);
  const file = `${rig.game.folder}/packs/brew/data/scripts/flask-itemused.luau`;
  const header = '-- on = "ItemUsed.item"\n-- for = "flask"\n-- authority = "brew"\n\n';
  const text = `${header}${SCRIPT.replace(":tel", ":tell")}\n`;
  assert.match(fs.readFileSync(file, "utf8").replace(text, ""), /^\s+print\(2\)\n$/);

  await see(page, "#script-news", "The live script has changed");
  await push(page, "Delete script");
  await confirm(page, "from the game?", "Delete it", "Deleted");
  assert.equal(rig.game.run(["export"]).status, 0);
  assert.ok(!fs.existsSync(file));
});
