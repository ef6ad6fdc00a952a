// The dialogs that dig rooms, link them, and change or take away an exit.

import { Change } from "./change.js";
import { ask, entity, text, tick } from "./dialog.js";
import {
  addDoor,
  addExit,
  allExits,
  dropUnusedDoors,
  exitName,
  isEntrance,
  removeExit,
  setDoor,
  setHidden,
  wayBack,
} from "./exits.js";
import { DESCRIPTION, DIRECTIONS, ROOM } from "./stock.js";

/**
 * @import {Exit} from "./exits.js"
 * @import {Zone} from "./zone.js"
 * @typedef {{news: string, open?: string, zone?: string}} Outcome With the key of what to show next.
 */

const EXIT = text("exit", "Exit", {
  required: true,
  doc: "A direction, or any word such as `gate`.",
  suggestions: [...DIRECTIONS.keys()].map((value) => ({ value, note: "" })),
});
const DOOR = tick("door", "With a door");
export const KEY = text("key", "Identifier", {
  doc: "The key by which files, trees and commands know it. Left empty, it is made from the name.",
  blamedBy: /\bthe key\b/i,
});

/**
 * @param {Zone} zone
 * @param {{key?: string, name?: string}} answers
 */
export function keyFor(zone, { key, name = "" }) {
  return key?.trim() ? zone.full(key.trim()) : zone.freeKey(name);
}

/**
 * @param {Zone} zone
 * @param {string} from
 * @param {string} [exit]
 * @returns {Promise<Outcome | undefined>}
 */
export function dig(zone, from, exit) {
  const fields = [EXIT, text("name", "Name of the new room", { required: true }), KEY, DOOR];
  const question = {
    title: `Dig from ${zone.nameOf(from)}`,
    fields,
    answers: { exit },
    buttons: ["Dig"],
  };
  return ask(zone, question, async (answers) => {
    const [change, name, to] = [
      new Change(zone),
      exitName(answers.exit),
      await keyFor(zone, answers),
    ];
    const [known, sides] = [
      await allExits(change, from),
      [
        { from, name, to },
        { from: to, name: wayBack(name), to: from },
      ],
    ];
    const [room, { world }] = [{ zone: change.read(from, ROOM, "zone") }, change.entry(from)];
    change.add(to, zone.newEntry({ world, [DESCRIPTION]: { name: answers.name }, [ROOM]: room }));
    addExit(change, sides[0], known);
    addExit(change, sides[1], []);
    if (answers.door) await addDoor(change, sides);
    await change.save(`Dug ${answers.name}`);
    return { news: `Dug ${answers.name}, ${name} from ${zone.nameOf(from)}.`, open: to };
  });
}

/**
 * @param {Zone} zone
 * @param {string} from
 * @param {{exit?: string, room?: string}} [answers]
 * @returns {Promise<Outcome | undefined>}
 */
export function link(zone, from, answers) {
  const fields = [
    EXIT,
    entity("room", "To the room", { required: true, has: [ROOM], doc: "In this zone or another." }),
    {
      ...EXIT,
      name: "back",
      label: "Exit back",
      required: false,
      doc: "Left empty, it is the opposite direction, or `out`.",
    },
    tick("isOneWay", "One way, with no exit back"),
    DOOR,
  ];
  const question = {
    title: `Link ${zone.nameOf(from)} to a room`,
    fields,
    answers,
    buttons: ["Link"],
  };
  return ask(zone, question, async ({ exit, room, back, isOneWay, door }) => {
    const [change, name, to] = [new Change(zone), exitName(exit), zone.full(room)];
    const [other, sides] = [await change.open(to), [{ from, name, to }]];
    const found = await zone.session.ask("@entry list", {
      keys: [to],
      has: [ROOM],
      section: "entity",
    });
    await zone.learn([to]);
    if (found.entries.length === 0) throw new Error(`${zone.nameOf(to)} is not a room.`);
    if (!isOneWay && !other.editable) {
      throw new Error(
        `${zone.nameOf(to)} is outside your zones, so it takes an admin to make the exit back. Tick "One way" to do without.`,
      );
    }
    if (!isOneWay) sides.push({ from: to, name: back ? exitName(back) : wayBack(name), to: from });
    for (const side of sides) addExit(change, side, await allExits(change, side.from));
    if (door) await addDoor(change, sides);
    const news = `Linked ${name} to ${zone.nameOf(to)}${isOneWay ? "" : `, and ${sides[1].name} back`}`;
    await change.save(news);
    return { news: `${news}.` };
  });
}

/**
 * @param {Zone} zone
 * @param {Exit} shown
 * @returns {Promise<Outcome | undefined>}
 */
export async function changeExit(zone, shown) {
  const { from, name, to } = shown;
  const first = await sidesOf(new Change(zone), shown);
  const hasBack = first.sides.length > 1;
  const question = {
    title: `The exit ${name} of ${zone.nameOf(from)}`,
    text: `It leads to ${zone.nameOf(to)}${hasBack ? `, and \`${first.sides[1].name}\` leads back` : ""}.${shown.door ? ` Its door, ${zone.nameOf(shown.door)}, is deleted once no exit has it.` : ""}`,
    fields: first.isOwn
      ? [
          { ...DOOR, doc: "Its name, lock and key are in its own form, under Doors." },
          tick("isHidden", "Hidden until a player searches"),
        ]
      : [],
    answers: { door: shown.door ? true : undefined, isHidden: shown.isHidden },
    buttons: [
      ...(first.isOwn ? ["Save"] : []),
      ...(hasBack ? ["Unlink both ways", "Unlink this way"] : ["Unlink"]),
    ],
  };
  return ask(zone, question, async ({ door, isHidden }, pressed) => {
    const change = new Change(zone);
    const { sides } = await sidesOf(change, shown);
    if (pressed === "Save") {
      setHidden(change, shown, !!isHidden);
      if (door && !sides[0].door) await addDoor(change, sides);
      if (!door && shown.door) sides.forEach((it) => setDoor(change, it, undefined));
    } else {
      sides
        .slice(0, pressed === "Unlink both ways" ? 2 : 1)
        .forEach((it) => removeExit(change, it));
    }
    await dropUnusedDoors(
      change,
      sides.map((it) => it.door),
    );
    const news = `${pressed === "Save" ? "Changed" : "Unlinked"} the exit ${name} of ${zone.nameOf(from)}`;
    await change.save(news);
    return { news: `${news}.` };
  });
}

/**
 * An exit as it is now, and then its way back if that is the builder's to change.
 * @param {Change} change
 * @param {Exit} shown
 */
async function sidesOf(change, { from, name, to }) {
  const exit = (await allExits(change, from)).find((it) => it.name === name && it.to === to);
  if (!exit) throw new Error("Somebody has changed that exit meanwhile.");
  const backs = (await allExits(change, to)).filter(
    (it) => it.to === from && (from !== to || it.name !== name),
  );
  const back =
    backs.find((it) => it.name === wayBack(name)) ?? (backs.length === 1 ? backs[0] : undefined);
  const isEditable = back && (await change.open(isEntrance(change, back) ? from : to)).editable;
  return { sides: isEditable ? [exit, back] : [exit], isOwn: !isEntrance(change, exit) };
}
