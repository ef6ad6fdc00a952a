// A form's fields, made from the shapes that the game describes. An empty field says nothing, and so
// leaves the value to a template or to its default.

import { element } from "../../dom.js";
import { entityPicker, wordPicker } from "./picker.js";
import { rows } from "./rows.js";
import { at, inWords, isTable, put, unlessEmpty } from "./values.js";
import { button, prose, withLineNumbers } from "./widgets.js";

/**
 * @import {Field, Shape, Zone} from "./zone.js"
 *
 * @typedef {object} Slot A value in a form.
 * @property {Zone} zone
 * @property {string} path Unique in its form.
 * @property {any} value
 * @property {(value: any) => void} set
 * @property {Inherited} [inherited]
 *
 * @typedef {{value: any, from: string}} Inherited
 *
 * @typedef {object} Control
 * @property {HTMLElement} node
 * @property {(path: string[]) => HTMLElement | undefined} [locate] The innermost field on a path.
 */

const NUMBERS = ["whole number", "number", "seconds"];
const GROUPS = ["list", "map", "record", "tuple"];
/** Code that may be no longer than this is one line. */
const LONGEST_LINE = 1000;
let serial = 0;

/** @param {Field} field */
export function labelOf({ label, name }) {
  return label ?? name.replaceAll("_", " ").replace(/^./, (it) => it.toUpperCase());
}

/**
 * A control with its label, its doc, and a place for mistakes.
 * @param {Field} field
 * @param {Slot} slot
 * @param {boolean} [isBare] In a row, the label is for a screen reader alone.
 * @returns {Required<Control>}
 */
export function labelled(field, slot, isBare = false) {
  const [id, { kind }] = [`field-${++serial}`, field.shape];
  const { node, locate } = control(field, slot, id);
  const isGroup = GROUPS.includes(kind);
  const isNeeded = field.required && !slot.inherited && !isBare && !isGroup;
  const label = element(
    isGroup ? "span" : "label",
    { id: `${id}-label`, for: !isGroup && id, class: isBare ? "unseen" : "label" },
    labelOf(field),
  );
  const notes = [
    field.doc,
    kind === "seconds" && "In seconds.",
    field.max !== undefined && `From ${field.min ?? 0} to ${field.max}.`,
    slot.inherited &&
      !isGroup &&
      `Left empty, it is as in ${slot.zone.short(slot.inherited.from)}.`,
  ];
  const doc = isBare ? "" : notes.filter(Boolean).join(" ");
  const isSmall = NUMBERS.includes(kind) || kind === "flag" || kind === "choice";
  const hint = element("p", { id: `${id}-doc`, class: "hint" }, ...prose(doc));
  const mistakes = element("div", { id: `${id}-notes`, class: "notes" });
  const whole = element(
    "div",
    {
      class: `slot${isSmall ? " small" : ""}${node.matches("[type=checkbox]") ? " tick" : ""}${isNeeded ? " needed" : ""}`,
      role: isGroup && "group",
      "aria-labelledby": isGroup && label.id,
      "aria-describedby": isGroup && `${id}-notes ${id}-doc`,
    },
    label,
    ...(isGroup ? [hint, mistakes, node] : [node, mistakes, hint]),
  );
  if (isNeeded) whole.querySelector(`#${id}`)?.setAttribute("required", "");
  return { node: whole, locate: (path) => (path.length > 0 && locate?.(path)) || whole };
}

/**
 * @param {Field[]} fields
 * @param {Slot} slot
 * @param {(name: string) => Inherited | undefined} [inheritedBy]
 * @returns {Required<Control>}
 */
export function record(fields, slot, inheritedBy) {
  let { value } = slot;
  const controls = fields.map((field) =>
    labelled(field, {
      zone: slot.zone,
      path: `${slot.path}.${field.name}`,
      value: at(value, field.name),
      inherited: inheritedBy?.(field.name),
      set: (it) => slot.set(unlessEmpty((value = put(value, [field.name], it)))),
    }),
  );
  const rare = fields.filter((it) => it.isRare && at(value, it.name) === undefined);
  const nodes = (/** @type {boolean} */ areRare) =>
    controls.filter((_, index) => rare.includes(fields[index]) === areRare).map((it) => it.node);
  const more = element(
    "details",
    {},
    element("summary", {}, rare.map(labelOf).join(", ")),
    element("div", { class: "record" }, ...nodes(true)),
  );
  return {
    node: element("div", { class: "record" }, ...nodes(false), rare.length > 0 && more),
    locate: ([name, ...rest]) => controls[fields.findIndex((it) => it.name === name)]?.locate(rest),
  };
}

/**
 * @param {Field} field
 * @param {Slot} slot
 * @param {string} id
 * @returns {Control}
 */
function control(field, slot, id) {
  const { kind, fields = [], items = [] } = field.shape;
  const attributes = { id, name: slot.path, "aria-describedby": `${id}-notes ${id}-doc` };
  if (!GROUPS.includes(kind)) {
    if (kind === "flag") return flag(field, slot, attributes);
    return kind === "choice" ? choice(field, slot, attributes) : typed(field, slot, attributes);
  }
  return overridable(field, slot, (slot) => {
    // What a type expects of a field's entities holds for those deeper in it.
    const inner = fields.map((it) => ({ ...it, has: it.has?.length ? it.has : field.has }));
    if (kind === "record") return record(inner, slot);
    if (kind !== "tuple") return rows(field, slot, labelled);
    const numbered = items.map((shape, index) => ({
      name: `${index}`,
      label: `${index + 1}`,
      shape,
      has: field.has,
    }));
    const set = (/** @type {any} */ it) => slot.set(it && items.map((_, index) => it[index] ?? ""));
    return record(numbered, { ...slot, value: { ...slot.value }, set });
  });
}

/**
 * A list or a table is inherited whole, so a change starts from a copy of it.
 * @param {Field} field
 * @param {Slot} slot
 * @param {(slot: Slot) => Control} make
 * @returns {Control}
 */
function overridable(field, slot, make) {
  const given = unlessEmpty(slot.inherited?.value ?? field.default);
  if (given === undefined) return make(slot);
  const source = slot.inherited ? `as in ${slot.zone.short(slot.inherited.from)}` : "the default";
  const summary = inWords(given).replace(/[\w-]+:[\w-]+/g, (it) => slot.zone.knownName(it) || it);
  const node = element("div", { class: "rows" });
  /** @type {Control | undefined} */
  let own;
  const turnTo = (/** @type {any} */ value) => () => {
    slot.set(value);
    draw(value);
    /** @type {HTMLElement | null} */ (
      node.querySelector("input, textarea, select, button")
    )?.focus();
  };
  /** @param {any} value */
  function draw(value) {
    const set = (/** @type {any} */ it) => slot.set(it ?? (Array.isArray(given) ? [] : {}));
    own = value === undefined ? undefined : make({ ...slot, value, set });
    node.replaceChildren(
      own?.node ?? element("p", { class: "inherited" }, `${summary} (${source})`),
      own
        ? button(`Make it ${source}`, turnTo(undefined), { class: "link" })
        : button("Change", turnTo(given), { class: "link" }),
    );
  }
  draw(slot.value);
  return { node, locate: (path) => own?.locate?.(path) };
}

/**
 * Text, a number or a key. What is no number is kept as it is typed, for the game to refuse.
 * @param {Field} field
 * @param {Slot} slot
 * @param {Record<string, string>} attributes
 * @returns {Control}
 */
function typed(field, slot, attributes) {
  const [{ kind }, text] = [field.shape, inWords(slot.value)];
  const isCode = kind === "text" && field.code && (field.max_len ?? Infinity) > LONGEST_LINE;
  const isLong =
    kind === "text" && (isCode || field.isLong || text.includes("\n") || text.length > 90);
  const given = field.follows ? `as ${field.follows}` : inWords(field.default);
  const input = /** @type {HTMLInputElement} */ (
    element(isLong ? "textarea" : "input", {
      ...attributes,
      placeholder: (slot.inherited ? inWords(slot.inherited.value) : given) || undefined,
      autocomplete: "off",
      autocapitalize: (isCode || kind !== "text") && "none",
      spellcheck: (isCode || kind !== "text") && "false",
    })
  );
  input.value = text;
  input.addEventListener("input", () => {
    const words = kind === "text" ? input.value : input.value.trim();
    const isNumber = NUMBERS.includes(kind) && Number.isFinite(Number(words));
    slot.set(words === "" ? undefined : isNumber ? Number(words) : words);
  });
  if (isCode) return { node: withLineNumbers(input) };
  if (kind === "entity") return { node: entityPicker(input, slot.zone, field) };
  return { node: field.suggestions && !isLong ? wordPicker(input, field.suggestions) : input };
}

/**
 * @param {Field} field
 * @param {Slot} slot
 * @param {Record<string, string>} attributes
 * @returns {Control}
 */
function flag(field, slot, attributes) {
  if (field.default === false && !slot.inherited) {
    const box = /** @type {HTMLInputElement} */ (
      element("input", { ...attributes, type: "checkbox" })
    );
    box.checked = slot.value === true;
    box.addEventListener("change", () => slot.set(box.checked || undefined));
    return { node: box };
  }
  const shape = { kind: "choice", choices: [{ name: "yes" }, { name: "no" }] };
  const set = (/** @type {any} */ it) => slot.set(it && it === "yes");
  return choice({ ...field, shape }, { ...slot, value: inWords(slot.value), set }, attributes);
}

/**
 * @param {Field} field
 * @param {Slot} slot
 * @param {Record<string, string>} attributes
 * @returns {Control}
 */
function choice(field, slot, attributes) {
  const { choices = [] } = field.shape;
  const given = inWords(slot.inherited?.value ?? field.default);
  const options = choices.map(({ name, label }) =>
    element("option", { value: name }, label ?? name.replaceAll("_", " ")),
  );
  const select = /** @type {HTMLSelectElement} */ (
    element(
      "select",
      attributes,
      element("option", { value: "" }, given && `(${given})`),
      ...options,
    )
  );
  const [said, details] = isTable(slot.value)
    ? (Object.entries(slot.value)[0] ?? [])
    : [slot.value];
  // Data may write `north_east`, `north-east` or `NorthEast`.
  const plain = (/** @type {any} */ name) => `${name}`.replace(/[-_ ]/g, "").toLowerCase();
  select.value = choices.find((it) => said && plain(it.name) === plain(said))?.name ?? "";
  const node = element("div", { class: "stack" }, select);
  /** @type {Control | undefined} */
  let inner;
  /** @param {any} value */
  function draw(value) {
    const { name = "", shape } = choices.find((it) => it.name === select.value) ?? {};
    const set = (/** @type {any} */ it) => slot.set(it === undefined ? name : { [name]: it });
    const innerSlot = { zone: slot.zone, path: `${slot.path}.${name}`, value, set };
    inner?.node.remove();
    inner = shape ? labelled({ name, shape, has: field.has }, innerSlot, true) : undefined;
    if (inner) node.append(inner.node);
  }
  select.addEventListener("change", () => {
    slot.set(select.value || undefined);
    draw(undefined);
  });
  draw(details);
  return { node, locate: ([, ...rest]) => inner?.locate?.(rest) };
}
