// All of a zone's things, by kind: an ARIA listbox with a search, and the buttons that make more.

import { element, update } from "../../dom.js";
import { perform } from "../parts.js";
import { KINDS, kindOf } from "./stock.js";
import { PATTERNS, create } from "./things.js";
import { folded } from "./values.js";
import { button, redraw } from "./widgets.js";
import { MOST_THINGS } from "./zone.js";

/**
 * @import {Actions} from "./index.js"
 * @import {Thing, Zone} from "./zone.js"
 */

const BY_NAME = new Intl.Collator(undefined, { numeric: true });

export class ThingList {
  search = /** @type {HTMLInputElement} */ (
    element("input", {
      id: "thing-search",
      type: "search",
      "aria-label": "Search the zone",
      placeholder: "Search",
    })
  );
  #makers = element("div", { id: "makers", role: "group", "aria-label": "Make something" });
  #list = element("div", {
    id: "things",
    class: "scroll",
    role: "listbox",
    "aria-label": "Things. Enter opens one.",
    tabindex: -1,
  });
  #note = element("p", { class: "hint", role: "status" });
  #actions;
  #drawAgain = () => {};

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    const title = element("h2", { id: "things-title" }, "In this zone");
    this.node = element(
      "section",
      { id: "things-card", class: "card stack", "aria-labelledby": title.id },
      title,
      this.#makers,
      this.search,
      this.#note,
      this.#list,
    );
    const open = (/** @type {EventTarget | null | undefined} */ target) => {
      const key =
        target instanceof Element && target.closest("[role=option]")?.getAttribute("data-key");
      if (key) perform(`open ${key}`, () => actions.open(key));
    };
    this.search.addEventListener("input", () => this.#drawAgain());
    this.search.addEventListener("keydown", (event) => {
      if (event.key === "ArrowDown") this.#options[0]?.focus();
      else if (event.key === "Enter") open(this.#options[0]);
      else return;
      // The rest of this Enter would press a button in any question that it has opened.
      event.preventDefault();
    });
    this.#list.addEventListener("click", ({ target }) => open(target));
    this.#list.addEventListener("keydown", (event) => {
      const options = this.#options;
      const at = options.findIndex((it) => it === event.target);
      const to = {
        ArrowUp: at - 1,
        ArrowDown: at + 1,
        PageUp: at - 10,
        PageDown: at + 10,
        Home: 0,
        End: Infinity,
      }[event.key];
      if (to !== undefined) options[Math.max(0, Math.min(to, options.length - 1))]?.focus();
      else if (event.key === "Enter" || event.key === " ") open(event.target);
      else return;
      event.preventDefault();
    });
    // The list is one stop for Tab.
    this.#list.addEventListener("focusin", ({ target }) => {
      if (target !== this.#list)
        for (const it of this.#options) it.tabIndex = it === target ? 0 : -1;
    });
  }

  /** @returns {HTMLElement[]} */
  get #options() {
    return [
      .../** @type {NodeListOf<HTMLElement>} */ (this.#list.querySelectorAll("[role=option]")),
    ];
  }

  reveal() {
    const [row, view] = [this.#list.querySelector("[aria-selected=true]"), this.#list].map((it) =>
      it?.getBoundingClientRect(),
    );
    if (row && view && (row.top < view.top || row.bottom > view.bottom))
      this.#list.scrollBy(0, row.top - (view.top + view.bottom) / 2);
  }

  /**
   * @param {Zone} zone
   * @param {string} [open]
   */
  draw(zone, open) {
    this.#drawAgain = () => this.draw(zone, open);
    const kinds = [...PATTERNS.keys()].filter((it) => !it.has || zone.type(it.has));
    const make = (/** @type {typeof kinds[0]} */ kind) =>
      this.#actions.run(() => create(zone, kind, this.#actions.room()));
    redraw(
      this.#makers,
      kinds.map((it) =>
        button(`+ ${it.one}`, () => make(it), { name: it.one, "aria-label": `New ${it.one}` }),
      ),
    );

    const words = folded(this.search.value).split(/\s+/);
    const found = [...zone.things.values()]
      .filter(({ key, name }) =>
        words.every((it) => folded(`${zone.short(key)} ${name ?? ""}`).includes(it)),
      )
      .sort((a, b) => BY_NAME.compare(a.key, b.key));
    const option = (/** @type {Thing} */ { key, name, destroyed }) =>
      element(
        "div",
        { role: "option", "data-key": key, tabindex: -1, "aria-selected": `${key === open}` },
        element("span", {}, name ?? (key === zone.key ? "The zone itself" : "No name")),
        " ",
        element("small", {}, `${zone.short(key)}${destroyed ? ", destroyed" : ""}`),
      );
    const groups = Object.values(KINDS).flatMap((kind) => {
      const things = found.filter((it) => kindOf(it) === kind);
      const heading = element(
        "div",
        { class: "heading", "aria-hidden": "true" },
        `${kind.many} · ${things.length}`,
      );
      return things.length > 0
        ? element(
            "div",
            { role: "group", "aria-label": kind.many, "data-key": kind.one },
            heading,
            ...things.map(option),
          )
        : [];
    });
    update(this.#list, groups);
    const options = this.#options;
    const stop =
      options.find((it) => it === document.activeElement) ??
      options.find((it) => it.ariaSelected === "true") ??
      options[0];
    if (stop) stop.tabIndex = 0;
    this.#list.hidden = found.length === 0;
    const cut = zone.isCut
      ? `Only the first ${MOST_THINGS} things are here. Choose one of this pack's zones.`
      : "";
    this.#note.textContent = found.length === 0 ? "Nothing is found." : cut;
  }
}
