// The tree editor, by keyboard alone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible } from "./rig/browser.js";
import { hear, openTree, press, see, setUp, tabTo } from "./rig/staff.js";

const rig = setUp();

const type = (page, text) => page.keyboard.type(text);

async function fill(page, ports) {
  for (const [port, value] of Object.entries(ports)) {
    await tabTo(page, `#port-${port}`);
    await type(page, value);
  }
  await press(page, "Enter");
  await page.locator("[role=treeitem]:focus").waitFor();
}

async function insert(page, name, ports) {
  await press(page, "+");
  await type(page, name);
  await press(page, "Enter");
  await hear(page, `Inserted ${name},`);
  if (ports) await fill(page, ports);
}

/** The rows that show, each with a dash for a level, and the focused one starred. */
function outline(page) {
  return page.getByRole("treeitem").evaluateAll((items) =>
    items
      .map((item) => {
        const mark = item === document.activeElement ? "*" : "";
        return "-".repeat(item.ariaLevel - 1) + item.querySelector("strong").textContent + mark;
      })
      .slice(1)
      .join(" "),
  );
}

test("a builder makes the three-charge potion, and a telnet player drinks it", async () => {
  const page = await rig.logIn("Bob", "console");
  await type(
    page,
    '@template brew:potion { tags = ["drink"], Item.weight = 1, Charges.left = 3, Description.name = "a blue potion" }\n',
  );
  await see(page, "#examined", "Charges.left");
  await tabTo(page, 'a[href="#trees"]', "Shift+Tab");
  await press(page, "Enter");
  await page.locator("#new-key:focus").waitFor();
  await assertAccessible(page);
  await type(page, "brew:drink\n");
  await page.locator("#port-on:focus").waitFor();
  await type(page, "itemused.i");
  await press(page, "ArrowDown", "Enter");
  await fill(page, { for: "potion" });

  // The catalogue is searched by what a node does, too.
  await press(page, "+");
  await type(page, "cooldown");
  await see(page, "#node-list", "start_cooldown");
  await assertAccessible(page);
  await press(page, "Escape");

  await insert(page, "in_place");
  await see(page, "#node-mistakes", "entity");
  await type(page, "$usr");
  await see(page, "#node-mistakes", "$usr");
  assert.equal(await page.locator("#port-entity").getAttribute("aria-invalid"), "true");
  await press(page, "Backspace", "ArrowDown");
  await see(page, "#port-entity-list [aria-selected=true]", "$user");
  await assertAccessible(page);
  await press(page, "Enter");
  await fill(page, { tag: "dungeon", refusal: "It works only in a dungeon." });
  await insert(page, "not");
  await press(page, "Enter");
  await fill(page, { refusal: "You can't drink in a fight." });
  await insert(page, "in_combat", { entity: "$user" });
  await press(page, "ArrowLeft");
  await insert(page, "cooldown_ready", {
    entity: "$user",
    name: "potion",
    refusal: "It is too soon.",
  });
  await insert(page, "use_charge");
  await type(page, "$self");
  await fill(page, { refusal: "The bottle is empty." });
  await insert(page, "heal", {
    target: "$user",
    amount: "$user.Health.max / 4",
    result: "$healed",
  });
  await insert(page, "start_cooldown", { entity: "$user", name: "potion", seconds: "3" });
  await insert(page, "tell", { to: "$user", text: "You sip, and regain {round($healed)} health." });
  await insert(page, "sound", { at: "$user", name: "gulp.wav", text: "Gulp." });

  const pat = await rig.telnet("Pat");
  rig.ctl("@tick pause");
  rig.ctl("@poke Pat Health { current = 10, max = 100, regeneration = 0 }");
  await press(page, "Control+Enter");
  await hear(page, "It would refuse: It works only in a dungeon.");
  await page.getByRole("treeitem", { name: /^heal.*Trial: not run/ }).waitFor();
  rig.ctl("@teleport Pat to brew:cave");
  await tabTo(page, "summary");
  await press(page, "Enter");
  await tabTo(page, "#trial-values [name=user]");
  await type(page, "Pat\n");
  await hear(page, "Pat would be told: You sip, and regain 25 health.");
  await page.getByRole("treeitem", { name: /^heal.*succeeded, \$healed = 25/ }).waitFor();
  assert.match(rig.ctl("@examine Pat"), /Health.current = 10\b/);
  assert.deepEqual(rig.json("@tree list brew:drink"), []);
  assert.doesNotMatch(rig.ctl("@log"), /no asset/);
  await assertAccessible(page);
  await press(page, "Escape", "Control+s");
  await hear(page, "brew:drink is live");
  assert.match(rig.ctl("@audit 5 save"), /Bob.*@tree save/);

  const [potion] = rig.json("@spawn brew:potion");
  rig.ctl(`@teleport ${potion} to brew:cave`);
  await pat.ask("get potion", "blue potion");
  for (let sip = 0; sip < 3; sip++) {
    await pat.ask("drink potion", "You sip, and regain 25 health.");
    await pat.ask("drink potion", "It is too soon.");
    rig.ctl("@tick step 100");
  }
  await pat.ask("drink potion", "The bottle is empty.");
  rig.ctl("@teleport Pat to brew:field");
  await pat.ask("drink potion", "It works only in a dungeon.");
  rig.ctl("@tick resume");
});

test("the tree view has the keys of the ARIA pattern, and rearranges by keyboard", async () => {
  const page = await rig.logIn("Bob", "trees");
  await openTree(page, "croak");
  const steps = [
    ["End", "-check -if --test ---chance --then ---tell --else -fallback --fail --set*"],
    ["ArrowLeft ArrowLeft", "-check -if --test ---chance --then ---tell --else -fallback*"],
    ["Home i ArrowLeft", "-check -if* -fallback"],
    [
      "* ArrowRight ArrowDown",
      "-check -if --test ---chance* --then ---tell --else -fallback --fail --set",
    ],
    [
      "Shift+ArrowDown",
      "-check -if --test --then ---chance* ---tell --else -fallback --fail --set",
    ],
    ["Shift+ArrowLeft", "-check -if --test --then ---tell --else -chance* -fallback --fail --set"],
    [
      "Shift+ArrowRight",
      "-check -if --test --then ---tell --else ---chance* -fallback --fail --set",
    ],
    [
      "Control+x t Control+v",
      "-check -if --test ---chance* --then ---tell --else -fallback --fail --set",
    ],
    ["Home i Delete", "-check -fallback* --fail --set"],
    ["Control+c Control+v", "-check -fallback --fail --set -fallback* --fail --set"],
    [
      "Shift+ArrowUp Shift+ArrowUp Shift+ArrowUp",
      "-fallback* --fail --set -check -fallback --fail --set",
    ],
    ["Control+z Control+z Control+z", "-check -fallback* --fail --set"],
    ["Control+z Control+y", "-check -fallback* --fail --set"],
  ];
  for (const [keys, expected] of steps) {
    await press(page, ...keys.split(" "));
    assert.equal(await outline(page), expected, keys);
  }

  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.locator("[role=treeitem]:focus").waitFor();
  assert.equal(await outline(page), "-check -fallback* --fail --set");
});

test("no key is lost after a dialog, however late the browser reports its closing", async () => {
  const page = await rig.logIn("Bob", "trees");
  await openTree(page, "croak");
  // A busy browser sends `close` after further keys. Here it waits until a dialog is open again.
  await page.evaluate(() => {
    const late = [];
    const hold = (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      late.push(event.target);
    };
    addEventListener("close", hold, { capture: true });
    addEventListener("input", () => {
      if (!document.querySelector("dialog[open]")) return;
      late.splice(0).forEach((dialog) => dialog.dispatchEvent(new Event("close")));
    });
  });
  await press(page, "+", "Escape", "?", "Escape", "+");
  await type(page, "tell\n$near");
  assert.equal(await page.locator("#port-to:focus").count(), 1);
  assert.equal(await page.inputValue("#port-to"), "$near");
  assert.equal((await outline(page)).match(/tell/g).length, 2);

  await tabTo(page, "#tree-filter");
  await press(page, "Enter", "Escape", "Enter", "Tab", "Enter");
  await hear(page, "Opened");
  assert.equal((await outline(page)).match(/tell/g).length, 1);
});

test("saving keeps every node, and asks before it replaces another's change", async () => {
  const page = await rig.logIn("Bob", "trees", PHONE);
  const { nodes, tree } = rig.json("@tree show brew:croak");
  await openTree(page, "croak");
  await assertAccessible(page);
  await press(page, "Enter");
  // Longer than a player's line may be.
  const doc = "<b>é🐸</b> ".repeat(500).trim();
  await tabTo(page, "#port-doc");
  await page.keyboard.insertText(doc);
  for (const line of ["open brew:croak", "set doc Theirs", "save"]) rig.ctl(`@tree ${line}`);
  await press(page, "Control+s");
  await see(page, "#question", "Somebody has changed");
  await assertAccessible(page);
  await press(page, "Tab", "Enter");
  await hear(page, "is live");
  const after = rig.json("@tree show brew:croak");
  // Ports keep the order that reads best in the file.
  const [{ live }] = rig.json("@edits").filter(({ name }) => name === "croak");
  assert.match(live, /test = \{ chance = 100 \}, then = \[\{ tell = \{ to = /);
  assert.deepEqual([after.nodes, after.tree.params, after.tree.doc], [nodes, tree.params, doc]);
});

test("a tree with a mistake, or outside the builder's zones, is not saved", async () => {
  const page = await rig.logIn("Bob", "trees");
  await type(page, "stdlib:mine\n");
  await hear(page, "outside your zones");
  await openTree(page, "croak");
  await insert(page, "tell", { to: "$nobody", text: "Hi." });
  await press(page, "Home", "Control+s");
  await hear(page, "Not saved. It has 1 mistake");
  await see(page, "[role=treeitem]:focus", "$nobody");
});
