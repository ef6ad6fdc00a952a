// The form of one entry: what it is based on, its tags, and a part for each component and link.

import { element } from "../../dom.js";
import { say } from "../parts.js";
import { labelled, record } from "./fields.js";
import { wordPicker } from "./picker.js";
import { DESCRIPTION, KINDS, ROOM, TAGS, ZONE } from "./stock.js";
import { at, isTable, listOf, put } from "./values.js";
import { button, focusFirst, prose, redraw } from "./widgets.js";

/**
 * @import {Control, Slot} from "./fields.js"
 * @import {Kind} from "./stock.js"
 * @import {Entry, Field, Type, Zone} from "./zone.js"
 * @typedef {{path: string, value: any, from: string}} Fact
 * @typedef {{path: string[], message: string}} Mistake
 * @typedef {{zone: Zone, key: string, kind: Kind, section: string, entry: Entry, inherited: Fact[]}} Subject
 */

const KEYS = { kind: "list", item: { kind: "entity" } };
/** @type {Field[]} */
const BASES = [
  {
    name: "templates",
    label: "Based on",
    doc: "Templates, whose values it has unless it says its own.",
  },
  { name: "is_a", label: "Kinds" },
  { name: "made_of", label: "Materials" },
].map((it) => ({ ...it, shape: KEYS, section: "template" }));

export class Form {
  #notes = element("div", { class: "notes" });
  #basics = element("div", { class: "part" });
  #parts = element("div");
  node = element("div", { id: "parts" }, this.#notes, this.#parts, this.#basics);
  /** @type {Map<string, Required<Control>>} By the entry's words. */
  #controls = new Map();
  #subject;
  #changed;

  /**
   * @param {Subject} subject Its `entry` is replaced at each change.
   * @param {() => void} changed
   */
  constructor(subject, changed) {
    this.#subject = subject;
    this.#changed = changed;
    this.draw();
  }

  draw() {
    const { zone, entry } = this.#subject;
    const suggestions = [...new Set([...TAGS.keys(), ...zone.tags])].map((value) => ({
      value,
      note: TAGS.get(value) ?? "",
    }));
    const tags = {
      name: "tags",
      shape: { kind: "list", item: { kind: "text" } },
      suggestions,
      doc: "Words such as `dark` or `aggressive`. Down lists them.",
    };
    const fields = [tags, ...BASES].map((field) => {
      const control = labelled(field, this.#slot(field.name));
      this.#controls.set(field.name, control);
      return control.node;
    });
    const isOpen = ["is_a", "made_of"].some((it) => it in entry);
    const rare = element(
      "details",
      { open: isOpen },
      element("summary", {}, "Kinds and materials"),
      ...fields.slice(2),
    );
    redraw(this.#basics, [element("h3", {}, "Tags and templates"), ...fields.slice(0, 2), rare]);
    this.drawParts();
  }

  /** After a change of what it inherits, which must not disturb the picker of its templates. */
  drawParts() {
    const { zone, key, kind, entry, inherited, section } = this.#subject;
    const words = [...Object.keys(entry), ...inherited.map((it) => it.path.split(".")[0])];
    const had = new Set(words.flatMap((it) => zone.type(it) ?? []));
    const usual = [DESCRIPTION, ...(key === zone.key ? [ZONE] : kind.usual)].flatMap(
      (it) => zone.type(it) ?? [],
    );
    const shown = new Set([...usual.filter((it) => had.has(it)), ...had]);
    const others = zone.types.filter(
      (it) => !had.has(it) && it.offered && !(it.link && section === "template"),
    );
    const tags = inherited
      .filter((it) => it.path === "tag")
      .map((it) => `${it.value} (${zone.short(it.from)})`);
    redraw(this.#parts, [
      ...[...shown].map((it) => this.#part(it)),
      this.#adder(
        usual.filter((it) => others.includes(it)),
        others,
      ),
      tags.length > 0 &&
        element("p", { class: "inherited" }, `Tags from its templates: ${tags.join(", ")}`),
    ]);
  }

  /**
   * @param {string} word
   * @returns {Slot}
   */
  #slot(word) {
    const { zone, entry } = this.#subject;
    const set = (/** @type {any} */ value) => {
      this.#subject.entry = put(this.#subject.entry, [word], value);
      this.#changed();
    };
    return { zone, path: word, value: at(entry, word), set };
  }

  /** @param {Type} type */
  #part(type) {
    const { zone, entry, inherited, kind } = this.#subject;
    const word = zone.wordFor(entry, type.name);
    const [slot, fact] = [
      this.#slot(word),
      (/** @type {string} */ path) => inherited.find((it) => it.path === path),
    ];
    const base = inherited.find((it) => it.path.split(".")[0] === type.label);
    // The map has a room's exits and doors, so they are neither shown nor removed here.
    const hasExits = kind === KINDS.room && type.name === ROOM;
    const isMapped = (/** @type {Field} */ it) => hasExits && ["exits", "doors"].includes(it.name);
    const set = (/** @type {any} */ it) => slot.set(it ?? (base ? undefined : {}));
    const control = type.link
      ? links(type, slot)
      : type.shape.fields
        ? record(
            type.shape.fields.filter((it) => !isMapped(it)),
            { ...slot, set },
            (name) => fact(`${type.label}.${name}`),
          )
        : labelled(
            { name: "value", shape: type.shape },
            { ...slot, set, inherited: fact(type.label) },
          );
    const remove = () => {
      slot.set(undefined);
      this.drawParts();
      focusFirst(this.#parts.querySelector("#add-part"));
      say(`Removed ${type.label}.`);
    };
    const id = `part-${type.name}`;
    const node = element(
      "div",
      { class: "part", role: "group", "aria-labelledby": id, "data-type": type.name },
      element(
        "div",
        { class: "head" },
        element("h3", { id }, type.label),
        base
          ? element("span", { class: "badge" }, `from ${zone.short(base.from)}`)
          : !hasExits &&
              button("Remove", remove, { class: "link", "aria-label": `Remove ${type.label}` }),
      ),
      element("p", { class: "hint" }, ...prose(type.doc)),
      element("div", { class: "notes" }),
      control.node,
    );
    this.#controls.set(word, { node, locate: (path) => control.locate(path) ?? node });
    return node;
  }

  /**
   * @param {Type[]} usual
   * @param {Type[]} all
   */
  #adder(usual, all) {
    const add = (/** @type {Type | undefined} */ type) => {
      if (!type) return;
      this.#slot(type.label).set(type.link ? [] : {});
      this.drawParts();
      const part = this.#controls.get(type.label)?.node;
      focusFirst(part?.querySelector(".slot") ?? part);
      say(`Added ${type.label}.`);
    };
    const input = /** @type {HTMLInputElement} */ (
      element("input", {
        id: "add-part",
        name: "add-part",
        autocomplete: "off",
        "aria-label": "Add another part",
        placeholder: "Another: search all the parts",
      })
    );
    const choices = all.map(({ label, doc }) => ({
      value: label,
      note: doc.replace(/[`[\]]/g, ""),
    }));
    const chosen = () => add(this.#subject.zone.type(input.value));
    return element(
      "div",
      { class: "part" },
      element("h3", {}, "Add a part"),
      element(
        "div",
        { class: "row" },
        ...usual.map((it) =>
          button(`+ ${it.label}`, () => add(it), {
            title: it.doc,
            "aria-label": `Add ${it.label}`,
          }),
        ),
      ),
      wordPicker(input, choices, { isStrict: true, chosen }),
    );
  }

  /**
   * Puts each at its field.
   * @param {Mistake[]} mistakes
   * @param {Mistake[]} warnings
   */
  showMistakes(mistakes, warnings) {
    for (const notes of this.node.querySelectorAll(".notes")) notes.replaceChildren();
    for (const input of this.node.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
    for (const mistake of [...mistakes, ...warnings]) {
      const [[word, ...rest], isWarning] = [mistake.path, warnings.includes(mistake)];
      const found = this.#controls.get(word)?.locate(rest);
      const field = found?.isConnected ? found : this.node;
      const words = prose(`${isWarning ? "Warning: " : ""}${mistake.message}`);
      field
        .querySelector(":scope > .notes")
        ?.append(element("p", { class: isWarning ? "warning" : "problem" }, ...words));
      field.closest("details")?.setAttribute("open", "");
      const input =
        field.matches(".slot:not([role])") && field.querySelector("input, textarea, select");
      if (input && !isWarning) input.ariaInvalid = "true";
    }
  }

  /** The mistakes that only the form knows of. */
  get clashes() {
    return this.node.querySelectorAll(".clash").length;
  }

  focusMistake() {
    const first = this.node.querySelector(".clash, .notes > .problem");
    const place = first?.closest(".values, .slot, .part, #parts");
    focusFirst(place?.querySelector(".slot") ?? place);
    first?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * Data gives a link as its target or as a table, and several as a list.
 * @param {Type} type
 * @param {Slot} slot
 * @returns {Required<Control>}
 */
function links({ link, shape }, slot) {
  const target = {
    name: "target",
    shape: { kind: "entity" },
    required: true,
    has: link?.has,
    section: "entity",
  };
  const fields = [target, ...(shape.fields ?? [])];
  const value = listOf(slot.value).map((it) => (isTable(it) ? it : { target: it }));
  let isList = Array.isArray(slot.value);
  const set = (/** @type {any} */ given) => {
    const all = listOf(given).map((it) => (Object.keys(it).length === 1 && it.target) || it);
    isList = all.length !== 1;
    slot.set(isList ? all : all[0]);
  };
  if (link?.exclusive) return record(fields, { ...slot, value: value[0], set });
  const list = { name: "links", shape: { kind: "list", item: { kind: "record", fields } } };
  const { node, locate } = labelled(list, { ...slot, value, set }, true);
  return { node, locate: (path) => locate(isList ? path : ["0", ...path]) };
}
