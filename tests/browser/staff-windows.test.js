// The staff's pages when things change around them: other windows, other accounts, lost rights, a
// lost network, and a hand that clicks twice.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "./rig/browser.js";
import { Cable } from "./rig/cable.js";
import { button } from "./rig/player.js";
import { hear, logIn, openTree, press, run, see, setUp, slowDoubleClick } from "./rig/staff.js";

const rig = setUp();

const handles = (terms) => rig.json(`@find ${terms}`).first.map((it) => it.handle);
const value = (what, path) =>
  rig.json(`@examine ${what}`)[0].values.find((it) => it.path === path)?.value;
const audited = (actor, words) =>
  rig.json(`@audit 500 ${words}`).filter((it) => it.actor === actor);
const badge = (page, words) => see(page, "#draft-state", new RegExp(`^${words}$`));
/** As when its user turns to the page from another window. */
const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));

function saveTree(key, doc, revision = rig.json(`@tree list ${key}`)[0]?.revision) {
  const tree = { doc, params: { n: "whole number" }, do: ["$n > 0", "$n > 1", "$n > 2"] };
  rig.ctl(`@tree save ${JSON.stringify({ key, tree, revision })}`);
}

async function writeDoc(page, doc) {
  await page.getByRole("treeitem").first().locator("strong").first().click();
  await page.locator("#port-doc").fill(doc);
}

test("the console acts on what it shows, whatever other windows select", async () => {
  const [bob, page, other] = [
    await rig.telnet("Bob"),
    await rig.logIn("Bob", "console"),
    await rig.logIn("Bob", "console"),
  ];
  await run(page, '@create brew:sign { Description.name = "a sign" }', "brew:sign");
  await see(page, "#examined", "a sign");
  await bob.ask("@examine it", "a sign");
  await run(other, "@select where is=toad sort=entity", "2 things");
  await bob.ask('@create brew:statue { Description.name = "a statue" }', "brew:statue");

  await run(page, "@tag it old", "brew:sign");
  await run(other, "@tag it warty", /./);
  assert.deepEqual(handles("tag=old"), ["brew:sign"]);
  assert.deepEqual(handles("tag=warty"), ["brew:big-toad", "brew:small-toad"]);
  await bob.ask("@examine it", "a statue");
  await button(page, "Destroy").dblclick();
  await press(page, "Enter");
  await see(page, "#selected", "Nothing is selected");
  assert.deepEqual([handles("sign"), handles("statue")], [[], ["brew:statue"]]);
  await run(page, "@select", "a statue");
  await see(page, "#examined", "a statue");

  await see(other, "#selected", /2 things: brew:big-toad.*brew:small-toad/);
  await button(other, "Change Health.max").click();
  await other.keyboard.type("0\n");
  await see(other, "#examined tr:has-text('Health.max')", "90");
  assert.equal(value("brew:small-toad", "Health.max"), 4);
});

test("a double click, or a key that is held, acts once", async () => {
  const page = await rig.logIn("Bob", "console");
  const spawns = () => audited("Bob", "@spawn").length;
  await run(page, "@select brew:toad", "1 thing");
  await slowDoubleClick(button(page, "Spawn"), () => see(page, "#examined .title", "#"));
  await run(page, "@select brew:toad", "brew:toad");
  assert.equal(spawns(), 1);
  await page.keyboard.down("Alt");
  await page.keyboard.down("n");
  await see(page, "#examined .title", "#");
  await page.keyboard.down("n");
  await page.keyboard.up("Alt");
  await page.keyboard.type("@spawn brew:toad\n@spawn brew:toad\n");
  await run(page, "@select none", "0 things");
  assert.equal(spawns(), 4, "a line that is typed twice runs twice");

  saveTree("brew:twice", "Old");
  await page.getByRole("link", { name: "Trees" }).click();
  await page.locator("#new-key:focus").waitFor();
  await openTree(page, "twice");
  await press(page, "End");
  await button(page, "Delete").dblclick();
  await button(page, "Save").dblclick();
  await press(page, "Control+s", "Control+s");
  await hear(page, "Saved already");
  await badge(page, "live");
  assert.equal(rig.json("@tree show brew:twice").nodes.length, 2);
  assert.deepEqual(
    audited("Bob", "save twice").map((it) => it.outcome),
    ["done"],
  );
});

test("the console's help and `@describe` offer only what works there", async () => {
  const bob = await rig.telnet("Bob");
  rig.ctl("@teleport Bob to brew:cave");
  const page = await rig.logIn("Bob", "console");
  for (const line of ["help", "help commands", "help search room"]) {
    await run(page, line, "@dig");
    const answer = await page.locator("#answers > :last-child").textContent();
    assert.doesNotMatch(answer, /(^|, |\n {0,2})(look|say|settings)\b|\sinventory\s/, line);
  }
  await run(page, "help look", "`look` works only in the game.");
  await bob.ask("help", "inventory");

  await page.keyboard.type("@describe here\n");
  await page.locator("#description:focus").waitFor();
  await page.keyboard.type('Damp = "wet" \\.\nDark.');
  await assertAccessible(page);
  await press(page, "Tab", "Enter");
  await see(page, "#answers > :last-child", "brew:cave");
  assert.equal(value("brew:cave", "Description.long"), 'Damp = "wet" \\.\nDark.');

  // By any other way, it is refused before it asks, and the player's window is left alone.
  await run(page, "@alias d @describe", /./);
  await run(page, "d here", /^The editor opens only in the game/);
  await bob.ask("say not an answer", "You say");
});

test("the tree editor follows the live tree, and closes and deletes one", async () => {
  saveTree("brew:fickle", "First");
  const page = await rig.logIn("Bob", "trees");
  await openTree(page, "fickle");
  await badge(page, "live");
  saveTree("brew:fickle", "Second");
  await badge(page, "out of date");
  await assertAccessible(page);
  await button(page, "Open the live version").click();
  await badge(page, "live");
  assert.equal(await page.inputValue("#port-doc"), "Second");
  // As after a save whose answer was lost.
  await writeDoc(page, "Alike");
  await badge(page, "not saved");
  saveTree("brew:fickle", "Alike");
  await comeBack(page);
  await badge(page, "live");

  rig.ctl("@tree destroy brew:fickle");
  await comeBack(page);
  await badge(page, "deleted");
  await button(page, "Save").click();
  await button(page, "Make it again").click();
  await badge(page, "live");

  await button(page, "Delete tree").click();
  saveTree("brew:fickle", "Third");
  await button(page, "Delete it").click();
  await hear(page, "has changed since");
  await comeBack(page);
  await badge(page, "out of date");
  await button(page, "Delete tree").click();
  await see(page, "#question", "Somebody has changed it");
  await button(page, "Delete it").click();
  await hear(page, "Deleted brew:fickle");
  assert.deepEqual(rig.json("@tree list fickle"), []);
  await page.getByRole("link", { name: "Console" }).click();
  await run(page, "@undo", "fickle");
  assert.equal(rig.json("@tree show brew:fickle").tree.doc, "Third");
  await page.getByRole("link", { name: "Trees" }).click();

  await page.locator("#tree-filter").fill("");
  await openTree(page, "croak");
  await writeDoc(page, "Never saved");
  await button(page, "Close tree").click();
  await button(page, "Drop them").click();
  await page.reload();
  await page.locator("#no-draft").waitFor();
});

test("a fault in a tree that was saved in the game names its node", async () => {
  const divide = { set: { value: "1 / ($user.Health.max - $user.Health.max)", result: "$n" } };
  const guarded = { fallback: [{ fail: true }, { if: { test: "true", then: ["true", divide] } }] };
  const tree = { on: "ItemUsed.item", for: "urn", do: ["true", guarded] };
  rig.ctl('@create brew:urn { Item = {}, Description.name = "an urn", Position = "field" }');
  rig.ctl(`@tree save ${JSON.stringify({ key: "brew:crack", tree })}`);
  const { path } = rig.json("@tree show brew:crack").nodes.find(({ name }) => name === "set");
  const pat = await rig.telnet("Pat");
  rig.ctl("@teleport Pat to brew:field");
  await pat.ask("get urn\r\nuse urn", "something went wrong");
  const page = await rig.logIn("Ada", "admin");
  await see(page, "#troubles", `(node ${path} of brew:crack)`);
  assert.doesNotMatch(await page.locator("#troubles").textContent(), /\.toml|node.*node/);
});

test("a save with no network shows as waiting, and is made once the link is back", async () => {
  saveTree("brew:patient", "Old");
  const cable = await Cable.to(rig.game.port);
  try {
    const page = await rig.logIn("Bob", "trees", undefined, cable.url);
    await openTree(page, "patient");
    await writeDoc(page, "Sent");
    cable.cut();
    await button(page, "Save").click();
    await badge(page, "saving…");
    await see(page, "#status", /Reconnecting.*1 action waiting/);
    await writeDoc(page, "Typed later");
    cable.mend();
    await hear(page, "Saved.");
    await badge(page, "not saved");
    assert.equal(rig.json("@tree show brew:patient").tree.doc, "Sent");
    assert.equal(await page.locator("#status").textContent(), "");

    // The socket stays open, and nothing comes through it.
    cable.isDeaf = true;
    await button(page, "Save").click();
    await see(page, "#status", /^1 action waiting/);
    cable.cut();
    cable.mend();
    await hear(page, "the answer is lost");
    await badge(page, "not saved");

    cable.cut();
    await button(page, "Log out").click();
    await button(page, "Drop them").click();
    await logIn(page, "Ada");
    cable.mend();
    await see(page, "#account", "Ada");
  } finally {
    cable.close();
  }
});

test("nothing of one account is left for the next, and a draft outlasts a lost session", async () => {
  const page = await rig.logIn("Bob", "console");
  await button(page, "Hot-keys").click();
  await page.locator("#bind-key").press("F2");
  await page.locator("#bind-line").fill("@role Bob admin");
  await press(page, "Enter", "Escape");
  await page.getByRole("link", { name: "Trees" }).click();
  await page.locator("#new-key:focus").waitFor();
  await openTree(page, "croak");
  await writeDoc(page, "A secret plot");
  rig.ctl("@kick Bob");
  await page.locator("#login").waitFor();
  assert.doesNotMatch(await page.content(), /secret plot|croak|@role/);
  await logIn(page, "bob");
  await badge(page, "not saved");
  assert.equal(await page.inputValue("#port-doc"), "A secret plot");

  rig.ctl("@kick Bob");
  await logIn(page, "Ada");
  await page.locator("#no-draft").waitFor();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /secret plot/);
  await page.getByRole("link", { name: "Console" }).click();
  await button(page, "Hot-keys").click();
  assert.doesNotMatch(await page.locator("#hotkeys").textContent(), /@role/);
});

test("a page goes when its role or its grant does, and asks for nothing more", async () => {
  await (await rig.telnet("Eve", "create")).ask("quit", "Goodbye");
  const denials = () => audited("Eve", "denied").length;
  rig.ctl("@role Eve admin");
  const page = await rig.logIn("Eve", "admin");
  rig.ctl("@role Eve player");
  await see(page, "#login-problem", "Your role is now player");
  assert.doesNotMatch(await page.content(), /stdlib/);
  assert.ok(denials() <= 1, "only a request that was under way is denied");

  for (const command of ["@json", "@tree"]) rig.ctl(`@grant Eve ${command}`);
  await page.evaluate(() => (location.hash = "trees"));
  await logIn(page, "Eve");
  await page.locator("#no-draft").waitFor();
  const before = denials();
  rig.ctl("@revoke Eve all");
  await comeBack(page);
  await see(page, "#refusal", "This page is for builders and admins.");
  assert.equal(await page.locator(".page:visible").count(), 0);
  await comeBack(page);
  await button(page, "Log out").click();
  await page.locator("#login").waitFor();
  assert.equal(denials(), before + 1);
});
