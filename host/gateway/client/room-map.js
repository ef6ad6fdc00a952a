// The rooms that this browser has seen, and where they lie around the player.

import { isObject } from "./protocol.js";
import { amend, load, save } from "./storage.js";

/**
 * @typedef {{name: string, environment: string, exits: Record<string, unknown>,
 *   doors: Record<string, string>}} Room
 * @typedef {{num: string, x: number, y: number, room?: Room, way?: string}} MapCell One without a
 *   room is unexplored. `way` is the exit that leads there from the player's room.
 */

const MAX_ROOMS = 5000;

/** @type {Map<string, [number, number]>} */
export const STEPS = new Map([
  ["north", [0, -1]],
  ["east", [1, 0]],
  ["south", [0, 1]],
  ["west", [-1, 0]],
  ["northeast", [1, -1]],
  ["southeast", [1, 1]],
  ["southwest", [-1, 1]],
  ["northwest", [-1, -1]],
]);

export class RoomMap {
  /** @type {Map<string, Room>} The one seen longest ago first. */
  #rooms = new Map();
  /** @type {Map<string, Room>} Those seen since the last save. Other tabs save theirs too. */
  #unsaved = new Map();
  #key = "";

  /** @param {string} game */
  open(game) {
    if (this.#key === `map.${game}`) return;
    this.#key = `map.${game}`;
    this.#rooms = new Map(load("localStorage", this.#key, []));
  }

  save() {
    if (!this.#key) return;
    const merged = amend(this.#key, [...this.#rooms], (kept) => {
      const others = kept.filter(([num]) => !this.#unsaved.has(num));
      return [...others, ...this.#unsaved].slice(-MAX_ROOMS);
    });
    this.#rooms = new Map(merged);
    this.#unsaved.clear();
  }

  forget() {
    this.#rooms.clear();
    this.#unsaved.clear();
    if (this.#key) save("localStorage", this.#key, []);
  }

  /** @param {Record<string, any>} view */
  visit({ num, name = "", environment = "", exits, doors }) {
    const [ways, shut] = [exits, doors].map((it) => (isObject(it) ? it : {}));
    for (const rooms of [this.#rooms, this.#unsaved]) {
      rooms.delete(`${num}`);
      rooms.set(`${num}`, { name, environment, exits: ways, doors: shut });
      const [oldest] = rooms.keys();
      if (rooms.size > MAX_ROOMS) rooms.delete(oldest);
    }
  }

  /**
   * Worlds need not fit a grid, so each drawing starts from the player and the nearest room wins.
   * @param {string} num
   * @param {number} reach
   */
  around(num, reach) {
    /** @type {Map<string, MapCell>} */
    const spots = new Map([[num, { num, x: 0, y: 0, room: this.#rooms.get(num) }]]);
    const taken = new Set(["0,0"]);
    for (const from of spots.values()) {
      for (const [way, [east, south]] of STEPS) {
        const to = `${from.room?.exits[way] ?? from.num}`;
        const [x, y] = [from.x + east, from.y + south];
        if (spots.has(to) || taken.has(`${x},${y}`) || Math.max(x, -x, y, -y) > reach) continue;
        taken.add(`${x},${y}`);
        const room = this.#rooms.get(to);
        spots.set(to, { num: to, x, y, room, way: from.num === num ? way : undefined });
      }
    }
    return spots;
  }
}
