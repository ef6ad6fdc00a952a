import assert from "node:assert/strict";
import { test } from "node:test";

import { DESK, PHONE, assertAccessible } from "./rig/browser.js";
import { waitFor } from "./rig/game.js";
import { setUp } from "./rig/hamlet.js";
import { button, create, focused, panel, press, see, tap, type } from "./rig/player.js";

const rig = setUp();

const QUIZ = `
pack.command("quiz", function(world, call)
	local first = ask(call.actor, "Tea or coffee? ", { "tea", "<b>coffee</b>" })
	local second = ask(call.actor, "And your name? ")
	world:tell(call.actor, \`{first} for {second}.\`)
end)
`;

test("the login's question and a pack's are answered by a click, and hide the exits", async () => {
  rig.game.write("manifests/quiz.toml", 'name = "quiz"\nversion = "1.0.0"\n');
  rig.game.write("packs/quiz/scripts/main.luau", QUIZ);
  await waitFor("the pack", () => rig.game.status().packs.some((it) => it.name === "quiz"));
  const page = await rig.open();
  await type(page, "Ann");
  await button(page, "no").waitFor();
  await button(page, "yes").dblclick();
  for (const prompt of ["Choose a password", "Repeat the password"]) {
    await page.locator("#prompt", { hasText: prompt }).waitFor();
    await type(page, "swordfish");
  }
  await button(page, "west").waitFor();
  await type(page, "quiz");
  await button(page, "tea").waitFor();
  await assertAccessible(page);
  await page.reload();
  await button(page, "<b>coffee</b>").press("Enter");
  await page.locator("#prompt", { hasText: "your name" }).waitFor();
  assert.equal(await page.locator("#exits:visible, #choices:visible").count(), 0);
  assert.equal(await focused(page), "command");
  await type(page, "me");
  await see(page, "<b>coffee</b> for me.");
  await button(page, "west").waitFor();
});

test("a double click takes one exit, and typing after Enter on a button is not lost", async () => {
  const page = await rig.play("Bea");
  const { x, y } = await button(page, "north closed").boundingBox();
  // The second click is made in the page, so that a slow machine cannot make it a late one.
  await page.evaluate(
    ([clientX, clientY]) => {
      const under = () => document.elementFromPoint(clientX, clientY).closest("button");
      const click = () => new MouseEvent("click", { bubbles: true, detail: 1, clientX, clientY });
      const [first, second, taken] = [click(), click(), under()];
      taken.dispatchEvent(first);
      return new Promise((done) => {
        const again = () => (under() === taken ? setTimeout(again) : done(under()));
        again();
      }).then((other) => other.dispatchEvent(second));
    },
    [x + 20, y + 10],
  );
  await panel(page, "Room").getByText("The Chapel").waitFor();
  await button(page, "south").press("Enter");
  await panel(page, "Room").getByText("The Green").waitFor();
  await button(page, "east").dblclick();
  await panel(page, "Room").getByText("Mill Lane").waitFor();
  await press(button(page, "west"));

  await page.locator("summary", { hasText: "bucket" }).press("Enter");
  await button(page, "Tip over a wooden bucket").press("Enter");
  await page.keyboard.type("count");
  await page.keyboard.press("Enter");
  await see(page, "Counted 1.");
  const echoes = (await page.locator("#log .echo").allTextContents()).slice(1);
  const wanted = ["north", "south", "east", "west", "Tip over: a wooden bucket", "count"];
  assert.deepEqual(echoes, wanted);
});

test("on a short screen an open panel leaves the text and the command line in view", async () => {
  const page = await rig.play("Cal", PHONE);
  for (const [width, height] of [
    [390, 400],
    [740, 340],
  ]) {
    await page.setViewportSize({ width, height });
    for (const [drawer, inside] of [
      ["Place", "#place"],
      ["Self", "#character"],
    ]) {
      await tap(button(page, drawer));
      await page.locator(inside).waitFor();
      for (const [part, least] of Object.entries({ [inside]: 100, "#log": 85, "#command": 20 })) {
        const box = await page.locator(part).boundingBox();
        const isInView = box.y + box.height <= height && box.x + box.width <= width;
        assert.ok(isInView && box.height >= least, `${part} at ${width}: ${JSON.stringify(box)}`);
      }
    }
  }
  await assertAccessible(page);
});

test("two tabs add to each other's map, history, options and hot-keys", async () => {
  const one = await rig.play("Dan", DESK);
  const two = await one.context().newPage();
  await two.goto(rig.game.url);
  await create(two, "Eve");
  for (const [page, way, room, key, [option, value]] of [
    [one, "east", "Mill Lane", "F2", ["Text size", "120"]],
    [two, "west", "The Orchard", "F4", ["Sound volume", "20"]],
  ]) {
    await page.bringToFront();
    await type(page, `go ${way}`);
    await panel(page, "Room").getByText(room).waitFor();
    await button(page, "Options").click();
    await page.getByLabel(option).fill(value);
    await page.locator("#bind-key").press(key);
    await page.locator("#bind-line").fill("count");
    await button(page, "Bind").click();
  }
  for (const page of [one, two]) await page.reload();
  await two.getByRole("img", { name: "3 explored" }).waitFor();
  const [history, options, hotkeys] = await two.evaluate(() =>
    ["history", "options", "hotkeys"].map((it) => JSON.parse(localStorage[`mudhost.${it}`])),
  );
  assert.deepEqual(history, ["go west", "go east"]);
  assert.deepEqual(options, { size: "120", volume: "20" });
  assert.deepEqual(Object.fromEntries(hotkeys), { F2: "count", F4: "count" });
});
