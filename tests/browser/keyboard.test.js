import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "./rig/browser.js";
import { waitFor } from "./rig/game.js";
import { setUp } from "./rig/hamlet.js";
import { button, focused, panel, see, type } from "./rig/player.js";

const rig = setUp();

/** The command line after each of these keys. */
async function press(page, ...keys) {
  const lines = [];
  for (const key of keys) {
    await page.keyboard.press(key);
    lines.push(await page.inputValue("#command"));
  }
  return lines;
}

test("history goes by what has been typed so far, and outlives the page", async () => {
  const page = await rig.play("Ann");
  for (const line of ["say one", "count", "say two"]) await type(page, line);
  await see(page, '"two"');
  await page.reload();
  await panel(page, "Room").waitFor();
  const all = await press(page, "ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown");
  assert.deepEqual(all, ["say two", "count", "say two", ""]);
  const some = await press(page, "s", "ArrowUp", "ArrowUp", "ArrowUp", "Escape");
  assert.deepEqual(some, ["s", "say two", "say one", "say one", ""]);
});

test("Tab completes commands, things and words, and is no trap", async () => {
  const page = await rig.play("Bea");
  for (const [typed, completed] of [
    ["cou", "count"],
    ["get bu", "get bucket"],
    ["say thatc", "say thatched"],
  ]) {
    await page.fill("#command", typed);
    assert.deepEqual(await press(page, "Tab"), [completed]);
    assert.equal(await focused(page), "command");
  }
  await press(page, "Tab");
  assert.equal(await focused(page), "send");
});

test("Tab completes what a typed command takes next", async () => {
  const page = await rig.play("Bel");
  await page.fill("#command", "lend ");
  assert.deepEqual(await press(page, "Tab"), ["lend bucket"]);
  await page.keyboard.type(" u");
  assert.deepEqual(await press(page, "Tab"), ["lend bucket until"]);
  await page.keyboard.type(" ");
  const times = await press(page, "Tab", "Tab");
  assert.deepEqual(times, ["lend bucket until dawn", "lend bucket until dusk"]);
  await press(page, "Enter");
  await see(page, "The bucket is due in the evening.");
});

test("a paste runs its whole lines in order", async () => {
  const page = await rig.play("Cal");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("count\r\ncount\nsay unfinished"));
  assert.deepEqual(await press(page, "Control+v"), ["say unfinished"]);
  await see(page, "Counted 2.");
});

test("a hot-key and a theme are chosen by keyboard, and remembered", async () => {
  const page = await rig.play("Dan");
  await button(page, "Options").press("Enter");
  await page.getByLabel("Theme").press("End");
  await page.locator("#bind-key").focus();
  await press(page, "x");
  await page.getByText("That key is needed for typing.").waitFor();
  await press(page, "F2", "Tab");
  await page.keyboard.type("count\n");
  await assertAccessible(page);
  await press(page, "Escape");
  assert.equal(await focused(page), "open-options");
  assert.deepEqual(await press(page, "x", "Escape"), ["x", ""]);

  await page.reload();
  await panel(page, "Room").waitFor();
  assert.deepEqual(await press(page, "a", "F2"), ["a", "a"]);
  await see(page, "Counted 1.");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
  await button(page, "Options").press("Enter");
  await button(page, "Remove F2").press("Enter");
  await press(page, "Escape", "F2");
  await type(page, "say done");
  await see(page, '"done"');
  assert.equal(await page.getByText("Counted 2.").count(), 0);
});

test("focus stays where it is, or beside what has gone", async () => {
  const [page, other] = [await rig.play("Eve"), await rig.play("Fay")];
  await button(page, "west").press("Enter");
  await button(page, "south").waitFor();
  assert.equal(await focused(page), "exits");
  await button(page, "east").press("Enter");
  await button(page, "west").waitFor();
  assert.match(await focused(page), /east$/);

  await page.locator("summary", { hasText: "spoon" }).press("Enter");
  await press(page, "Tab");
  await type(other, "say hello");
  await see(page, "Fay says");
  assert.equal(await focused(page), "Take a wooden spoon");
  await press(page, "Enter");
  await see(page, "You take the spoon.");
  assert.equal(await focused(page), "Room");
});

test("a screen reader is told of new text once, and of nothing else", async () => {
  const page = await rig.play("Gus");
  await page.evaluate(() => {
    const spoken = (node) =>
      node.ariaHidden ? "" : (node.nodeValue ?? [...node.childNodes].map(spoken).join(""));
    window.spoken = [];
    const observer = new MutationObserver((changes) => {
      const nodes = changes.flatMap((it) =>
        it.type === "childList" ? [...it.addedNodes] : [it.target],
      );
      window.spoken.push(...nodes.map(spoken).filter(Boolean));
    });
    for (const region of document.querySelectorAll("[aria-live=polite], [role=status]")) {
      observer.observe(region, { childList: true, characterData: true, subtree: true });
    }
  });
  for (const line of ["hurt 1", "get bucket", "paint"]) await type(page, line);
  await see(page, "A map of three rooms.");
  const [first, second, third, ...rest] = await page.evaluate(() => window.spoken);
  assert.deepEqual([first, second, rest], ["Ouch.", "You take the bucket.", []]);
  assert.match(third, /^Black Red .*\nA map of three rooms\.$/);
  // Every colour that a pack can use is on the page.
  await assertAccessible(page);
});

test("text that arrives leaves a reader's place alone", async () => {
  const [page, other] = [await rig.play("Hal"), await rig.play("Ivy")];
  for (let count = 0; count < 30; count++) await type(page, "count");
  await see(page, "Counted 30.");
  const log = page.getByRole("log");
  const isAtEnd = () => log.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight < 4);
  await waitFor("the end", isAtEnd);
  await press(page, "PageUp");
  const place = await log.evaluate((it) => it.scrollTop);
  await type(other, "say later");
  await button(page, "New text below").waitFor();
  assert.deepEqual([await log.evaluate((it) => it.scrollTop), await isAtEnd()], [place, false]);
  await button(page, "New text below").click();
  await waitFor("the end", isAtEnd);
});

test("a flood of text is followed to its end, and only the latest is kept", async () => {
  const page = await rig.play("Jan");
  for (const word of ["first", "second", "third", "fourth"]) await type(page, `ramble ${word}`);
  const log = page.getByRole("log");
  const isAtEnd = (it) =>
    it.lastChild.textContent === "fourth 2000." &&
    it.scrollHeight - it.scrollTop - it.clientHeight < 4;
  await waitFor("the end", () => log.evaluate(isAtEnd));
  assert.equal(await log.evaluate((it) => it.childElementCount), 5000);
});
