// One open draft: its view and form, what the game says of it, and the actions on it.

import { byId } from "../../dom.js";
import { keepWork } from "../account.js";
import { complain, converse, count, queue, say } from "../parts.js";
import { chooseNode } from "./catalogue.js";
import { copyOf, newNode } from "./draft.js";
import { showForm, showMistakes } from "./form.js";
import { mayReplace, saySaved, showState } from "./state.js";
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
  #notes = { mistakes: new Map(), warnings: new Map(), results: new Map() };
  /** @type {Map<number, Variable[]>} */
  #variables = new Map();
  #changes = 0;
  #timer = 0;
  #saves = 0;
  #inTurn = queue();
  /** @type {string | null} Of the tree that runs, as the game last gave it. */
  liveRevision;

  /**
   * @param {Draft} draft
   * @param {EditorContext} around
   */
  constructor(draft, around) {
    this.draft = draft;
    this.#around = around;
    this.liveRevision = draft.revision;
  }

  start() {
    byId("draft-title", HTMLElement).textContent = this.draft.key;
    this.#restructured();
  }

  /** Ends the checks of a draft that is no longer shown. */
  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {string | null} revision Of the tree that runs, if any does. */
  noteLive(revision) {
    if (revision === this.liveRevision) return;
    this.liveRevision = revision;
    this.#show();
  }

  /**
   * @param {string} json A state of the draft that is now what runs.
   * @param {string | null} revision
   */
  markLive(json, revision) {
    [this.draft.saved, this.draft.revision, this.liveRevision] = [json, revision, revision];
    if (this.#around.isOpen(this)) keepWork("draft", this.draft.kept);
    this.#show();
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
    keepWork("draft", this.draft.kept);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check().catch(complain), delay);
    this.#show();
  }

  #show() {
    if (!this.#around.isOpen(this)) return;
    const { draft } = this;
    const notes = [this.#notes.mistakes, this.#notes.warnings];
    const [mistakes, warnings] = notes.map((it) => [...it.values()].flat().length);
    this.#around.view.show(draft, this.#notes);
    showMistakes(notes.flatMap((it) => it.get(draft.selected) ?? []));
    showState("tree", draft, {
      liveRevision: this.liveRevision,
      mistakes,
      warnings,
      isSaving: this.#saves > 0,
    });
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
  async #check(tree = this.draft.tree) {
    const [{ key }, changes] = [this.draft, this.#changes];
    const isShown = JSON.stringify(tree) === JSON.stringify(this.draft.tree);
    if (isShown) clearTimeout(this.#timer);
    /** @type {TreeReply} */
    const shown = await this.#around.session.ask("@tree check", { key, tree });
    this.noteLive(shown.revision);
    if (!isShown || changes !== this.#changes || !this.#around.isOpen(this)) return shown;
    const ids = new Map(this.draft.places().map(({ path, item }) => [path, item.id]));
    const idOf = (/** @type {string | null} */ path) => ids.get(path ?? "") ?? this.draft.root.id;
    for (const sort of /** @type {const} */ (["mistakes", "warnings"])) {
      const notes = (this.#notes[sort] = new Map());
      for (const { path, message } of shown[sort])
        notes.set(idOf(path), [...(notes.get(idOf(path)) ?? []), message]);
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
    const { mistakes, warnings } = this.#notes;
    const next = [...ids.slice(start), ...ids].find((id) =>
      (mistakes.size > 0 ? mistakes : warnings).has(id),
    );
    if (next && this.#around.isOpen(this)) this.select(next);
    return next !== undefined;
  }

  /** @param {string} verdict What is said if it has mistakes. */
  async #checkFirst(verdict, tree = this.draft.tree) {
    const shown = await this.#check(tree);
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

  /** Saves the tree as it is now, whatever is typed while the game takes its time. */
  async #save() {
    const tree = this.draft.tree;
    this.#saves++;
    this.#show();
    try {
      await this.#inTurn(() => this.#publish(tree));
    } finally {
      this.#saves--;
      this.#show();
    }
  }

  /** @param {Draft["tree"]} tree */
  async #publish(tree) {
    const { draft } = this;
    const [{ key }, json] = [draft, JSON.stringify(tree)];
    const { revision } = await this.#checkFirst("Not saved.", tree);
    if (revision !== draft.revision) {
      if (!(await mayReplace(key, revision))) return say("Not saved.");
    } else if (json === draft.saved) {
      return say(`Saved already. ${key} is live.`);
    }
    const saved = await this.#around.session.ask("@tree save", { key, tree, revision });
    this.markLive(json, saved.revision);
    saySaved(key, saved.warnings);
    await this.#around.saved();
  }
}
