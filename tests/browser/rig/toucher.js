// Somebody who plays the stock game on a phone, by touch alone. Dice differ from run to run, so
// they fight, rest, die and try again as a person would.

import assert from "node:assert/strict";

import { button, press, see, tap } from "./player.js";

/** How often anything is tried before the game counts as stuck. */
const TRIES = 80;

/** Each room that it needs, with the one before it from the square, the way there and the way back. */
const WAYS = {
  "The Patient Heron": ["The village square", "north", "south"],
  "The cistern": ["The village square", "down", "up"],
  "The market": ["The village square", "west", "east"],
  "The inn's cellar": ["The Patient Heron", "down", "up"],
  "The ale vault": ["The inn's cellar", "east", "west"],
  "The rats' nest": ["The ale vault", "north", "south"],
  "The shrine of three": ["The market", "north", "south"],
  "West Lane": ["The market", "west", "east"],
  "Gammer Tansy's hut": ["West Lane", "north", "south"],
  "The practice yard": ["West Lane", "south", "north"],
  "The west gate": ["West Lane", "west", "east"],
  "The west road": ["The west gate", "west", "east"],
  "The crossroads": ["The west road", "west", "east"],
  "The causeway": ["The crossroads", "south", "north"],
  "The reed beds": ["The causeway", "south", "north"],
  "The eel pool": ["The reed beds", "east", "west"],
  "The sunken boat": ["The reed beds", "west", "east"],
};

function firstStep(from, to) {
  for (let room = to; WAYS[room]; room = WAYS[room][0]) {
    if (WAYS[room][0] === from) return WAYS[room][1];
  }
  return WAYS[from]?.[2] ?? assert.fail(`lost in ${from}`);
}

/** Runs in the page, and notes what it sends and how much of that has been answered. */
export function watchSocket() {
  const { send } = WebSocket.prototype;
  window.traffic = { lines: [], sent: 0, answered: 0 };
  WebSocket.prototype.send = function (frame) {
    const { type, id, text } = JSON.parse(frame);
    if (type === "line") window.traffic.lines.push(text);
    if (id) window.traffic.sent = id;
    if (type === "hello") {
      this.addEventListener("message", ({ data }) => {
        for (const it of JSON.parse(data))
          window.traffic.answered = it.answered ?? window.traffic.answered;
      });
    }
    send.call(this, frame);
  };
}

export class Toucher {
  #page;
  #game;
  #waits = 0;

  /** The game is paused, and each of its ticks is a second. */
  constructor(page, game) {
    this.#page = page;
    this.#game = game;
  }

  async presses(locator) {
    await press(locator);
    await this.#page.waitForFunction(() => window.traffic.answered >= window.traffic.sent);
  }

  /** One of the buttons above the command line, if it is there. */
  async tries(title) {
    const found = button(this.#page.locator("main"), title);
    return (await found.count()) > 0 && (await this.presses(found), true);
  }

  /** One of a thing's buttons, if any thing in a panel has it. `target` is the second thing. */
  async triesOn(title, thing, target) {
    const page = this.#page;
    const found = `button[aria-label^="${title} "][aria-label*="${thing}"]`;
    const row = page.locator(`details:has(${found})`).first();
    if ((await row.count()) === 0) return false;
    const side = await row.evaluate((it) => it.closest("aside").id);
    if (!(await row.isVisible())) await tap(page.locator(`.drawer[aria-controls=${side}]`));
    const own = row.locator(found).first();
    if (!(await own.isVisible())) await tap(row.locator("summary"));
    if (target) await press(own, "#targets[open]");
    await this.presses(target ? button(page.locator("#targets"), target) : own);
    return true;
  }

  async does(title, thing, target) {
    assert.ok(await this.triesOn(title, thing, target), `no "${title}" for ${thing}`);
  }

  async waits(seconds) {
    const mark = `mark ${++this.#waits}.`;
    for (const line of [`@tick step ${seconds}`, `@announce ${mark}`]) {
      assert.equal(this.#game.run(["ctl", line]).status, 0);
    }
    await see(this.#page, mark);
  }

  async until(what, isDone, once) {
    for (let left = TRIES; !(await isDone()); left--) {
      assert.ok(left > 0, `could not ${what}`);
      await once();
    }
  }

  /** Whether a view's panel says this. */
  async reads(view, words) {
    return (await this.#page.locator(`.panel[data-key=${view}]`).textContent()).includes(words);
  }

  async isFighting() {
    return (await button(this.#page, "Flee").count()) > 0;
  }

  #health() {
    const meter = this.#page.locator(".gauge[data-key=hp]");
    return meter.evaluate((it) => it.ariaValueNow / it.ariaValueMax);
  }

  /** Sees out any fight, and then waits until it is well. */
  async recovers() {
    const isWell = async () => !(await this.isFighting()) && (await this.#health()) > 0.9;
    let rounds = 0;
    await this.until("recover", isWell, async () => {
      if (!(await this.isFighting())) return this.waits(10);
      if ((await this.#health()) < 0.5) await this.triesOn("Eat", "a");
      if (!(await this.tries("Dodge")) && rounds++ % 6 === 0) await this.tries("bash");
      await this.waits(2);
    });
  }

  async walksTo(goal) {
    const here = () => this.#page.locator(".place-name").textContent();
    const isThere = async () => (await here()) === goal;
    await this.until(`reach ${goal}`, isThere, async () => {
      if (await this.isFighting()) return this.recovers();
      const exit = this.#page.locator(`#exits [data-key=${firstStep(await here(), goal)}]`);
      await ((await exit.count()) > 0 ? this.presses(exit) : this.tries("Search"));
    });
  }

  /** Kills a creature and takes what it leaves, until a panel has these words. */
  async hunts(room, creature, [view, words]) {
    await this.until(
      `get "${words}"`,
      () => this.reads(view, words),
      async () => {
        await this.walksTo(room);
        if (!(await this.triesOn("Attack", creature))) await this.waits(20);
        await this.recovers();
        // A quest may notice only a moment later.
        const hasLooted =
          (await this.triesOn("Take all from", "dead")) || (await this.tries("Loot"));
        if (hasLooted) await this.waits(1);
      },
    );
  }

  async talksTo(room, person, answer) {
    await this.walksTo(room);
    await this.does("Talk to", person);
    await see(this.#page, answer);
  }
}
