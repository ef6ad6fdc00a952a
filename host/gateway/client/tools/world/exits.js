// The ways between rooms, and changes to them. Each change reads the rooms afresh.

import { DESCRIPTION, DIRECTIONS, ENTRANCE, OPENABLE, ROOM } from "./stock.js";
import { at, listOf, put, unlessEmpty } from "./values.js";

/**
 * @import {Change} from "./change.js"
 * @import {Zone} from "./zone.js"
 * @typedef {object} Exit
 * @property {string} from
 * @property {string} name
 * @property {string} to
 * @property {string} [door]
 * @property {boolean} [isHidden]
 */

const LONGEST_EXIT = 40;

/**
 * All the exits that a zone's entries state: those of its rooms, and those into them that an
 * `Entrance` gives to other rooms.
 * @param {Zone} zone
 * @returns {Exit[]}
 */
export function exitsIn(zone) {
  const order = [...DIRECTIONS.keys()];
  const rank = (/** @type {Exit} */ it) =>
    (order.indexOf(it.name) + order.length + 1) % (order.length + 1);
  const exits = [...zone.things.values()].flatMap(({ key, values }) => {
    const own = Object.entries(at(values, ROOM, "exits") ?? {}).map(([name, to]) => {
      const door = at(values, ROOM, "doors", name);
      const isHidden = listOf(at(values, ROOM, "hidden")).includes(name);
      return { from: key, name, to: zone.full(to), door: door && zone.full(door), isHidden };
    });
    const entrances = listOf(at(values, ENTRANCE)).map((it) => ({
      from: zone.full(it.target),
      name: it.exit,
      to: key,
    }));
    return [...own, ...entrances];
  });
  return exits.sort((a, b) => rank(a) - rank(b));
}

/** @param {string} typed */
export function exitName(typed) {
  const name = typed.trim().toLowerCase();
  if (name.length > LONGEST_EXIT || !/^[\p{L}\p{N}-]+$/u.test(name)) {
    throw new Error(`An exit's name is up to ${LONGEST_EXIT} letters, digits and hyphens.`);
  }
  return [...DIRECTIONS].find(([, it]) => it.alias === name)?.[0] ?? name;
}

/** @param {string} name */
export function wayBack(name) {
  return DIRECTIONS.get(name)?.back ?? (name === "out" ? "in" : "out");
}

/**
 * A key as the entry of `from` would write it.
 * @param {string} key
 * @param {string} from
 */
function spelt(key, from) {
  const [pack, name] = key.split(":");
  return from.startsWith(`${pack}:`) ? name : key;
}

/**
 * @param {string} written
 * @param {string} from The entry that has it.
 */
function meant(written, from) {
  return written.includes(":") ? written : `${from.split(":")[0]}:${written}`;
}

/**
 * The exits that a room's own entry has.
 * @param {Change} change
 * @param {string} from
 * @returns {Exit[]}
 */
export function ownExits(change, from) {
  return Object.entries(change.read(from, ROOM, "exits") ?? {}).map(([name, to]) => {
    const door = change.read(from, ROOM, "doors", name);
    return { from, name, to: meant(to, from), door: door && meant(door, from) };
  });
}

/**
 * A room's exits, with those that other rooms' `Entrance`s give it.
 * @param {Change} change
 * @param {string} from
 */
export async function allExits(change, from) {
  const keys = (await change.open(from)).named_by;
  /** @type {{entries: import("./zone.js").Thing[]}} */
  const { entries } = await change.zone.session.ask("@entry list", { keys, values: [ENTRANCE] });
  /** @type {Exit[]} */
  const given = entries.flatMap(({ key, values }) =>
    listOf(at(values, ENTRANCE))
      .filter((it) => meant(it.target, key) === from)
      .map((it) => ({ from, name: it.exit, to: key })),
  );
  return [...ownExits(change, from), ...given];
}

/**
 * Both rooms must be open in the change.
 * @param {Change} change
 * @param {Exit} exit
 * @param {Exit[]} known Those that its room has already.
 */
export function addExit(change, { from, name, to }, known) {
  const { zone } = change;
  const taken = known.find((it) => it.name === name);
  if (taken?.to === to) return;
  if (taken) throw new Error(`${zone.nameOf(from)} has an exit ${name} already.`);
  if (from.startsWith(`${zone.pack}:`))
    return change.set(from, ROOM, ["exits", name], spelt(to, from));
  // A pack cannot name the rooms of one that depends on it, so that one says both exits.
  const others = listOf(change.read(to, ENTRANCE));
  if (others.some((it) => it.target === from))
    throw new Error(`${zone.nameOf(from)} leads here already.`);
  setEntrances(change, to, [...others, { target: from, exit: name }]);
}

/**
 * @param {Change} change
 * @param {string} room
 * @param {any[]} all
 */
function setEntrances(change, room, all) {
  const entry = change.entry(room);
  change.write(
    room,
    put(
      entry,
      [change.zone.wordFor(entry, ENTRANCE)],
      all.length === 1 ? all[0] : unlessEmpty(all),
    ),
  );
}

/**
 * @param {Change} change
 * @param {Exit} exit
 */
export function isEntrance(change, { from, name, to }) {
  return !ownExits(change, from).some((it) => it.name === name && it.to === to);
}

/**
 * @param {Change} change
 * @param {Exit} exit
 */
export function removeExit(change, exit) {
  const { from, name, to } = exit;
  if (isEntrance(change, exit)) {
    const isOther = (/** @type {any} */ it) => meant(it.target, to) !== from || it.exit !== name;
    return setEntrances(change, to, listOf(change.read(to, ENTRANCE)).filter(isOther));
  }
  change.set(from, ROOM, ["exits", name], undefined);
  setDoor(change, exit, undefined);
  setHidden(change, exit, false);
}

/**
 * @param {Change} change
 * @param {Exit} exit
 * @param {boolean} isHidden
 */
export function setHidden(change, { from, name }, isHidden) {
  const hidden = listOf(change.read(from, ROOM, "hidden"));
  if (hidden.includes(name) === isHidden) return;
  change.set(
    from,
    ROOM,
    ["hidden"],
    isHidden ? [...hidden, name] : hidden.filter((it) => it !== name),
  );
}

/**
 * @param {Change} change
 * @param {Exit} exit
 * @param {string | undefined} door
 */
export function setDoor(change, { from, name }, door) {
  change.set(from, ROOM, ["doors", name], door && spelt(door, from));
}

/**
 * Puts one new door in an exit and its way back.
 * @param {Change} change
 * @param {Exit[]} sides
 */
export async function addDoor(change, sides) {
  const { zone } = change;
  const key = await zone.freeKey(`door ${zone.short(sides[0].from)}`);
  change.add(key, zone.newEntry({ [DESCRIPTION]: { name: "a door" }, [OPENABLE]: {} }));
  for (const side of sides) if (!isEntrance(change, side)) setDoor(change, side, key);
}

/**
 * Deletes those of some doors that the change leaves in no exit, and that nothing else names.
 * @param {Change} change
 * @param {(string | undefined)[]} doors
 */
export async function dropUnusedDoors(change, doors) {
  for (const door of new Set(doors)) {
    if (!door || !change.zone.things.has(door)) continue;
    const { named_by, named_by_trees } = await change.open(door);
    const isFree = (/** @type {string} */ key) =>
      change.touches(key) && !ownExits(change, key).some((it) => it.door === door);
    if (named_by_trees.length === 0 && named_by.every(isFree)) change.write(door, null);
  }
}
