// The zone as a map, and under it the chosen room's exits as buttons.

import { element, shape } from "../../dom.js";
import { STEPS } from "../../room-map.js";
import { perform, say } from "../parts.js";
import { dig, link } from "./digging.js";
import { exitButtons } from "./exit-buttons.js";
import { exitsIn } from "./exits.js";
import { layOut } from "./layout.js";
import { KINDS, kindOf } from "./stock.js";
import { create } from "./things.js";
import { button, redraw } from "./widgets.js";

/**
 * @import {Exit} from "./exits.js"
 * @import {Actions} from "./index.js"
 * @import {Cell} from "./layout.js"
 * @import {Zone} from "./zone.js"
 */

/** A cell's size in pixels. The style sheet has the size of a room in it. */
const [ACROSS, DOWN] = [128, 78];
const ZOOMS = [1, 0.6, 0.3];
/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "north",
  ArrowRight: "east",
  ArrowDown: "south",
  ArrowLeft: "west",
  PageUp: "up",
  PageDown: "down",
};

export class ZoneMap {
  #canvas = element("div", { id: "map-canvas" });
  #view = element(
    "div",
    {
      id: "map",
      class: "scroll",
      role: "group",
      "aria-label": "Rooms",
      "aria-describedby": "map-help",
      tabindex: -1,
    },
    this.#canvas,
  );
  #bar = element("div", { id: "exits", class: "row", role: "group", tabindex: -1 });
  #zoom = 0;
  /** @type {Exit[]} */
  #exits = [];
  /** @type {Map<string, Cell>} */
  #cells = new Map();
  /** @type {Zone | undefined} */
  #zone;
  #actions;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    const zoom = () => {
      this.#zoom = (this.#zoom + 1) % ZOOMS.length;
      this.#canvas.style.zoom = `${ZOOMS[this.#zoom]}`;
      this.reveal();
    };
    const help = element(
      "p",
      { id: "map-help", class: "hint" },
      "Arrows walk, Page Up and Down climb, and Shift with one digs.",
    );
    const head = element(
      "div",
      { class: "head" },
      element("h2", { id: "map-title" }, "Map"),
      help,
      button("Zoom", zoom),
    );
    this.node = element(
      "section",
      { id: "map-card", class: "card stack", "aria-labelledby": "map-title" },
      head,
      this.#view,
      this.#bar,
    );
    new ResizeObserver(() => this.reveal()).observe(this.#view);
    this.#view.addEventListener("keydown", (event) => {
      const [name, from, zone] = [KEYS[event.key], actions.room(), this.#zone];
      if (!name || !from || !zone || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      perform(Symbol(), () => actions.inTurn(() => this.#walk(zone, name, event.shiftKey)));
    });
  }

  /**
   * @param {Zone} zone
   * @param {string} name
   * @param {boolean} isDigging
   */
  async #walk(zone, name, isDigging) {
    const from = this.#actions.room() ?? "";
    const exit = this.#exits.find((it) => it.from === from && it.name === name);
    if (isDigging && !exit)
      await this.#actions.run(() => dig(zone, from, name), { keepsFocus: true });
    else if (exit && this.#cells.has(exit.to)) await this.#actions.open(exit.to);
    else
      say(
        exit
          ? `That leads out of the zone, to ${zone.nameOf(exit.to)}.`
          : `There is no exit ${name}.`,
      );
    if (this.#view.contains(document.activeElement)) this.#chosen?.focus();
  }

  /** @returns {HTMLElement | null} */
  get #chosen() {
    return this.#canvas.querySelector("[aria-current]");
  }

  reveal() {
    const [room, view] = [
      this.#chosen?.getBoundingClientRect(),
      this.#view.getBoundingClientRect(),
    ];
    if (!room) return;
    const isClear =
      room.left - ACROSS / 2 > view.left &&
      room.right + ACROSS / 2 < view.right &&
      room.top - DOWN / 2 > view.top &&
      room.bottom + DOWN / 2 < view.bottom;
    if (!isClear)
      this.#view.scrollBy(
        (room.left + room.right - view.left - view.right) / 2,
        (room.top + room.bottom - view.top - view.bottom) / 2,
      );
  }

  /** @param {Zone} zone */
  draw(zone) {
    const rooms = [...zone.things.values()]
      .filter((it) => kindOf(it) === KINDS.room)
      .map((it) => it.key)
      .sort();
    [this.#zone, this.#exits] = [zone, exitsIn(zone)];
    this.#cells = layOut(rooms, this.#exits);
    const [cells, chosen] = [[...this.#cells.values()], this.#actions.room()];
    const [width, height] = [
      (Math.max(0, ...cells.map((it) => it.x)) + 2) * ACROSS,
      (Math.max(0, ...cells.map((it) => it.y)) + 2) * DOWN,
    ];
    Object.assign(
      this.#canvas.style,
      rooms.length > 0 ? { width: `${width}px`, height: `${height}px` } : { width: "", height: "" },
    );
    /** @type {Map<string, Exit[]>} */
    const byRoom = new Map(rooms.map((it) => [it, []]));
    for (const exit of this.#exits) byRoom.get(exit.from)?.push(exit);
    const first = button(
      "Make the first room",
      () => this.#actions.run(() => create(zone, KINDS.room)),
      { class: "primary" },
    );
    const lines = this.#exits.flatMap((it) => this.#line(it, byRoom, chosen));
    redraw(
      this.#canvas,
      rooms.length === 0
        ? [first]
        : [
            shape("svg", { width, height, "aria-hidden": "true" }, ...lines),
            ...rooms.map((it) => this.#room(zone, it, byRoom.get(it) ?? [], it === chosen)),
            ...(chosen ? this.#spades(zone, chosen, byRoom.get(chosen) ?? []) : []),
          ],
    );
    this.#bar.hidden = !chosen;
    this.#bar.ariaLabel = chosen ? `Exits of ${zone.nameOf(chosen)}` : null;
    redraw(this.#bar, chosen ? exitButtons(zone, chosen, this.#exits, this.#actions) : []);
  }

  /** @param {Cell} cell */
  #centre({ x, y }) {
    return [(x + 0.5) * ACROSS, (y + 0.5) * DOWN];
  }

  /** @param {Cell} cell */
  #place(cell) {
    const [left, top] = this.#centre(cell);
    return `left: ${left}px; top: ${top}px`;
  }

  /**
   * An exit that does not fit the grid is a stub, and is drawn in full only for the chosen room.
   * @param {Exit} exit
   * @param {Map<string, Exit[]>} byRoom
   * @param {string} [chosen]
   */
  #line({ from, name, to, door, isHidden }, byRoom, chosen) {
    const [start, end, step] = [this.#cells.get(from), this.#cells.get(to), STEPS.get(name)];
    if (!start) return [];
    const fits = end && step && end.x - start.x === step[0] && end.y - start.y === step[1];
    const [x1, y1] = this.#centre(start);
    const drawn = [];
    if (end && !fits && from === chosen) {
      const [x2, y2] = this.#centre(end);
      drawn.push(
        shape("path", {
          class: "far",
          d: `M${x1} ${y1}Q${(x1 + x2) / 2} ${(y1 + y2) / 2 - DOWN} ${x2} ${y2}`,
        }),
      );
    }
    if (!step) return drawn;
    const [x, y] = this.#centre({ x: start.x + step[0] / 2, y: start.y + step[1] / 2 });
    const [x2, y2] = fits ? this.#centre(end) : [x, y];
    drawn.push(shape("line", { x1, y1, x2, y2, class: isHidden && "secret" }));
    const transform = `translate(${x} ${y}) rotate(${(Math.atan2(y - y1, x - x1) * 180) / Math.PI})`;
    if (door) drawn.push(shape("path", { class: "door", d: "M0 -9V9", transform }));
    else if (!fits || !byRoom.get(to)?.some((it) => it.to === from))
      drawn.push(shape("path", { class: "tip", d: "M-4 -5L5 0L-4 5Z", transform }));
    return drawn;
  }

  /**
   * @param {Zone} zone
   * @param {string} key
   * @param {Exit[]} exits
   * @param {boolean} isChosen
   */
  #room(zone, key, exits, isChosen) {
    const names = exits.map((it) => it.name);
    const marks = [
      names.includes("up") && "up",
      names.includes("down") && "down",
      exits.some((it) => !this.#cells.has(it.to)) && "out",
    ];
    const node = button("", () => this.#actions.open(key), {
      class: "room",
      name: key,
      title: key,
      style: this.#place(this.#cells.get(key) ?? { x: 0, y: 0 }),
      tabindex: isChosen ? 0 : -1,
      "aria-current": isChosen && "true",
      "aria-label": `${zone.nameOf(key)}. Exits: ${names.join(", ") || "none"}`,
    });
    node.append(
      element("span", {}, zone.nameOf(key)),
      ...marks.flatMap((it) => (it ? element("i", { class: it }) : [])),
    );
    return node;
  }

  /**
   * For the mouse: a button on each side of the chosen room that has no exit.
   * @param {Zone} zone
   * @param {string} from
   * @param {Exit[]} exits
   */
  #spades(zone, from, exits) {
    const { x, y } = this.#cells.get(from) ?? { x: 0, y: 0 };
    return [...STEPS]
      .slice(0, 4)
      .filter(([name]) => !exits.some((it) => it.name === name))
      .map(([exit, [east, south]]) => {
        const [next] =
          [...this.#cells].find(([, it]) => it.x === x + east && it.y === y + south) ?? [];
        const label = next ? `Link ${exit} to ${zone.nameOf(next)}` : `Dig ${exit}`;
        const work = () =>
          next ? link(zone, from, { exit, room: zone.short(next) }) : dig(zone, from, exit);
        const style = this.#place({ x: x + east / 2, y: y + south / 2 });
        return button("+", () => this.#actions.run(work), {
          class: "spade",
          style,
          tabindex: -1,
          title: label,
          "aria-label": label,
        });
      });
  }
}
