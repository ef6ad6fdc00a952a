// The rooms that this browser has seen, and where they lie around the player.

import { isObject } from "./protocol.js";
import { load, save } from "./storage.js";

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
  #key = "";

  /** @param {string} game */
  open(game) {
    if (this.#key === `map.${game}`) return;
    this.#key = `map.${game}`;
    this.#rooms = new Map(load("localStorage", this.#key, []));
  }

  save() {
    if (this.#key) save("localStorage", this.#key, [...this.#rooms]);
  }

  forget() {
    this.#rooms.clear();
    this.save();
  }

  /** @param {Record<string, any>} view */
  visit({ num, name = "", environment = "", exits, doors }) {
    const [ways, shut] = [exits, doors].map((it) => (isObject(it) ? it : {}));
    this.#rooms.delete(`${num}`);
    this.#rooms.set(`${num}`, { name, environment, exits: ways, doors: shut });
    const [oldest] = this.#rooms.keys();
    if (this.#rooms.size > MAX_ROOMS) this.#rooms.delete(oldest);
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
