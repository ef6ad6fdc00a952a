import assert from "node:assert/strict";
import { test } from "node:test";

import { IS_FIREFOX, PHONE, assertAccessible } from "./rig/browser.js";
import { waitFor } from "./rig/game.js";
import { hamlet, setUp, wav } from "./rig/hamlet.js";
import { button, focused, panel, press, see, tap, type } from "./rig/player.js";

const rig = setUp();
/** For what no browser does differently. */
const ONE_BROWSER = { skip: IS_FIREFOX };

test("the login dialogue hides a password, and nothing keeps one", async () => {
  const page = await rig.open();
  await see(page, "Welcome to The Hamlet");
  assert.equal(await page.title(), "The Hamlet");
  await assertAccessible(page);
  await type(page, "connect Ann herring1");
  await see(page, "Wrong name or password");
  await type(page, "Ann");
  await type(page, "yes");
  for (const prompt of ["Choose a password", "Repeat the password"]) {
    await page.locator("#prompt", { hasText: prompt }).waitFor();
    assert.equal(await page.getByLabel("Password").getAttribute("type"), "password");
    await type(page, "swordfish");
  }
  await see(page, "The Green");
  await page.reload();
  await panel(page, "Room").waitFor();
  const kept = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.match(kept, /connect Ann •/);
  assert.doesNotMatch(kept + (await page.content()), /swordfish|herring1/);
});

test("exits, things and the map can be clicked, and the panels follow the game", async () => {
  const page = await rig.play("Bea");
  await type(page, "hurt 16");
  await page.locator('[role=meter][aria-valuetext="4 of 20"]', { hasText: "low" }).waitFor();
  assert.match(await panel(page, "Effects").textContent(), /bruised, harmful/);

  await panel(page, "Room").getByText("a wooden bucket").first().click();
  await press(button(page, "Tip over a wooden bucket"));
  await see(page, "I tip over the bucket");
  await press(button(page, "Take a wooden bucket"));
  await see(page, "You take the bucket.");
  await panel(page, "Quests").getByText("Done.").waitFor();
  await panel(page, "Inventory").getByText("a wooden bucket").first().click();
  await assertAccessible(page);
  await button(page, "Give a wooden bucket").click();
  assert.equal(await page.inputValue("#command"), "give bucket to ");

  const explored = (count) => page.getByRole("img", { name: `${count} explored` }).waitFor();
  await explored(1);
  await press(button(page, "north closed"));
  await explored(2);
  await press(button(page, "south"));
  await press(page.locator('.map [data-echo="east"]'));
  await explored(3);
  assert.equal(await focused(page), "command");
  await page.reload();
  const map = "3 explored rooms nearby. west: The Green. northwest: The Chapel.";
  await page.getByRole("img", { name: map }).waitFor();
});

test(
  "a swap brings a pack's new view as a plain panel, to a player who stays connected",
  ONE_BROWSER,
  async () => {
    const page = await rig.play("Cal");
    await type(page, "count");
    await see(page, "Counted 1.");
    rig.game.write("packs/libhamlet.so", hamlet(2));
    const weather = panel(page, "Weather");
    await weather.waitFor();
    assert.match(await weather.textContent(), /Sky<b>overcast<\/b>Wind speed12Warningsfogfrost/);
    await waitFor("the picture", () => weather.locator("img").evaluate((it) => it.naturalWidth));
    await assertAccessible(page);
    await type(page, "count");
    await see(page, "Counted 2.");
    assert.equal(await focused(page), "command");
    rig.game.write("packs/libhamlet.so", hamlet(1));
    await weather.waitFor({ state: "detached" });
  },
);

test("another player's words stay text", ONE_BROWSER, async () => {
  const [dan, eve] = [await rig.play("Dan"), await rig.play("Eve")];
  const words = "<img src=x onerror=alert(1)><script>alert(2)</script> &amp;";
  await type(eve, `say ${words}`);
  await see(dan, `Eve says, "${words}"`);
  assert.equal(await dan.locator("#log img, #log script").count(), 0);
});

test("a sound plays as it was last saved, unless the volume is off", async () => {
  const page = await rig.play("Fay");
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.played = [];
    AudioBufferSourceNode.prototype.start = function () {
      window.played.push(Math.round(this.buffer.duration * 100));
      start.call(this);
    };
  });
  const ring = async (volume) => {
    await button(page, "Options").click();
    await page.getByLabel("Sound volume").fill(volume);
    await page.keyboard.press("Escape");
    const rung = page.getByText("The bell rings.");
    const before = await rung.count();
    await type(page, "ring");
    await rung.nth(before).waitFor();
  };
  const played = (last) =>
    waitFor("a sound", () =>
      page.evaluate((it) => window.played.includes(it) && window.played, last),
    );
  await ring("0");
  await ring("50");
  await played(25);
  rig.game.write("packs/hamlet/assets/bell.wav", wav(0.5));
  await ring("50");
  assert.deepEqual(await played(50), [25, 50]);

  await page.evaluate(() => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
      window.music = this;
      return play.call(this);
    };
  });
  await type(page, "chime");
  await waitFor("music", () => page.evaluate(() => window.music?.currentTime > 0));
  assert.deepEqual(await page.evaluate(() => [window.music.loop, window.music.volume]), [
    true,
    0.25,
  ]);
  // A second view of `Char.Vitals` adds its bar to the first's.
  await page.getByRole("meter", { name: "Experience" }).waitFor();
  await page.getByRole("meter", { name: "Health" }).waitFor();
  await type(page, "chime stop");
  await waitFor("silence", () => page.evaluate(() => window.music.paused));
});

test("on a phone the panels are drawers, and the text stays in view", async () => {
  const page = await rig.play("Gus", PHONE);
  await assertAccessible(page);
  assert.equal(await panel(page, "Room").isVisible(), false);
  for (const [drawer, inside] of [
    ["Self", "Inventory"],
    ["Place", "Room"],
  ]) {
    await tap(button(page, drawer));
    await panel(page, inside).waitFor();
    await assertAccessible(page);
  }
  await press(button(page, "west"));
  await panel(page, "Room").getByText("The Orchard").waitFor();
  const [log, box] = await Promise.all(
    ["#log", "#command"].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(log.height > 150 && box.y + box.height < PHONE.viewport.height);
  await press(button(page, "east"));
  await tap(panel(page, "Room").getByText("a wooden bucket").first());
  await press(button(page, "Take a wooden bucket"));
  await panel(page, "Room").waitFor({ state: "hidden" });
  await tap(button(page, "Options"));
  await assertAccessible(page);
});
