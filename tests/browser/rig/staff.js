// A game of `stdlib` and a small pack to build in, with an admin, a builder and a player.

import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";

import { launch, open } from "./browser.js";
import { Game } from "./game.js";
import { wav } from "./hamlet.js";
import { Telnet } from "./telnet.js";

const MANIFEST = `name = "brew"\nversion = "0.1.0"\n[dependencies]\nstdlib = "*"\n`;
const DATA = `
[entity.cave]
Room = {}
tags = ["dungeon"]
Description.name = "A cave"

[entity.field]
Room = {}
Description.name = "A field"

[template.toad]
Description.name = "a toad"
Health = { current = 4, max = 4 }

[entity.big-toad]
templates = ["toad"]
Health.max = 9

[entity.small-toad]
templates = ["toad"]

[tree.croak]
params = { near = "entity", times = "whole number" }
do = [
  "$times > 0",
  { if = { test = { chance = 100 }, then = [{ tell = { to = "$near", text = "Croak.\\nCroak." } }] } },
  { fallback = [{ fail = true, refusal = "" }, { set = { value = "$times", result = "$n" } }] },
]
`;

export const PASSWORD = "swordfish";

/** Ada is an admin, Bob builds in `brew`, and Pat plays. A test fails if a page had a problem. */
export function setUp({ hangSeconds, hasTls, stock = ["stdlib"] } = {}) {
  const [pages, players] = [[], []];
  const rig = {
    ctl(line) {
      const { status, stdout, stderr } = rig.game.run(["ctl", line]);
      assert.equal(status, 0, stdout + stderr);
      return stdout;
    },
    json: (line) => JSON.parse(rig.ctl(`@json ${line}`)).value,
    async telnet(name, verb = "connect") {
      players.push(new Telnet(rig.game));
      await players.at(-1).ask(`${verb} ${name} ${PASSWORD}\r\nsay I am in`, "I am in");
      return players.at(-1);
    },
    async open(tool, screen, url = rig.game.url) {
      pages.push(await open(rig.browser, `${url}tools#${tool}`, screen));
      return pages.at(-1);
    },
    async logIn(name, tool, screen, url) {
      const page = await rig.open(tool, screen, url);
      await logIn(page, name);
      await page.locator(".page:not([hidden]), #refusal:not([hidden])").waitFor();
      return page;
    },
  };
  before(async () => {
    rig.game = new Game('game.name = "The Brewery"', hangSeconds);
    if (hasTls) rig.game.addTls();
    rig.game.addStock(...stock);
    const needed = stock.filter((it) => it === "dg-scripts").map((it) => `${it} = "*"\n`);
    rig.game.write("manifests/brew.toml", MANIFEST + needed.join(""));
    rig.game.write("packs/brew/data/brew.toml", DATA);
    rig.game.write("packs/brew/assets/gulp.wav", wav(0.1));
    await rig.game.start();
    for (const name of ["Ada", "Bob", "Pat"]) {
      await (await rig.telnet(name, "create")).ask("quit", "Goodbye");
    }
    ["@role Ada admin", "@role Bob builder", "@grant Bob zone brew"].forEach(rig.ctl);
    rig.browser = await launch();
  });
  afterEach(async () => {
    const problems = pages.flatMap((page) => page.problems);
    players.splice(0).forEach((player) => player.close());
    await Promise.all(pages.splice(0).map((page) => page.context().close()));
    assert.deepEqual(problems, []);
  });
  after(async () => {
    await rig.browser?.close();
    await rig.game?.remove();
  });
  return rig;
}

export async function logIn(page, name, password = PASSWORD) {
  await page.locator("#name:focus").waitFor();
  await page.keyboard.type(name);
  await press(page, "Tab");
  await page.keyboard.type(password);
  await press(page, "Enter");
}

/** Types a line in the console, and waits for its answer. */
export async function run(page, line, answer) {
  await page.locator("#command").fill(line);
  await press(page, "Enter");
  await see(page, "#answers > .echo + :last-child", answer);
}

export async function openTree(page, key) {
  await tabTo(page, "#tree-filter");
  await page.keyboard.type(key);
  await press(page, "Enter");
  await hear(page, "Opened");
}

/** A double click whose second half comes only after `between`, as it does on a fast game. */
export async function slowDoubleClick(locator, between) {
  const { mouse } = locator.page();
  await locator.click();
  await between();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Presses Tab until the focus is there. */
export async function tabTo(page, selector, key = "Tab") {
  for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
    assert.ok(presses < 40, `${key} does not reach ${selector}`);
    await press(page, key);
  }
}

export function see(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/** Waits for the page to say this to a screen reader. */
export function hear(page, text) {
  return see(page, "#news", text);
}
