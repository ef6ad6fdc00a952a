// One open script: its draft, and the actions on it.

import { byId } from "../../dom.js";
import { keepWork } from "../account.js";
import { complain, say } from "../parts.js";
import { mayReplace, saySaved, showState } from "../trees/state.js";
import { box, goToLine, showPosition } from "./box.js";
import { forgetChecked, forgetTrial, showChecked, showTrial, trialValues } from "./report.js";

/**
 * @import {Session} from "../session.js"
 * @import {Checked} from "./report.js"
 * @typedef {object} Kept
 * @property {string} key
 * @property {string | null} revision Of the live script that it started from.
 * @property {Record<string, any>} tree The entry, with any keys that the page has no field for.
 * @property {string} saved That entry as JSON, when it was last live.
 */

/** How long typing must pause before the game checks the draft. */
const CHECK_MS = 400;

export const fields = {
  on: byId("script-on", HTMLInputElement),
  for: byId("script-for", HTMLInputElement),
  script: box,
};

export class Editor {
  #session;
  #kept;
  #counts = { mistakes: 0, warnings: 0 };
  #isOpen = true;
  #isSaving = false;
  #timer = 0;
  /** @type {string | null} */
  liveRevision;

  /**
   * @param {Session} session
   * @param {Kept} kept
   */
  constructor(session, kept) {
    this.#session = session;
    this.#kept = kept;
    this.liveRevision = kept.revision;
    byId("script-title", HTMLElement).textContent = kept.key;
    for (const [name, field] of Object.entries(fields)) field.value = kept.tree[name] ?? "";
    box.setSelectionRange(0, 0);
    forgetChecked();
    this.#changed(0);
  }

  get key() {
    return this.#kept.key;
  }

  get revision() {
    return this.#kept.revision;
  }

  get isSaved() {
    return JSON.stringify(this.#kept.tree) === this.#kept.saved;
  }

  stop() {
    clearTimeout(this.#timer);
    this.#isOpen = false;
  }

  /** @param {keyof typeof fields} name The field that has been typed in. */
  take(name) {
    const { value } = fields[name];
    const typed = name === "script" ? value : value.trim() || undefined;
    this.#kept.tree = { ...this.#kept.tree, [name]: typed };
    this.#changed(CHECK_MS);
  }

  /** @param {string | null} revision */
  noteLive(revision) {
    this.liveRevision = revision;
    this.#show();
  }

  /** @param {number} delay */
  #changed(delay) {
    showPosition();
    forgetTrial();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check().catch(complain), delay);
    this.#show();
  }

  #show() {
    if (!this.#isOpen) return;
    keepWork("script", this.#kept);
    const standing = { ...this.#counts, liveRevision: this.liveRevision, isSaving: this.#isSaving };
    showState("script", this, standing);
  }

  /** @param {Kept["tree"]} tree */
  #isShown(tree) {
    return this.#isOpen && tree === this.#kept.tree;
  }

  /** @returns {Promise<Checked>} */
  async #check(tree = this.#kept.tree) {
    if (this.#isShown(tree)) clearTimeout(this.#timer);
    /** @type {Checked} */
    const checked = await this.#session.ask("@script check", { key: this.key, tree });
    this.liveRevision = checked.revision;
    if (this.#isShown(tree)) {
      this.#counts = { mistakes: checked.mistakes.length, warnings: checked.warnings.length };
      showChecked(checked);
    }
    this.#show();
    return checked;
  }

  /**
   * Goes to the first mistake, if there is one, and throws it.
   * @param {string} verdict What is said before it.
   */
  async #checkFirst(verdict, tree = this.#kept.tree) {
    const checked = await this.#check(tree);
    if (checked.mistakes.length === 0) return checked;
    const [{ line, message }] = checked.mistakes;
    if (this.#isShown(tree) && line) goToLine(line);
    else if (this.#isShown(tree)) fields.on.focus();
    throw new Error(`${verdict}${line ? `Line ${line}: ` : ""}${message}`);
  }

  async goToMistake() {
    await this.#checkFirst("");
    say("There are no mistakes.");
  }

  async try() {
    const { key, tree } = this.#kept;
    await this.#checkFirst("It cannot be tried. ", tree);
    const trial = await this.#session.ask("@script try", { key, tree, ...trialValues() });
    if (this.#isShown(tree)) say(showTrial(trial));
  }

  /** Saves the script as it is now, whatever is typed while the game takes its time. */
  async save() {
    const { key, tree } = this.#kept;
    this.#isSaving = true;
    this.#show();
    try {
      const { revision } = await this.#checkFirst("Not saved. ", tree);
      if (revision !== this.revision && !(await mayReplace(key, revision)))
        return say("Not saved.");
      /** @type {Checked} */
      const saved = await this.#session.ask("@script save", { key, tree, revision });
      const isOutdated = !this.#isShown(tree);
      // Saving may have given it a zone and an authority.
      this.#kept.tree = { ...saved.tree, ...this.#kept.tree };
      this.#kept.saved = JSON.stringify({ ...saved.tree, ...tree });
      if (isOutdated && this.#isOpen) this.#changed(0);
      this.#kept.revision = this.liveRevision = saved.revision;
      saySaved(key, saved.warnings);
    } finally {
      this.#isSaving = false;
      this.#show();
    }
  }
}
