// The open entry: its draft, which the game checks as it is typed, and saving it.

import { element } from "../../dom.js";
import { keepWork, keptWork } from "../account.js";
import { agree, complain, count, perform, queue, say } from "../parts.js";
import { ask } from "./dialog.js";
import { Form } from "./form.js";
import { followStages } from "./stages.js";
import { DESCRIPTION, kindOf } from "./stock.js";
import { differences, merge, same } from "./values.js";
import { button, redraw } from "./widgets.js";

/**
 * @import {Fact, Mistake} from "./form.js"
 * @import {Preview} from "./preview.js"
 * @import {Entry, Shown, Zone} from "./zone.js"
 * @typedef {{zone: string, shown: Shown, entry: Entry}} KeptDraft
 * @typedef {object} Surroundings
 * @property {Preview} preview
 * @property {() => Promise<unknown>} saved
 * @property {() => void} refused
 * @property {() => Promise<unknown>} remove
 */

const CHECK_DELAY_MS = 350;

export function keptDraft() {
  return keptWork("entry", /** @type {KeptDraft | null} */ (null));
}

export class Sheet {
  /** @type {Fact[]} */
  inherited = [];
  title = element("h2", { id: "entry-title", class: "title", tabindex: -1 });
  head = element("div", { id: "entry-head" });
  #state = element("span", { id: "entry-state", class: "badge", role: "status" });
  #warning = element("div", { class: "warning" });
  #mistakes = 0;
  #timer = 0;
  #checks = 0;
  #isClosed = false;
  #inOrder = queue();
  #around;

  /**
   * @param {Zone} zone
   * @param {Shown} shown The entry as the draft began from it.
   * @param {Surroundings} around
   * @param {Entry} [entry]
   */
  constructor(zone, shown, around, entry = shown.entry) {
    this.zone = zone;
    this.shown = shown;
    this.entry = entry;
    this.key = shown.key;
    this.section = shown.section;
    this.kind = this.#kindNow();
    this.#around = around;
    this.form = new Form(this, () => this.#changed());
    const about = `${this.kind.one}${this.section === "entity" ? "" : ` ${this.section}`} `;
    this.head.append(
      element("div", { class: "head" }, this.title, this.#state),
      element(
        "div",
        { class: "head" },
        element("p", { class: "hint" }, about, element("code", {}, this.key)),
        button("Save", () => this.saveOnce(), {
          class: "primary",
          "aria-keyshortcuts": "Control+S",
        }),
        button("Revert", () => this.#revert()),
        button("Delete", around.remove),
      ),
      this.#warning,
    );
    this.#showState();
  }

  #kindNow() {
    return kindOf(this.zone.things.get(this.key) ?? { has: [], section: this.section });
  }

  get isSaved() {
    return same(this.entry, this.shown.entry) && this.form.clashes === 0;
  }

  get name() {
    const own = this.zone.read(this.entry, DESCRIPTION, "name");
    return typeof own === "string" && own ? own : this.zone.nameOf(this.key);
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    keepWork("entry", undefined);
  }

  #changed() {
    this.#showState();
    clearTimeout(this.#timer);
    this.#checks++;
    this.#timer = setTimeout(() => this.check().catch(complain), CHECK_DELAY_MS);
  }

  #showState() {
    if (this.#isClosed) return;
    const [mistakes, { zone, shown, entry, isSaved }] = [this.#mistakes + this.form.clashes, this];
    const words = mistakes > 0 ? count(mistakes, "mistake") : isSaved ? "saved" : "not saved";
    if (this.#state.textContent !== words) this.#state.textContent = words;
    this.#state.dataset.mood = mistakes > 0 ? "bad" : isSaved ? "good" : "";
    this.title.textContent = this.name;
    keepWork("entry", isSaved ? undefined : { zone: zone.key, shown, entry });
  }

  /** Asks the game about the draft: its mistakes, what it inherits, and what a player would see. */
  async check() {
    const [turn, { key, section, entry }] = [++this.#checks, this];
    clearTimeout(this.#timer);
    const visit = await this.#around.preview.request(this);
    const changes = [{ key, section, entry, revision: this.shown.revision }];
    const answer = await this.zone.session.ask("@entry check", { changes, visit });
    if (turn !== this.#checks || this.#isClosed) return;
    if (!same(answer.inherited[0], this.inherited)) {
      this.inherited = answer.inherited[0];
      this.form.drawParts();
    }
    this.#mistakes = answer.mistakes.length;
    this.form.showMistakes(answer.mistakes, answer.warnings);
    this.#around.preview.show(this.kind, visit, answer.visit);
    this.#showState();
    const [revision] = answer.revisions;
    if (revision && revision !== this.shown.revision && this.isSaved) return this.catchUp();
    const remake = async () => {
      await this.zone.session.ask(`@remake ${key}`);
      await this.#afterSaving();
      say(`Made ${this.name} again.`);
    };
    redraw(this.#warning, [
      revision === null && "It has been deleted since you opened it.",
      revision !== null &&
        revision !== this.shown.revision &&
        "Somebody has changed it since you opened it.",
      ...(this.shown.destroyed
        ? ["Play has destroyed it. ", button("Make it again", remake, { class: "link" })]
        : []),
    ]);
  }

  /**
   * Takes in what has changed in the game, unless there is a draft that would hide that.
   * @returns {Promise<void>}
   */
  async catchUp() {
    if (this.zone.things.has(this.key)) {
      const fresh = await this.zone.show(this.key);
      if (this.isSaved || fresh.revision === this.shown.revision) this.#rebase(fresh);
    }
    await this.check();
  }

  /**
   * Keeps the draft's changes, on top of a newer entry.
   * @param {Shown} fresh
   */
  #rebase(fresh) {
    const before = this.entry;
    this.entry = merge(this.shown.entry, fresh.entry, this.entry);
    this.shown = fresh;
    if (!same(before, this.entry)) this.form.draw();
    this.#showState();
  }

  /** A newer draft waits for a save that is under way. */
  saveOnce() {
    return perform(`save ${this.key} ${JSON.stringify(this.entry)}`, () =>
      this.#inOrder(() => this.#save()).catch((error) => {
        this.#around.refused();
        throw error;
      }),
    );
  }

  /** Says whether it is saved. */
  async #save() {
    const { key, section, zone } = this;
    if (this.isSaved && zone.things.has(key)) {
      say("There is nothing to save.");
      return true;
    }
    await Promise.all([this.check(), zone.refresh([key])]);
    if (this.#mistakes + this.form.clashes > 0) {
      this.form.focusMistake();
      throw new Error(
        `Not saved: ${this.name} has ${count(this.#mistakes + this.form.clashes, "mistake")}.`,
      );
    }
    const fresh = zone.things.has(key) ? await zone.show(key) : undefined;
    if (fresh?.revision !== this.shown.revision) {
      if (!(await this.#mayOverwrite(fresh))) return false;
      if (fresh) this.#rebase(fresh);
    }
    const { entry } = this;
    const trees = fresh ? await followStages(zone, fresh, entry) : [];
    if (!trees) {
      say("Not saved.");
      return false;
    }
    const changes = [{ key, section, entry, revision: fresh?.revision }];
    const { revisions } = await zone.session.ask("@entry save", {
      note: `Saved ${this.name}`,
      changes,
      trees,
    });
    this.shown = { ...this.shown, entry, revision: revisions[0] };
    await this.#afterSaving();
    say(`Saved ${this.name}.`);
    return true;
  }

  async #afterSaving() {
    await this.zone.refresh([this.key]);
    this.kind = this.#kindNow();
    this.#rebase(await this.zone.show(this.key));
    await this.#around.saved();
    await this.check();
  }

  /** @param {Shown} [fresh] */
  #mayOverwrite(fresh) {
    if (!fresh)
      return agree(
        `${this.name} has been deleted since you opened it. Make it again?`,
        "Make it again",
      );
    const theirs = differences(this.shown.entry, fresh.entry);
    const lost = differences(fresh.entry, merge(this.shown.entry, fresh.entry, this.entry)).filter(
      (it) => theirs.some((path) => `${it}.`.startsWith(`${path}.`) || path.startsWith(`${it}.`)),
    );
    const outcome =
      lost.length > 0
        ? `Saving replaces their ${lost.join(", ")} with yours.`
        : "Saving keeps that, and adds yours.";
    return agree(
      `Somebody has changed ${theirs.join(", ")} of ${this.name} since you opened it. ${outcome}`,
      "Save mine",
    );
  }

  async #revert() {
    if (!this.isSaved && !(await agree(`Drop your changes to ${this.name}?`, "Drop them"))) return;
    this.#drop();
    await this.catchUp();
    say(`${this.name} is as the game has it.`);
  }

  #drop() {
    this.entry = this.shown.entry;
    this.form.draw();
    this.#changed();
  }

  /** Has the draft saved or dropped, before something else is done. False if its user would not. */
  async settle() {
    if (this.isSaved) return true;
    const question = {
      title: `Save ${this.name}?`,
      text: "Your changes to it are not saved.",
      buttons: ["Save them", "Drop them"],
    };
    const answer = await ask(this.zone, question, (_, pressed) => pressed);
    if (answer === "Drop them") this.#drop();
    return answer === "Save them" ? (await this.#save()) && this.isSaved : answer !== undefined;
  }
}
