// The draft as an ARIA tree view, in which selection follows focus.

import { byId, element, unseen, update } from "../../dom.js";
import { portsOf } from "./form.js";
import { write } from "./values.js";

/**
 * @import {Draft, Item} from "./draft.js"
 * @typedef {{mistakes: Map<number, string[]>, warnings: Map<number, string[]>,
 *   results: Map<number, {mood: string, words: string}>}} Notes
 */

const TYPE_AHEAD_MS = 700;

export class TreeView {
  #list = byId("tree", HTMLElement);
  /** @type {Set<number>} */
  #closed = new Set();
  /** @type {{item: Item, parent?: Item}[]} Those that are not inside a closed one. */
  #rows = [];
  #at = 0;
  #letters = { typed: "", time: 0 };
  #select;

  /** @param {(id: number) => void} select Is to show the tree again, and focus it. */
  constructor(select) {
    this.#select = select;
    this.#list.addEventListener("keydown", (event) => {
      const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
      if (isPlain && !event.defaultPrevented && this.#press(event)) event.preventDefault();
    });
    this.#list.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element)) return;
      const id = Number(target.closest("[role=treeitem]")?.getAttribute("data-key"));
      if (target.closest(".twist") && !this.#closed.delete(id)) this.#closed.add(id);
      if (id) select(id);
    });
    // A screen reader can move the focus by itself.
    this.#list.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLElement && target.ariaSelected === "false")
        select(Number(target.dataset.key));
    });
  }

  /**
   * @param {Draft} draft
   * @param {Notes} notes
   */
  show(draft, { mistakes, warnings, results }) {
    for (let at = draft.place().parent; at; at = draft.place(at.id).parent)
      this.#closed.delete(at.id);
    this.#rows = [];
    /**
     * @param {Item} item
     * @param {Item | undefined} parent
     * @param {number} level
     * @returns {HTMLElement}
     */
    const row = (item, parent, level) => {
      const { id, children } = item;
      const [isSelected, isParent, result] = [
        id === draft.selected,
        !!children?.length,
        results.get(id),
      ];
      const [isOpen, siblings] = [isParent && !this.#closed.has(id), parent?.children ?? [item]];
      if (isSelected) this.#at = this.#rows.length;
      this.#rows.push({ item, parent });
      const values = portsOf(draft.catalogue, item).filter(
        ({ name }) => item.values[name] !== undefined,
      );
      const label = [
        element("span", { class: "twist", "aria-hidden": "true" }),
        element("strong", {}, item.name),
        ...values.flatMap(({ name, type }) => [
          unseen(","),
          " ",
          element(
            "span",
            { class: "port" },
            element("small", {}, name),
            " ",
            write(item.values[name], type),
          ),
        ]),
        ...(children?.length === 0 ? [unseen(","), " ", element("small", {}, "empty")] : []),
        ...(result
          ? [
              unseen(". Trial:"),
              " ",
              element("span", { class: "badge", "data-mood": result.mood }, result.words),
            ]
          : []),
        ...(mistakes.get(id) ?? []).map((words) =>
          element("span", { class: "problem" }, unseen(". "), `Mistake: ${words}`),
        ),
        ...(warnings.get(id) ?? []).map((words) =>
          element("span", { class: "problem" }, unseen(". "), `Warning: ${words}`),
        ),
      ];
      const attributes = {
        role: "treeitem",
        "data-key": id,
        tabindex: isSelected ? 0 : -1,
        class: `item ${item.kind}`,
        "aria-owns": isOpen && `group-${id}`,
        "aria-selected": `${isSelected}`,
        "aria-expanded": isParent && `${isOpen}`,
        "aria-level": level,
        "aria-posinset": siblings.indexOf(item) + 1,
        "aria-setsize": siblings.length,
      };
      const inner = isOpen ? (children ?? []).map((child) => row(child, item, level + 1)) : [];
      // The group is beside its item, whose name would otherwise hold all that is inside.
      return element(
        "li",
        { role: "none", "data-key": id },
        element("div", attributes, ...label),
        isOpen && element("ul", { id: `group-${id}`, role: "group" }, ...inner),
      );
    };
    update(this.#list, [row(draft.root, undefined, 1)]);
  }

  focus() {
    const selected = this.#list.querySelector("[aria-selected=true]");
    if (!(selected instanceof HTMLElement)) return;
    selected.focus({ preventScroll: true });
    selected.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether it is one of the tree's keys.
   */
  #press({ key, timeStamp }) {
    const [rows, at, closed] = [this.#rows, this.#at, this.#closed];
    const { item, parent } = rows[at];
    const isOpen = rows[at + 1]?.parent === item;
    /** @type {Item | undefined} */
    let next = item;
    if (key === "ArrowDown") next = rows[at + 1]?.item;
    else if (key === "ArrowUp") next = rows[at - 1]?.item;
    else if (key === "Home") next = rows[0].item;
    else if (key === "End") next = rows.at(-1)?.item;
    else if (key === "ArrowRight" && isOpen) next = rows[at + 1].item;
    else if (key === "ArrowRight") closed.delete(item.id);
    else if (key === "ArrowLeft" && isOpen) closed.add(item.id);
    else if (key === "ArrowLeft") next = parent;
    else if (key === "*") (parent?.children ?? [item]).forEach((it) => closed.delete(it.id));
    else if (/^\w$/.test(key)) next = this.#typeAhead(key.toLowerCase(), timeStamp);
    else return false;
    if (!/^\w$/.test(key)) this.#letters.typed = "";
    if (next) this.#select(next.id);
    return true;
  }

  /**
   * @param {string} letter
   * @param {number} time
   */
  #typeAhead(letter, time) {
    const before = time - this.#letters.time < TYPE_AHEAD_MS ? this.#letters.typed : "";
    const typed = before === letter ? letter : before + letter;
    this.#letters = { typed, time };
    const start = this.#at + Number(typed.length === 1);
    const round = [...this.#rows.slice(start), ...this.#rows.slice(0, start)];
    return round.find(({ item }) => item.name.startsWith(typed))?.item;
  }
}
