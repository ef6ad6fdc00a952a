// One zone as the game last gave it: its things, and the types that its entries can use.

import { ENTRANCE, HINTS, ROOM } from "./stock.js";
import { at, folded, put } from "./values.js";

/**
 * @import {Session} from "../session.js"
 *
 * @typedef {object} Shape
 * @property {string} kind
 * @property {Field[]} [fields]
 * @property {Shape} [key]
 * @property {Shape} [item]
 * @property {Shape[]} [items]
 * @property {{name: string, shape?: Shape | null, label?: string}[]} [choices]
 *
 * @typedef {object} Field
 * @property {string} name
 * @property {Shape} shape
 * @property {string} [label]
 * @property {string} [doc]
 * @property {boolean} [required]
 * @property {any} [default]
 * @property {string} [follows] The field whose value it takes if it is left out.
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [max_len]
 * @property {boolean} [code] Whether a pack runs it.
 * @property {string[]} [has] The components that its entities should have.
 * @property {string} [section] Whether they should be templates.
 * @property {boolean} [isOwn] Whether they must be in this zone.
 * @property {RegExp} [blamedBy] In a dialog, the refusals that are about it.
 * @property {boolean} [isLong]
 * @property {boolean} [isRare] Whether it is folded away while it is empty.
 * @property {{value: string, note: string}[]} [suggestions]
 *
 * @typedef {{name: string, label: string, doc: string, offered: boolean, shape: Shape,
 *   link: {exclusive: boolean, has: string[]} | null}} Type
 * @typedef {{key: string, section: string, name: string | null, destroyed: boolean, has: string[],
 *   values: Record<string, any>}} Thing
 * @typedef {Record<string, any>} Entry
 * @typedef {{key: string, section: string, revision: string, entry: Entry, editable: boolean,
 *   destroyed: boolean, trees: string[], scripts: string[], named_by_trees: string[], named_by: string[]}} Shown
 */

export const MOST_THINGS = 5000;
const MOST_OFFERED = 30;

export class Zone {
  /** @type {Map<string, Thing>} */
  things = new Map();
  /** @type {Type[]} */
  types = [];
  /** @type {string[]} */
  tags = [];
  isAdmin = false;
  /** Whether entries state it as their zone. Otherwise it is a pack, or the start of keys. */
  isStated = false;
  /** Whether it has more things than are listed. */
  isCut = false;
  /** @type {Map<string, string>} Of things in other zones. */
  #names = new Map();

  /**
   * @param {Session} session
   * @param {string} key
   */
  constructor(session, key) {
    this.session = session;
    this.key = key;
    this.pack = key.split(":")[0];
  }

  async load() {
    const [{ types, tags, admin }, own] = await Promise.all([
      this.session.ask(`@entry types ${this.pack}`),
      this.#ask({ keys: [this.key] }),
    ]);
    [this.types, this.tags, this.isAdmin, this.isStated] = [types, tags, admin, own.length > 0];
    for (const type of this.types) addHints(type.shape, type.name);
    const { entries, next } = await this.#list({});
    this.things = new Map(entries.map((it) => [it.key, it]));
    this.isCut = next !== null;
    await this.#learnNeighbours();
  }

  /** @param {string[]} keys Those that have changed. */
  async refresh(keys) {
    const { entries } = await this.#list({ keys });
    const all = [...[...this.things.values()].filter((it) => !keys.includes(it.key)), ...entries];
    this.things = new Map(all.sort((a, b) => (a.key < b.key ? -1 : 1)).map((it) => [it.key, it]));
    await this.#learnNeighbours();
  }

  /** @param {object} request */
  async #list(request) {
    const values = [ROOM, ENTRANCE].filter((it) => this.type(it));
    /** @type {Thing[]} */
    const entries = [];
    let next = "";
    while (next !== null && entries.length < MOST_THINGS) {
      const page = await this.session.ask("@entry list", {
        zone: this.key,
        values,
        after: next,
        ...request,
      });
      entries.push(...page.entries);
      next = page.next;
    }
    return { entries, next };
  }

  #learnNeighbours() {
    const exits = [...this.things.values()].map((it) => at(it.values, ROOM, "exits") ?? {});
    return this.learn(exits.flatMap(Object.values).map((it) => this.full(it)));
  }

  /**
   * Finds out what things in other zones are called.
   * @param {string[]} wanted
   */
  async learn(wanted) {
    const keys = [...new Set(wanted)].filter((it) => !this.things.has(it) && !this.#names.has(it));
    if (keys.length > 0) await this.#ask({ keys: keys.slice(0, 400) });
  }

  /**
   * @param {object} request
   * @returns {Promise<Thing[]>}
   */
  async #ask(request) {
    /** @type {{entries: Thing[]}} */
    const { entries } = await this.session.ask("@entry list", request);
    for (const { key, name } of entries) this.#names.set(key, name ?? "");
    return entries;
  }

  /**
   * What a field could name, with this zone's own things first.
   * @param {Field} field
   * @param {string} words
   */
  async search(field, words) {
    const has = field.has?.filter((it) => this.type(it)) ?? [];
    const section = field.has?.includes("host:Template")
      ? "template"
      : (field.section ?? (has.includes(ROOM) ? "entity" : undefined));
    const request = { has, section, words, limit: MOST_OFFERED };
    const own = await this.#ask({ ...request, zone: this.key });
    const isEnough = field.isOwn || own.length === MOST_OFFERED;
    const others = isEnough ? [] : await this.#ask({ ...request, within_reach_of: this.pack });
    const phrase = folded(words.trim());
    // Every key has its pack's name in it, so the game's matches can be loose.
    const rank = (/** @type {Thing} */ { key, name }) => {
      const names = [key, this.short(key), name ?? ""].map(folded);
      if (names.includes(phrase)) return 0;
      return names[2].includes(phrase) ? 1 : names[1].includes(phrase) ? 2 : 3;
    };
    const all = [...own, ...others.filter((it) => !own.some(({ key }) => key === it.key))];
    return phrase ? all.sort((a, b) => rank(a) - rank(b)) : all;
  }

  /** @param {string} key As an entry of this zone's pack has it. */
  full(key) {
    return `${key}`.includes(":") ? key : `${this.pack}:${key}`;
  }

  /** @param {string} key */
  short(key) {
    return key.startsWith(`${this.pack}:`) ? key.slice(this.pack.length + 1) : key;
  }

  /** @param {string} key */
  knownName(key) {
    return this.things.get(key)?.name ?? this.#names.get(key) ?? "";
  }

  /** @param {string} key */
  nameOf(key) {
    return this.knownName(key) || this.short(key);
  }

  /** @param {string} word A type's name, with or without its pack's. */
  type(word) {
    const exact = this.types.find(({ name, label }) => name === word || label === word);
    return exact ?? this.types.find(({ name }) => name.endsWith(`:${word}`));
  }

  /**
   * How an entry spells a type, or would.
   * @param {Entry} entry
   * @param {string} name
   */
  wordFor(entry, name) {
    const type = this.type(name);
    return Object.keys(entry).find((it) => type && this.type(it) === type) ?? type?.label ?? name;
  }

  /**
   * @param {Entry} entry
   * @param {string} type
   * @param {string[]} path
   */
  read(entry, type, ...path) {
    return at(entry, this.wordFor(entry, type), ...path);
  }

  /**
   * A new entry of this zone, less the parts that its pack does not have.
   * @param {Entry} parts Types are given by their full names.
   */
  newEntry(parts) {
    const zone = this.isStated ? this.short(this.key) : undefined;
    const add = (/** @type {Entry} */ entry, /** @type {[string, any]} */ [name, value]) => {
      const word = name.includes(":") ? this.type(name)?.label : name;
      return word ? put(entry, [word], value) : entry;
    };
    return Object.entries({ zone, ...parts }).reduce(add, {});
  }

  /**
   * A key that is made of a name, with a number if that is needed for no entry to have it.
   * @param {string} name
   */
  freeKey(name) {
    return this.#numbered((this.isStated ? `${this.pack}:` : this.key) + slug(name), []);
  }

  /**
   * @param {string} key Of what the tree has to do with.
   * @param {string} purpose
   */
  async freeTreeKey(key, purpose) {
    const stem = `${key}-${slug(purpose)}`;
    /** @type {{key: string}[]} */
    const trees = await this.session.ask(`@tree list ${stem}`);
    return this.#numbered(
      stem,
      trees.map((it) => it.key),
    );
  }

  /**
   * @param {string} stem
   * @param {string[]} others Keys to avoid, besides those of entries.
   */
  async #numbered(stem, others) {
    for (let first = 1; ; first += 50) {
      const keys = Array.from({ length: 50 }, (_, it) =>
        first + it > 1 ? `${stem}-${first + it}` : stem,
      );
      const taken = [...others, ...(await this.#ask({ keys })).map((it) => it.key)];
      const free = keys.find((it) => !taken.includes(it));
      if (free) return free;
    }
  }

  /**
   * @param {string} key
   * @returns {Promise<Shown>}
   */
  async show(key) {
    if (!/^[^\s:]+:[^\s:]+$/.test(key))
      throw new Error(`Nothing has the key \`${this.short(key)}\`. Choose from the list.`);
    return this.session.ask(`@entry show ${key}`);
  }
}

/**
 * @param {Shape | undefined} shape
 * @param {string} path
 */
function addHints(shape, path) {
  if (shape?.item) addHints(shape.item, path);
  for (const field of shape?.fields ?? []) {
    Object.assign(field, HINTS[`${path}.${field.name}`]);
    addHints(field.shape, `${path}.${field.name}`);
  }
}

/** @param {string} name */
function slug(name) {
  const words = name
    .toLowerCase()
    .replace(/^(an?|the|some) |['’]/g, "")
    .match(/[\p{L}\p{N}]+/gu);
  return [...(words?.join("-") ?? "thing")].slice(0, 24).join("").replace(/-$/, "");
}
