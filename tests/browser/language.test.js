// A German game of `stdlib` and a few rooms.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";

import { DESK, PHONE, assertAccessible, launch, open } from "./rig/browser.js";
import { catalogue } from "./rig/catalogues.js";
import { Game, waitFor } from "./rig/game.js";
import { button, panel, see, type } from "./rig/player.js";

const CONFIG = `
game = { name = "Raumstation", language = "de" }
packs.stdlib = { starting_room = "station:schleuse", starting_items = [] }
`;
const MANIFEST = `name = "station"\nversion = "0.1.0"\n[dependencies]\nstdlib = "*"\n`;
const DATA = `
[entity.schleuse]
Room = { exits = { south = "werkstatt" }, environment = "indoors" }
Description = { name = "Die Schleuse", long = "Hinter dem Schott summt die Lüftung." }

[entity.werkstatt]
Room.exits = { north = "schleuse", down = "lager" }
Description = { name = "Die Werkstatt", long = "Es riecht nach Öl." }

[entity.lager]
Room.exits = { up = "werkstatt" }
Description = { name = "Das Lager", long = "Hier stehen leere Kisten." }

[entity.massband]
Item = {}
Position = "werkstatt"
Description.name = "ein Maßband"
`;
const PASSWORD = "schwertfisch";

let game, browser;
const pages = [];

before(async () => {
  game = new Game(CONFIG);
  game.addStock("stdlib");
  game.write("manifests/station.toml", MANIFEST);
  game.write("packs/station/data/station.toml", DATA);
  await game.start();
  browser = await launch();
});
afterEach(async () => {
  const problems = pages.flatMap((page) => page.problems);
  await Promise.all(pages.splice(0).map((page) => page.context().close()));
  assert.deepEqual(problems, []);
});
after(async () => {
  await browser?.close();
  await game?.remove();
});

const atPrompt = (page, text) => page.locator("#prompt", { hasText: text }).waitFor();
const wordsOf = (text) => text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];

async function visit(screen = DESK) {
  pages.push(await open(browser, game.url, screen));
  await atPrompt(pages.at(-1), "Name");
  return pages.at(-1);
}

async function play(name, screen) {
  const page = await visit(screen);
  await type(page, `erstelle ${name} ${PASSWORD}`);
  await see(page, "Die Schleuse");
  return page;
}

/** The words that can be read or heard, and are in no German catalogue, the rooms or `typed`. */
async function foreignWords(page, typed) {
  const folders = ["host/language/locales/de/host", "host/language/locales/de/web"];
  const texts = [...folders, "packs/stdlib/locales/de"].flatMap((it) => [
    ...catalogue(it).values(),
  ]);
  // Variables, marks and the keys of variants are English.
  const code = /\{[^{}"]*?(\}|->)|\[[\w-]+\]|<[\w-]+[:>]/g;
  const prose = DATA.match(/(?<=(name|long) = )"[^"]*"/g);
  const known = new Set(wordsOf([texts.join(" ").replace(code, " "), ...prose, typed].join(" ")));
  const shown = await page.evaluate(() => {
    const names = ["aria-label", "aria-valuetext", "placeholder", "title", "alt", "data-echo"];
    const parts = [...document.querySelectorAll("body *:not(noscript)")].flatMap((element) => [
      ...[...element.childNodes].map((node) => node.nodeValue),
      ...names.map((name) => element.getAttribute(name)),
    ]);
    return [document.title, ...parts].join(" ");
  });
  return [...new Set(wordsOf(shown))].filter((word) => !known.has(word));
}

test("a German game is played from its banner to its mail, with no English word", async () => {
  const page = await visit();
  assert.equal(await page.getAttribute("html", "lang"), "de");
  await type(page, "Jürgen");
  await type(page, "ja");
  for (const prompt of [/Passwort/, /wiederhol/i]) {
    await atPrompt(page, prompt);
    assert.equal(await page.getByLabel("Passwort").getAttribute("type"), "password");
    await type(page, PASSWORD);
  }
  await see(page, "Die Schleuse");
  const udo = await play("Udo", PHONE);

  await button(page, "Süden").click();
  await page.getByRole("img", { name: "2 erforschte Räume in der Nähe. Norden:" }).waitFor();
  await panel(page, "Raum").getByText("ein Maßband").click();
  await button(page, "Nehmen: ein Maßband").click();
  await panel(page, "Inventar").getByText("ein Maßband").waitFor();
  await page.locator('.map [data-echo="Norden"]').click();
  await page.locator(".place-name", { hasText: "Die Schleuse" }).waitFor();
  await page.fill("#command", "gib mass");
  await page.keyboard.press("Tab");
  assert.equal(await page.inputValue("#command"), "gib Maßband");
  await page.keyboard.type(" an Udo\n");
  await see(udo, /Jürgen gibt dir .*Maßband/);
  await type(udo, "sag Grüß dich");
  await see(page, /Udo sagt.*Grüß dich/);
  for (const line of ["post an Jürgen Danke", "Es passt.", "."]) await type(udo, line);
  await see(page, /Udo.*post/);
  await type(page, "post lies 1");
  await see(page, "Es passt.");

  await button(page, "Optionen").click();
  await button(page, "Mit dem Ziffernblock gehen").click();
  await page.locator("#bind-key").press("Control+ArrowUp");
  assert.equal(await page.inputValue("#bind-key"), "Strg+↑");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Numpad2");
  await page.locator(".place-name", { hasText: "Die Werkstatt" }).waitFor();
  assert.equal(await page.locator("#log .echo").last().textContent(), "Süden");

  for (const it of [page, udo]) {
    const typed = "Raumstation Jürgen Udo Grüß dich Danke Es passt";
    assert.deepEqual(await foreignWords(it, typed), []);
    await assertAccessible(it);
    await type(it, "ende");
    await see(it, "um dich neu zu verbinden");
    assert.deepEqual(await foreignWords(it, typed), []);
  }
});

test("the language's own words for logging in and for `password` hide what follows", async () => {
  const page = await play("Änne");
  const lines = ["VERBINDE Änne hering1", "connect Änne hering2", "paswort hering3", "hering4"];
  // All at once, so that each is sent before the answer to the one before.
  await page.locator("#command").evaluate(
    (input, all) => {
      for (const line of all) {
        input.value = line;
        input.form.requestSubmit();
      }
    },
    [...lines, "passwort hering5"],
  );
  await page.locator("#command[type=password]").waitFor();
  const stored = await page.evaluate(() => {
    document.dispatchEvent(new Event("visibilitychange"));
    return JSON.stringify([localStorage, sessionStorage]);
  });
  assert.match(stored, /erstelle Änne •.*VERBINDE Änne •.*paswort •/);
  assert.doesNotMatch(stored, /hering|schwertfisch/);
  assert.doesNotMatch(await page.content(), /hering[^4]|schwertfisch/);
});

test("the Enter that ends a composition sends nothing, and Tab needs no spaces", async () => {
  const page = await play("Wang");
  const input = await page.context().newCDPSession(page);
  await page.keyboard.type("sag ");
  await input.send("Input.imeSetComposition", { text: "yiba", selectionStart: 4, selectionEnd: 4 });
  await page.keyboard.press("Enter");
  await input.send("Input.insertText", { text: "我的朋友" });
  assert.equal(await page.inputValue("#command"), "sag 我的朋友");
  await page.keyboard.press("Enter");
  await see(page, "我的朋友");
  assert.equal(await page.getByText("yiba").count(), 0);
  await page.fill("#command", "sag 朋");
  await page.keyboard.press("Tab");
  assert.equal(await page.inputValue("#command"), "sag 朋友");
});

test("an action that the player must finish starts its line in the game's language", async () => {
  const page = await play("Vera");
  const wording = "action-verb =\n  .line = benutze { $ref } zum { $verb }\n";
  game.write("locales/de/stdlib.ftl", wording);
  // No thing of `stdlib` offers such an action.
  await page.locator("h1").evaluate(({ dataset }) => {
    Object.assign(dataset, { action: "verb", args: '{"ref": "Seil"}' });
  });
  await waitFor("the line", async () => {
    await page.click("h1");
    return (await page.inputValue("#command")) === "benutze Seil zum ";
  });
});

test("a reload shows an owner's wording as text, and another language with its plurals", async () => {
  const page = await visit();
  const reloadUntil = (title) =>
    waitFor(title, async () => {
      await page.reload();
      return (await page.textContent("#open-options")) === title;
    });
  const markup = '"><b>&amp; $& {{options}}</b>';
  const label = "view-field =\n  .wind_speed = Windstärke\n";
  game.write("locales/de/web.ftl", `${label}options = ${markup.replace(/[{}]+/g, '{"$&"}')}\n`);
  await reloadUntil(markup);
  const title = async () => (await import("./panels/parts.js")).titleOf("wind_speed");
  assert.equal(await page.evaluate(title), "Windstärke");
  const { status, stdout, stderr } = game.run(["check"]);
  assert.equal(status, 0, stdout + stderr);
  assert.doesNotMatch(stdout + stderr, /web\.ftl/);

  game.write(
    "locales/ru/web.ftl",
    `options = Настройки
inventory-coins = { $count ->
    [0] пусто
    [one] { $count } монета
    [few] { $count } монеты
   *[many] { $count } монет
}
`,
  );
  const config = fs.readFileSync(path.join(game.folder, "mudhost.toml"), "utf8");
  game.write("mudhost.toml", config.replace('"de"', '"ru"'));
  await reloadUntil("Настройки");
  const texts = await page.evaluate(async () => {
    const { translate } = await import("./language.js");
    const coins = [0, 1, 3, 11, 121, 112, 1024].map((count) =>
      translate("inventory-coins", { count }),
    );
    const rooms = translate("map-rooms", { count: 21 });
    return [...coins, rooms, translate("map-exit", { exit: "{$room}", room: "$&" })].join("; ");
  });
  const coins = "пусто; 1 монета; 3 монеты; 11 монет; 121 монета; 112 монет; 1\u00a0024 монеты";
  assert.equal(texts, `${coins}; 21 explored rooms nearby.; {$room}: $&.`);
});
