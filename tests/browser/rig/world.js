// Building in the world editor, by keyboard alone.

import assert from "node:assert/strict";

import { hear, press } from "./staff.js";

/** Presses Tab, or Shift and Tab, until the focus is there. */
export async function reach(locator) {
  const where = (node) => {
    const { activeElement } = document;
    if (node === activeElement) return "";
    if (!node.isConnected) return "redrawn";
    return node.compareDocumentPosition(activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
      ? "Shift+Tab"
      : "Tab";
  };
  let node = await locator.elementHandle();
  for (let presses = 0, key; (key = await node.evaluate(where)); presses++) {
    assert.ok(presses < 90, `Tab does not reach ${locator}`);
    // News from the game, such as of an export, redraws the page.
    if (key === "redrawn") node = await locator.elementHandle();
    else await press(locator.page(), key);
  }
}

export async function push(page, name) {
  const within =
    (await page.locator("dialog[open]").count()) > 0 ? page.locator("dialog[open]") : page;
  await reach(within.getByRole("button", { name, exact: true }));
  await press(page, "Enter");
}

/** `true` ticks a box, and `{ pick }` types that and takes the first thing offered. */
export async function enter(field, value) {
  const page = field.page();
  await reach(field);
  if (value === true) return press(page, "Space");
  if (await field.evaluate((it) => it.matches("select"))) return page.keyboard.type(value);
  await press(page, "Control+A", "Delete");
  await page.keyboard.insertText(value.pick ?? value);
  if (!value.pick) return;
  await page.locator(".picker [aria-selected=true]").waitFor();
  await press(page, "Enter");
}

/** Fills in the dialog that has this title, and waits for the news of its outcome. */
export async function answer(page, title, answers, button, news) {
  const dialog = page.getByRole("dialog", { name: title });
  await dialog.waitFor();
  for (const [label, value] of Object.entries(answers)) {
    await enter(dialog.getByLabel(label, { exact: true }), value);
  }
  await push(page, button);
  if (news) await hear(page, news);
}

/** Says yes to a question that has these words. */
export async function confirm(page, words, button, news) {
  await page.locator("#question[open]", { hasText: words }).waitFor();
  await push(page, button);
  if (news) await hear(page, news);
}

export async function make(page, kind, answers) {
  await push(page, `New ${kind}`);
  await answer(page, `A new ${kind}`, answers, "Make it", `Made ${Object.values(answers)[0]}.`);
}

/** Through the list's search. */
export async function openThing(page, name) {
  await enter(page.locator("#thing-search"), name);
  await press(page, "Enter");
  await hear(page, `Opened ${name}.`);
}

/** A field of the form, by its path in the entry. */
export function field(page, path) {
  return page.locator(`#parts [name="${path}"]`);
}

export async function save(page) {
  await page.locator("#news").evaluate((it) => it.replaceChildren());
  await press(page, "Control+S");
  await hear(page, "Saved ");
}

/** The zone of docs/world-editor.md. */
export async function buildMill(page) {
  await push(page, "Make the first room");
  await answer(page, "A new room", { Name: "The mill yard" }, "Make it", "Made The mill yard.");
  await enter(field(page, "Description.long"), "Chaff blows about the cobbles.");
  await save(page);
  await push(page, "Dig…");
  const mill = { Exit: "north", "Name of the new room": "The mill", "With a door": true };
  await answer(page, "Dig from The mill yard", mill, "Dig", "Dug The mill,");
  await reach(page.locator("#map [aria-current]"));
  await press(page, "Shift+PageUp");
  await answer(
    page,
    "Dig from The mill",
    { "Name of the new room": "The loft" },
    "Dig",
    "Dug The loft,",
  );

  await make(page, "creature", { Name: "a grey rat" });
  await enter(field(page, "Health.max"), "5");
  await save(page);
  await make(page, "item", { Name: "a sack of grain", "Stock it in the room": { pick: "loft" } });
  await make(page, "item", { Name: "a loaf of bread", "Worth, in coins": "3" });
  await make(page, "shop", {
    "Name of its keeper": "the miller",
    "Stock it in the room": { pick: "The mill" },
    "It sells": { pick: "loaf" },
  });

  await make(page, "quest", {
    Name: "The lost sack",
    "What the player is told to do first": "Find the sack in the loft.",
  });
  await push(page, "Add to stages");
  await enter(field(page, "Quest.stages.1.name"), "return");
  await enter(field(page, "Quest.stages.1.task"), "Give the sack to the miller.");
  await save(page);
  const miller = { "The creature": { pick: "miller" } };
  await push(page, "Add: It starts by");
  await answer(
    page,
    "Who offers",
    { ...miller, "It says": "Fetch my sack, would you?" },
    "Save",
    "lost-sack-offer",
  );
  await push(page, "Add: Stage first is done by");
  await answer(page, "The stage first", { "What the player does": "Picking" }, "Next");
  await answer(page, "Picking up", { "The item": { pick: "sack" } }, "Save", "lost-sack-first");
  await push(page, "Add: Stage return is done by");
  await answer(page, "The stage return", { "What the player does": "Giving" }, "Next");
  await answer(
    page,
    "Giving an item",
    { ...miller, "The item": { pick: "sack" } },
    "Save",
    "lost-sack-return",
  );
  await push(page, "Add: Its reward");
  await answer(page, "The reward", { Coins: "10", Experience: "50" }, "Save", "lost-sack-reward");
}
