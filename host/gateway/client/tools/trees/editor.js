// One open draft: its view and form, what the game says of it, and the actions on it.

import { byId } from "../../dom.js";
import { save } from "../../storage.js";
import { agree, complain, converse, count, say } from "../parts.js";
import { chooseNode } from "./catalogue.js";
import { copyOf, newNode } from "./draft.js";
import { showForm, showMistakes } from "./form.js";
import { askFor, forgetTrial, given, resultsOf, showTrial } from "./trial.js";

/**
 * @import {Session} from "../session.js"
 * @import {Choice} from "./choices.js"
 * @import {Draft, Item, Port, TreeReply, Variable} from "./draft.js"
 * @import {Notes, TreeView} from "./view.js"
 * @typedef {object} EditorContext
 * @property {Session} session
 * @property {TreeView} view
 * @property {(port: Port) => Choice[]} values
 * @property {(editor: Editor) => boolean} isOpen
 * @property {() => Promise<unknown>} saved
 */

/** How long typing must pause before the game checks the draft. */
const CHECK_MS = 250;
/** @type {Item | undefined} It lasts from one tree to the next. */
let clipboard;

export class Editor {
  #around;
  /** @type {Notes} */
  #notes = { mistakes: new Map(), results: new Map() };
  /** @type {Map<number, Variable[]>} */
  #variables = new Map();
  #changes = 0;
  #timer = 0;

  /**
   * @param {Draft} draft
   * @param {EditorContext} around
   */
  constructor(draft, around) {
    this.draft = draft;
    this.#around = around;
  }

  start() {
    byId("draft-title", HTMLElement).textContent = this.draft.key;
    this.#restructured();
  }

  /** @param {number} id */
  select(id) {
    this.draft.selected = id;
    this.#showForm();
    this.#show();
    this.#around.view.focus();
  }

  /** @param {string} action */
  async act(action) {
    const { draft } = this;
    switch (action) {
      case "up":
      case "down":
      case "out":
      case "in":
        draft.move(action);
        return this.#restructured(`Moved ${this.#whereabouts()}.`);
      case "undo":
      case "redo":
        draft.travel(action);
        return this.#restructured(action === "undo" ? "Undone." : "Redone.");
      case "delete":
        return this.#restructured(`Deleted ${draft.remove().name}.`);
      case "cut":
        clipboard = draft.remove();
        return this.#restructured(`Cut ${clipboard.name}.`);
      case "copy":
        clipboard = copyOf(draft.node().item);
        return say(`Copied ${clipboard.name}.`);
      case "paste":
        if (!clipboard) throw new Error("Nothing has been cut or copied.");
        draft.insert(copyOf(clipboard), draft.openings()[0]);
        return this.#restructured(`Pasted ${this.#whereabouts()}.`);
      case "insert":
        return this.#insert();
      case "edit":
        return byId("ports", HTMLElement).querySelector("input")?.focus();
      case "back":
        return this.#around.view.focus();
      case "keys":
        return converse(byId("keys", HTMLDialogElement));
      case "mistake":
        await this.#check();
        return this.#goToMistake() || say("There are no mistakes.");
      case "try":
        return this.#try();
      case "save":
        return this.#save();
    }
  }

  async #insert() {
    const { draft } = this;
    const chosen = await chooseNode(draft);
    if (!chosen) return;
    const [node, beside] = [newNode(draft.catalogue, chosen.name), draft.selected];
    draft.insert(node, chosen.where);
    // Until the game has checked it.
    this.#variables.set(node.id, this.#variables.get(beside) ?? []);
    this.#restructured(`Inserted ${this.#whereabouts()}.`);
    const needed = byId("ports", HTMLElement).querySelector("[aria-required]");
    if (needed instanceof HTMLElement) needed.focus();
    else this.#around.view.focus();
  }

  #whereabouts() {
    const { item, parent, list, at } = this.draft.node();
    return `${item.name}, ${at + 1} of ${list.length} in ${parent.name}`;
  }

  /** @param {string} [news] */
  #restructured(news) {
    const hadFocus = byId("tree", HTMLElement).contains(document.activeElement);
    this.#showForm();
    this.#changed(0);
    if (hadFocus) this.#around.view.focus();
    if (news) say(news);
  }

  /** @param {number} delay */
  #changed(delay) {
    this.#changes++;
    this.#notes.results = new Map();
    forgetTrial();
    save("sessionStorage", "draft", this.draft.kept);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check().catch(complain), delay);
    this.#show();
  }

  #show() {
    if (!this.#around.isOpen(this)) return;
    const { draft } = this;
    const mistakes = [...this.#notes.mistakes.values()].flat().length;
    this.#around.view.show(draft, this.#notes);
    showMistakes(this.#notes.mistakes.get(draft.selected) ?? []);
    const state = byId("draft-state", HTMLElement);
    state.textContent =
      mistakes > 0 ? count(mistakes, "mistake") : draft.isSaved ? "live" : "not saved";
    state.dataset.mood = mistakes > 0 ? "bad" : draft.isSaved ? "good" : "";
  }

  #showForm() {
    showForm(this.draft, {
      set: (name, value) => {
        this.draft.set(name, value);
        this.#changed(CHECK_MS);
      },
      variables: () =>
        (this.#variables.get(this.draft.selected) ?? []).map(({ name, type }) => ({
          value: `$${name}`,
          note: type,
        })),
      values: this.#around.values,
    });
  }

  /** @returns {Promise<TreeReply>} */
  async #check() {
    clearTimeout(this.#timer);
    const [{ key, tree }, changes] = [this.draft, this.#changes];
    /** @type {TreeReply} */
    const shown = await this.#around.session.ask("@tree check", { key, tree });
    if (changes !== this.#changes || !this.#around.isOpen(this)) return shown;
    const ids = new Map(this.draft.places().map(({ path, item }) => [path, item.id]));
    const idOf = (/** @type {string | null} */ path) => ids.get(path ?? "") ?? this.draft.root.id;
    this.#notes.mistakes = new Map();
    for (const { path, message } of shown.mistakes) {
      this.#notes.mistakes.set(idOf(path), [
        ...(this.#notes.mistakes.get(idOf(path)) ?? []),
        message,
      ]);
    }
    this.#variables = new Map(shown.nodes.map(({ path, variables }) => [idOf(path), variables]));
    askFor(shown.nodes[0]?.variables ?? []);
    this.#show();
    return shown;
  }

  /** @returns {boolean} Whether there is one. */
  #goToMistake() {
    const ids = this.draft.places().map(({ item }) => item.id);
    const start = ids.indexOf(this.draft.selected) + 1;
    const next = [...ids.slice(start), ...ids].find((id) => this.#notes.mistakes.has(id));
    if (next) this.select(next);
    return next !== undefined;
  }

  /** @param {string} verdict What is said if it has mistakes. */
  async #checkFirst(verdict) {
    const shown = await this.#check();
    if (shown.mistakes.length === 0) return shown;
    this.#goToMistake();
    throw new Error(
      `${verdict} It has ${count(shown.mistakes.length, "mistake")}, and F8 goes to the next.`,
    );
  }

  async #try() {
    await this.#checkFirst("It cannot be tried.");
    const [{ key, tree }, changes, places] = [this.draft, this.#changes, this.draft.places()];
    const trial = await this.#around.session.ask("@tree try", { key, tree, with: given() });
    if (changes !== this.#changes || !this.#around.isOpen(this)) return;
    this.#notes.results = resultsOf(trial, places);
    this.#show();
    say(showTrial(trial, places));
  }

  async #save() {
    const { draft } = this;
    const { revision } = await this.#checkFirst("Not saved.");
    if (revision !== draft.revision) {
      const question = `Somebody has changed ${draft.key} since you opened it. Replace their version?`;
      if (!(await agree(question, "Replace it"))) return say("Not saved.");
    }
    const { key, tree } = draft;
    const saved = JSON.stringify(tree);
    draft.revision = (
      await this.#around.session.ask("@tree save", { key, tree, revision })
    ).revision;
    draft.saved = saved;
    if (this.#around.isOpen(this)) save("sessionStorage", "draft", draft.kept);
    this.#show();
    say(`Saved. ${key} is live.`);
    await this.#around.saved();
  }
}
