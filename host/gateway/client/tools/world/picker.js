// A field that offers values as they are typed: the keys of entities, or words.

import { element } from "../../dom.js";
import { complain } from "../parts.js";
import { Choices } from "../trees/choices.js";
import { folded } from "./values.js";

/**
 * @import {Choice} from "../trees/choices.js"
 * @import {Field, Zone} from "./zone.js"
 */

const SEARCH_DELAY_MS = 120;

/**
 * Makes a combobox of an input. Choosing is as if the value had been typed.
 * @param {HTMLInputElement} input
 * @param {(typed: string) => Choice[] | Promise<Choice[]>} offer
 * @param {{isStrict?: boolean, chosen?: () => void}} [options] A strict one takes only what it
 *   offers, so Enter takes the best of those.
 */
export function offering(input, offer, { isStrict = false, chosen } = {}) {
  const list = element("ul", {
    id: `${input.id}-list`,
    role: "listbox",
    "aria-label": "Choices",
    hidden: true,
  });
  Object.assign(input, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  let [turn, isAsking] = [0, false];
  const close = () => {
    [turn, isAsking] = [turn + 1, false];
    choices.show([]);
  };
  const choose = (/** @type {Choice} */ { value }) => {
    input.value = value;
    input.dispatchEvent(new Event("input"));
    close();
    chosen?.();
  };
  /** @param {string} typed */
  async function open(typed, delay = 0) {
    const mine = ++turn;
    isAsking = true;
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    const all = mine === turn ? await offer(typed) : [];
    if (mine !== turn) return false;
    isAsking = false;
    const exact = all.findIndex((it) => it.value === input.value);
    choices.show(all, isStrict && typed ? Math.max(exact, 0) : exact);
    return true;
  }
  input.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !chosen && !isAsking && choices.active)
      return choose(choices.active);
    if (event.key === "ArrowDown" && list.hidden) {
      open("").catch(complain);
    } else if (event.key === "Escape" && !list.hidden) {
      close();
    } else if (event.key === "Enter" && isAsking && isStrict && input.value) {
      // What the list shows is for earlier letters.
      open(input.value).then(
        (isCurrent) => isCurrent && choices.active && choose(choices.active),
        complain,
      );
    } else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  const choices = new Choices(input, list, choose);
  input.addEventListener("input", () =>
    open(input.value, isStrict ? SEARCH_DELAY_MS : 0).catch(complain),
  );
  input.addEventListener("click", () => (list.hidden ? open("").catch(complain) : close()));
  input.addEventListener("blur", close);
  return element("div", { class: "picker" }, input, list);
}

/**
 * @param {HTMLInputElement} input
 * @param {Choice[]} words
 * @param {{isStrict?: boolean, chosen?: () => void}} [options]
 */
export function wordPicker(input, words, options) {
  const offer = (/** @type {string} */ typed) => {
    const has = (/** @type {string} */ text) => folded(text).includes(folded(typed));
    return [
      ...words.filter((it) => has(it.value)),
      ...words.filter((it) => !has(it.value) && has(it.note)),
    ];
  };
  return offering(input, offer, options);
}

/**
 * Searches by key and by name, and shows the name of what is chosen.
 * @param {HTMLInputElement} input
 * @param {Zone} zone
 * @param {Field} field
 */
export function entityPicker(input, zone, field) {
  const offer = async (/** @type {string} */ typed) => {
    const found = await zone.search(field, typed);
    return found.map(({ key, name }) => ({ value: zone.short(key), note: name ?? "" }));
  };
  const picker = offering(input, offer, { isStrict: true });
  const name = element("small", { id: `${input.id}-name`, class: "named" });
  const showName = () => (name.textContent = zone.knownName(zone.full(input.value.trim())));
  input.after(name);
  input.classList.add("key");
  input.setAttribute(
    "aria-describedby",
    `${name.id} ${input.getAttribute("aria-describedby") ?? ""}`,
  );
  input.placeholder ||= "Search by name";
  input.addEventListener("input", showName);
  if (input.value) zone.learn([zone.full(input.value)]).then(showName, complain);
  return picker;
}
