// A change of several entries, which the game makes whole or not at all.

import { put, same, unlessEmpty } from "./values.js";

/** @import {Entry, Shown, Zone} from "./zone.js" */

export class Change {
  /** @type {Map<string, Shown>} */
  #before = new Map();
  /** @type {Map<string, {entry: Entry | null, section: string}>} */
  #after = new Map();

  /** @param {Zone} zone */
  constructor(zone) {
    this.zone = zone;
  }

  /**
   * Reads an entry as it is now. The save fails if somebody changes it meanwhile.
   * @param {string} key
   */
  async open(key) {
    this.#checkNotNew(key);
    const shown = this.#before.get(key) ?? (await this.zone.show(key));
    this.#before.set(key, shown);
    if (!this.#after.has(key)) this.#after.set(key, shown);
    return shown;
  }

  /** @param {string} key */
  entry(key) {
    return this.#after.get(key)?.entry ?? {};
  }

  /**
   * @param {string} key
   * @param {Entry} entry
   */
  add(key, entry, section = "entity") {
    this.#checkNotNew(key);
    if (this.#before.has(key)) throw new Error(`The key \`${key}\` is taken.`);
    this.#after.set(key, { entry, section });
  }

  /** @param {string} key */
  #checkNotNew(key) {
    if (this.#after.has(key) && !this.#before.has(key))
      throw new Error(`The key \`${key}\` is taken.`);
  }

  /**
   * @param {string} key Of an entry that has been opened or added.
   * @param {Entry | null} entry Null deletes it.
   */
  write(key, entry) {
    this.#after.set(key, { entry, section: this.#after.get(key)?.section ?? "entity" });
  }

  /** The keys of the entries that it deletes. */
  get deleted() {
    return [...this.#after].filter(([, { entry }]) => entry === null).map(([key]) => key);
  }

  /** @param {string} key */
  touches(key) {
    return this.#after.has(key);
  }

  /**
   * @param {string} key
   * @param {string} type
   * @param {string[]} path
   */
  read(key, type, ...path) {
    return this.zone.read(this.entry(key), type, ...path);
  }

  /**
   * Sets a value in a component. A field that is left empty is taken out.
   * @param {string} key
   * @param {string} type
   * @param {string[]} path
   * @param {any} value
   */
  set(key, type, path, value) {
    const word = this.zone.wordFor(this.entry(key), type);
    this.write(key, put(this.entry(key), [word, ...path], value));
    const field = path.slice(0, 1);
    this.write(
      key,
      put(this.entry(key), [word, ...field], unlessEmpty(this.read(key, type, ...field))),
    );
  }

  /** @param {string} note Says what it does, in the audit log and for undoing. */
  async save(note) {
    const changes = [...this.#after]
      .filter(([key, { entry }]) => !same(entry, this.#before.get(key)?.entry))
      .map(([key, { entry, section }]) => ({
        key,
        section,
        revision: this.#before.get(key)?.revision,
        entry,
      }));
    try {
      if (changes.length > 0) await this.zone.session.ask("@entry save", { note, changes });
    } finally {
      await this.zone.refresh([...this.#after.keys()]);
    }
  }
}
