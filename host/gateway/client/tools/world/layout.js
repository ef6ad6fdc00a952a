// Where a zone's rooms lie on a grid. Rooms that compass exits join are an island, and islands lie
// side by side, so that every floor is in view at once.

import { STEPS } from "../../room-map.js";

/**
 * @import {Exit} from "./exits.js"
 * @typedef {{x: number, y: number}} Cell
 */

/**
 * @param {string[]} rooms
 * @param {Exit[]} exits
 * @returns {Map<string, Cell>}
 */
export function layOut(rooms, exits) {
  /** @type {Map<string, {to: string, step: number[]}[]>} */
  const ways = new Map(rooms.map((it) => [it, []]));
  for (const { from, name, to } of exits) {
    const step = STEPS.get(name);
    if (!step || !ways.has(from) || !ways.has(to)) continue;
    ways.get(from)?.push({ to, step });
    ways.get(to)?.push({ to: from, step: step.map((it) => -it) });
  }
  const waiting = new Set(rooms);
  const islands = [];
  for (const first of waiting) {
    const [island, taken] = [new Map([[first, { x: 0, y: 0 }]]), new Set(["0,0"])];
    waiting.delete(first);
    for (const [room, { x, y }] of island) {
      for (const { to, step } of ways.get(room) ?? []) {
        const cell = { x: x + step[0], y: y + step[1] };
        // A room whose place is taken may yet get another, or else starts an island.
        if (!waiting.has(to) || taken.has(`${cell.x},${cell.y}`)) continue;
        taken.add(`${cell.x},${cell.y}`);
        island.set(to, cell);
        waiting.delete(to);
      }
    }
    islands.push(island);
  }
  return shelve(islands, Math.max(5, Math.ceil(Math.sqrt(rooms.length) * 1.6)));
}

/**
 * Puts islands in rows, with a free cell around each to dig into.
 * @param {Map<string, Cell>[]} islands
 * @param {number} width
 */
function shelve(islands, width) {
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  let [left, top, bottom] = [1, 1, 1];
  for (const island of islands.sort((a, b) => b.size - a.size)) {
    const [xs, ys] = [
      [...island.values()].map((it) => it.x),
      [...island.values()].map((it) => it.y),
    ];
    const [west, north] = [Math.min(...xs), Math.min(...ys)];
    const across = Math.max(...xs) - west + 1;
    if (left > 1 && left + across > width + 1) [left, top] = [1, bottom];
    for (const [room, { x, y }] of island)
      cells.set(room, { x: left + x - west, y: top + y - north });
    bottom = Math.max(bottom, top + Math.max(...ys) - north + 2);
    left += across + 1;
  }
  return cells;
}
