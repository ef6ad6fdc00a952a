// The world editor, by keyboard alone unless a test says otherwise.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible } from "./rig/browser.js";
import { waitFor } from "./rig/game.js";
import { hear, press, see, setUp } from "./rig/staff.js";
import {
  answer,
  buildMill,
  confirm,
  enter,
  field,
  make,
  openThing,
  push,
  reach,
  save,
} from "./rig/world.js";

const rig = setUp({ stock: ["stdlib", "classic-rpg"] });

const entry = (key) => rig.json(`@entry show ${key}`).entry;
const stageOf = (tree) => rig.json(`@tree show ${tree}`).nodes.at(-1).ports.stage;

test("a builder makes a zone with a shop and a quest, and a player finishes it", async () => {
  await (await rig.telnet("Mia", "create")).ask("quit", "Goodbye");
  const admin = await rig.logIn("Ada", "world");
  await push(admin, "New zone…");
  await answer(admin, "A new zone", { Name: "mill" }, "Make it", "Made the zone mill:zone.");
  await push(admin, "Grant…");
  await answer(admin, "Who builds", { Character: "Mia" }, "Grant it", "Mia can build");

  const page = await rig.logIn("Mia", "world");
  await buildMill(page);
  await see(page, "#preview", "New quest: The lost sack.");
  await assertAccessible(page);
  await enter(field(page, "Quest.stages.0.name"), "find");
  for (const line of ["up", "get sack"]) {
    await enter(page.locator("#preview-line"), line);
    await press(page, "Enter");
  }
  await see(page, "#preview", /That is a fault: .* has no stage `first`/);
  await save(page);
  await see(page, "#preview", "Give the sack to the miller.");
  await see(page, "#steps", "10 coins, 50 experience");
  assert.equal(stageOf("mill:lost-sack-first"), "find");
  await push(page, "Undo");
  await confirm(page, "It was: Saved The lost sack", "Undo it", "Undone");
  assert.equal(stageOf("mill:lost-sack-first"), "first");
  await enter(field(page, "Quest.stages.0.name"), "Find It");
  await enter(field(page, "Quest.stages.0.task"), "Look in the loft.");
  await press(page, "Control+S");
  await answer(page, "What has become of the stage first?", {}, "It is now Find It", /^Saved The/);
  assert.equal(stageOf("mill:lost-sack-first"), "Find It");

  // A stage that takes a fight is passed over in the preview, and then deleted with its step.
  await push(page, "Add to stages");
  await enter(field(page, "Quest.stages.2.name"), "hunt");
  await enter(field(page, "Quest.stages.2.task"), "Kill the rat.");
  await push(page, "Move stages 3 up");
  await save(page);
  await push(page, "Add: Stage hunt is done by");
  await answer(page, "The stage hunt", { "What the player does": "Killing" }, "Next");
  await answer(page, "Killing", { "The creature": { pick: "rat" } }, "Save", "lost-sack-hunt");
  await page.locator("#preview-stage").selectOption("return");
  for (const line of ["up", "get sack", "down", "give sack to miller"]) {
    await enter(page.locator("#preview-line"), line);
    await press(page, "Enter");
  }
  await see(page, "#preview", /You give a sack of grain to the miller.\s*Quest complete/);
  await push(page, "Remove stages 2");
  await press(page, "Control+S");
  await confirm(page, "hunt? These steps go too: lost-sack-hunt.", "Delete them", "Saved The");
  assert.deepEqual(rig.json("@tree list lost-sack-hunt"), []);
  await push(page, "Add: Its reward");
  await answer(page, "The reward", { Coins: "1,000" }, "Save");
  await see(page, "#asked-problem", '"Coins" takes a whole number in digits alone');
  await press(page, "Escape");

  await openThing(page, "The mill");
  await push(page, "Delete");
  await confirm(page, /With it goes: .*door/, "Cancel");
  await push(page, "Dig…");
  const shed = { Exit: "east", "Name of the new room": "A shed", Identifier: "iron key" };
  await answer(page, "Dig from", shed, "Dig");
  await page.locator('[name="asked.key"]:focus').waitFor();
  await see(page, "#asked-problem", "letters, digits");
  await press(page, "Escape");

  await openThing(page, "the miller");
  await enter(field(page, "Shop.sells.0"), "grey-rat");
  await see(page, "#parts .warning", "mill:grey-rat, which is no Item");
  await push(page, "Revert");
  await confirm(page, "Drop your changes", "Drop them", "is as the game has it");
  await enter(field(page, "Shop.charges"), "2");
  await enter(field(page, "Shop.pays"), "1.5");
  await page.locator('[name="Shop.pays"][aria-invalid]').waitFor();
  await enter(field(page, "Shop.charges"), "");
  await enter(field(page, "Shop.pays"), "");
  await enter(page.locator("#preview-line"), "buy bread");
  await press(page, "Enter");
  await see(page, "#preview", /You buy a loaf of bread/);
  await openThing(page, "The mill yard");
  await push(page, "Link…");
  const wayOut = { Exit: "gate", "To the room": { pick: "stdlib:square" }, "Exit back": "mill" };
  await answer(page, "Link", wayOut, "Link");
  await see(page, "#asked-problem", "it takes an admin");
  await assertAccessible(page);
  await press(page, "Escape");

  await admin.reload();
  await openThing(admin, "The mill yard");
  await push(admin, "Link…");
  await answer(admin, "Link", wayOut, "Link", "and mill back");
  await push(admin, "Open to players");
  await confirm(admin, "Let players into", "Open", "is open");

  const pat = await rig.telnet("Pat");
  for (const [line, words] of [
    ["mill", "Chaff blows about the cobbles."],
    ["open north", "door"],
    ["north", "The miller is here."],
    ["talk to miller", "Fetch my sack, would you?"],
    ["up", "A grey rat is here."],
    ["get sack", "Give the sack to the miller."],
    ["down", "The miller is here."],
    ["talk to miller", "The miller doesn't answer."],
    ["give sack to miller", "Quest complete: The lost sack!"],
    ["buy bread", "You buy a loaf of bread"],
    ["inventory", "7 coins"],
  ]) {
    await pat.ask(line, words);
  }
  assert.equal(rig.game.run(["export"]).status, 0);
  const checked = rig.game.run(["check"]);
  assert.equal(checked.status, 0, checked.stdout + checked.stderr);

  await openThing(page, "The lost sack");
  await push(page, "Talking to the miller");
  await hear(page, "Opened mill:lost-sack-offer.");
  await see(page, "#tree", "start_quest");

  const mia = await rig.telnet("Mia");
  const lacks = "`advance_quest.stage` is `lost`, and `mill:lost-sack` has only";
  await mia.ask("@tree open lost-sack-first", "advance_quest");
  await mia.ask("@tree set 1 stage lost", `Warning at 1: ${lacks}`);
  await mia.ask("@tree save", `is live. It has 1 node.\r\nWarning at 1:`);
  await page.locator("#tree-filter").fill("lost-sack-first");
  await press(page, "Enter");
  await see(page, "#tree", `Warning: ${lacks}`);
  await see(page, "#draft-state", "live, 1 warning");
  await page.getByRole("treeitem", { name: "advance_quest" }).last().click();
  await page.locator("#port-stage").fill("gone");
  await press(page, "Control+S");
  await hear(page, "But it cannot work as it is written: `advance_quest.stage` is `gone`");
});

test("a form is made for any component, with what it inherits and its mistakes", async () => {
  rig.game.write(
    "packs/brew/data/more.toml",
    '[component.Warty]\nwarts = { default = 2, max = 9, doc = "How many it has." }\nmates = { type = "list of entity" }\n',
  );
  await waitFor("the component", () => rig.ctl("@entry types brew").includes("Warty"));
  const page = await rig.logIn("Bob", "world");
  await enter(page.locator("#thing-search"), "big-toad");
  await press(page, "Enter");
  await hear(page, "Opened a toad.");
  assert.equal(await field(page, "Health.max").inputValue(), "9");
  assert.equal(await field(page, "Description.name").getAttribute("placeholder"), "a toad");

  await enter(page.locator("#add-part"), { pick: "warty" });
  await enter(field(page, "Warty.warts"), "12");
  await press(page, "Control+S");
  await hear(page, "Not saved: a toad has 1 mistake.");
  const told = await page.locator("[aria-invalid]:focus").evaluate((input) => {
    const ids = input.getAttribute("aria-describedby").split(" ");
    return `${input.name}: ${ids.map((id) => document.getElementById(id).textContent)}`;
  });
  assert.match(told, /^Warty.warts: .*at most 9.*How many it has/);
  await enter(field(page, "Warty.warts"), "3 warts");
  await see(page, "#parts .problem", "not text");
  assert.doesNotMatch(await page.locator("#parts .notes > .problem").textContent(), /quotes/);
  await enter(field(page, "Warty.warts"), "7");
  await push(page, "Add to mates");
  await enter(field(page, "Warty.mates.0"), "smal-toad");
  await see(page, '.slot:has(> .picker [name="Warty.mates.0"])', "did you mean small-toad?");
  await assertAccessible(page);
  await enter(field(page, "Warty.mates.0"), { pick: "small" });
  await save(page);
  const toad = { templates: ["toad"], Health: { max: 9 }, authority: "brew" };
  assert.deepEqual(entry("brew:big-toad"), { ...toad, Warty: { warts: 7, mates: ["small-toad"] } });

  await enter(page.locator("#thing-search"), "small-toad");
  await press(page, "Enter");
  await see(page, "#entry-head", "brew:small-toad");
  await push(page, "Delete");
  await confirm(page, "It is taken out of: a toad.", "Delete it", "Deleted a toad.");
  assert.deepEqual(entry("brew:big-toad").Warty, { warts: 7, mates: [] });
  await push(page, "Undo");
  await page.locator("#question[open]").waitFor();
  await (await rig.telnet("Bob")).ask("@tag brew:field mown", "Changed");
  await confirm(page, "It was: Deleted a toad", "Undo it", "Undone");
  assert.deepEqual(entry("brew:big-toad").Warty.mates, ["small-toad"]);
  assert.deepEqual(entry("brew:field").tags, ["mown"]);

  rig.ctl("@tag brew:field wet");
  await push(page, "Undo");
  await confirm(page, "It was: @tag brew:field mown", "Undo it");
  await confirm(page, "That cannot be undone", "Leave it", "It stays done");
});

test("no work is lost, text stays text, and the selection is left alone", async () => {
  const bob = await rig.telnet("Bob");
  await bob.ask("@select brew:field", "Selected");
  const page = await rig.logIn("Bob", "world");
  const odd = `<img src=x> "é" \\ {$x}\n@destroy it`;
  await enter(field(page, "Description.long"), odd);
  await see(page, "#preview", "<img src=x>");
  await enter(page.locator("#thing-search"), "field");
  await press(page, "Enter");
  await answer(page, "Save A cave?", {}, "Cancel");

  page.once("dialog", (asked) => asked.accept());
  await page.reload();
  await see(page, "#entry-state", "not saved");
  rig.ctl("@set brew:cave Description.long Theirs.");
  rig.ctl("@set brew:cave Room.environment rock");
  await press(page, "Control+S");
  await confirm(page, "Saving replaces their Description.long with yours.", "Cancel");
  assert.equal(entry("brew:cave").Description.long, "Theirs.");
  await push(page, "Save");
  await confirm(page, "Somebody has changed", "Save mine", "Saved A cave.");
  const { Description, Room } = entry("brew:cave");
  assert.deepEqual([Description.long, Room], [odd, { environment: "rock" }]);

  // Another's room appears unasked, while the draft and the focus stay.
  await page.clock.install();
  await page.reload();
  await enter(field(page, "Description.long"), "Half a senten");
  rig.ctl('@create brew:bar { Room = {}, Description.name = "Søren’s Café" }');
  await page.clock.fastForward(10_000);
  await see(page, "#things", "Café");
  await see(page, "#map", "Café");
  await page.keyboard.type("ce.");
  assert.equal(await field(page, "Description.long").inputValue(), "Half a sentence.");
  await save(page);
  await enter(page.locator("#thing-search"), "soren cafe");
  await see(page, "#things", "Rooms · 1");
  await push(page, "Link…");
  await answer(page, "Link", { Exit: "in", "To the room": { pick: "cafe" } }, "Link", "Café");

  await make(page, "room", { Name: '"}; @destroy it' });
  await bob.ask("@select", "Selected 1 thing.\r\n  brew:field");

  // More is typed and saved while a save is on its way.
  await enter(field(page, "Description.name"), "A cellar");
  await field(page, "Description.name").evaluate((input) => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (frame) {
      send.call(this, frame);
      if (!frame.includes("@entry save")) return;
      WebSocket.prototype.send = send;
      input.value = "A damp cellar";
      input.dispatchEvent(new Event("input", { bubbles: true }));
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
    };
  });
  await press(page, "Control+S");
  await see(page, "#things", "A damp cellar");
});

test("a zone of 400 rooms is walked, linked and unlinked", async () => {
  const room = (x, y) => `room-${x}-${y}`;
  const rooms = Array.from({ length: 400 }, (_, index) => {
    const [x, y] = [index % 20, Math.floor(index / 20)];
    const exits = [x < 19 && `east = "${room(x + 1, y)}"`, x > 0 && `west = "${room(x - 1, y)}"`];
    if (x === 19)
      exits.push(y < 19 && `south = "${room(x, y + 1)}"`, y > 0 && `north = "${room(x, y - 1)}"`);
    return `[entity.${room(x, y)}]\nzone = "maze"\nDescription.name = "Hall ${x} ${y}"\nRoom.exits = { ${exits.filter(Boolean)} }\n`;
  });
  rig.game.write("packs/brew/data/maze.toml", `[entity.maze]\n${rooms.join("")}`);
  await waitFor("the maze", () => rig.ctl("@zone").includes("brew:maze"));
  const page = await rig.logIn("Bob", "world");
  await see(page, "#entry-title", "Hall 0 0");
  assert.equal(await page.locator("#map .room").count(), 400);
  await reach(page.locator("#map [aria-current]"));
  await press(page, "ArrowRight", "ArrowRight");
  await page.locator("#map :focus", { hasText: "Hall 2 0" }).waitFor();

  await page.getByRole("button", { name: "Link south to Hall 2 1" }).click();
  await answer(page, "Link", { "With a door": true }, "Link", "and north back");
  const { doors } = entry("brew:room-2-1").Room;
  assert.deepEqual(entry("brew:room-2-0").Room.doors, { south: doors.north });
  await push(page, "Edit the exit south");
  await answer(page, "The exit south", {}, "Unlink both ways", "Unlinked");
  assert.deepEqual(entry("brew:room-2-1").Room, { exits: { east: "room-3-1", west: "room-1-1" } });
  assert.equal(rig.json("@find zone=brew:maze Openable").count, 0);

  const phone = await rig.logIn("Bob", "world", PHONE);
  await phone.locator("#zone").selectOption("brew:");
  await phone.locator("#thing-search:placeholder-shown").waitFor();
  await see(phone, "#things", "A cave");
  assert.equal(await phone.evaluate(() => document.querySelector("main").scrollWidth), 375);
});
