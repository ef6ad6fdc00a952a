// The dialogs that make a thing, stock a room with it, and delete it.

import { agree } from "../parts.js";
import { Change } from "./change.js";
import { ask, entity, text, whole } from "./dialog.js";
import { KEY, keyFor } from "./digging.js";
import { dropUnusedDoors, ownExits, removeExit, setDoor } from "./exits.js";
import {
  COMBAT,
  DESCRIPTION,
  HEALTH,
  INVENTORY,
  ITEM,
  KINDS,
  LEVEL,
  NPC,
  QUEST,
  ROOM,
  SHOP,
  STOCKED,
  TRIGGER,
  TRIGGER_SOURCE,
} from "./stock.js";
import { at, isTable, listOf, put } from "./values.js";

/**
 * @import {Answers} from "./dialog.js"
 * @import {Outcome} from "./digging.js"
 * @import {Kind} from "./stock.js"
 * @import {Entry, Field, Shape, Zone} from "./zone.js"
 * @typedef {object} Pattern How a new thing of some kind begins.
 * @property {string} example Of its name.
 * @property {string} [section]
 * @property {Field[]} fields
 * @property {(zone: Zone) => Field[]} [typesFields] More, which it takes from the game's types.
 * @property {boolean} [isUnseen] Whether only staff read its name.
 * @property {(answers: Answers) => Entry} parts
 */

const PLACE = entity("room", "Stock it in the room", {
  has: [ROOM],
  isOwn: true,
  doc: "The room gets one, and another when that has gone. Leave it empty for none.",
});
const BODY = {
  [NPC]: {},
  [INVENTORY]: {},
  [LEVEL]: { level: 1 },
  [HEALTH]: { max: 12 },
  [COMBAT]: {},
};
const SECTION = {
  name: "section",
  label: "It is",
  default: "entity",
  shape: {
    kind: "choice",
    choices: [
      { name: "entity", label: "one entity" },
      { name: "template", label: "a template" },
    ],
  },
};

/** @param {string} has */
const base = (has) =>
  entity("base", "Based on", {
    has: [has],
    section: "template",
    doc: "A template whose values it starts with, if any.",
  });

/** @type {Map<Kind, Pattern>} */
export const PATTERNS = new Map(
  /** @type {[Kind, Pattern][]} */ ([
    [KINDS.room, { example: "The mill yard", fields: [], parts: () => ({ [ROOM]: {} }) }],
    [
      KINDS.creature,
      {
        example: "a grey rat",
        section: "template",
        fields: [PLACE, base(NPC)],
        parts: (it) => (it.base ? {} : BODY),
      },
    ],
    [
      KINDS.item,
      {
        example: "a loaf of bread",
        section: "template",
        fields: [whole("value", "Worth, in coins"), PLACE, base(ITEM)],
        parts: ({ value }) => ({ [ITEM]: { value } }),
      },
    ],
    [
      KINDS.shop,
      {
        example: "the miller",
        section: "template",
        fields: [
          PLACE,
          entity("sells", "It sells", {
            has: [ITEM],
            section: "template",
            doc: "An item. Its form takes more.",
          }),
        ],
        parts: ({ sells }) => ({
          ...BODY,
          [SHOP]: { sells: sells && [sells] },
          tags: ["peaceful"],
        }),
      },
    ],
    [
      KINDS.quest,
      {
        example: "Rats in the mill",
        fields: [
          text("task", "What the player is told to do first", { required: true }),
          whole("count", "How many times", { default: 1 }),
        ],
        parts: ({ task, count }) => ({ [QUEST]: { stages: [{ name: "first", task, count }] } }),
      },
    ],
    [
      KINDS.trigger,
      {
        example: "Gate guard's welcome",
        isUnseen: true,
        fields: [],
        typesFields: (zone) =>
          (zone.type(TRIGGER)?.shape.fields ?? [])
            .filter((it) => ["holder", "on"].includes(it.name))
            .map((it) => ({
              name: it.name,
              doc: it.doc,
              required: true,
              shape: it.shape.item ?? it.shape,
            })),
        parts: ({ name, holder, on }) => ({
          [TRIGGER]: { name, holder, on: [on] },
          [TRIGGER_SOURCE]: { text: "" },
        }),
      },
    ],
    [KINDS.other, { example: "a signpost", fields: [SECTION], parts: () => ({}) }],
  ]),
);

/**
 * @param {Zone} zone
 * @param {Kind} kind
 * @param {string} [room] The one that is chosen on the map.
 * @returns {Promise<Outcome | undefined>}
 */
export function create(zone, kind, room) {
  const { example, section, fields, typesFields, isUnseen, parts } = /** @type {Pattern} */ (
    PATTERNS.get(kind)
  );
  const label = kind === KINDS.shop ? "Name of its keeper" : "Name";
  const name = text("name", label, {
    required: true,
    doc: `As ${isUnseen ? "staff" : "players"} read it, such as "${example}".`,
  });
  const answers =
    fields.includes(PLACE) && room && kind !== KINDS.item ? { room: zone.short(room) } : {};
  const question = {
    title: `A new ${kind.one}`,
    fields: [name, ...fields, ...(typesFields?.(zone) ?? []), KEY],
    answers,
    buttons: ["Make it"],
  };
  return ask(zone, question, async (answers) => {
    const [change, key] = [new Change(zone), await keyFor(zone, answers)];
    const entry = {
      templates: answers.base && [answers.base],
      [DESCRIPTION]: isUnseen ? undefined : { name: answers.name },
      ...parts(answers),
    };
    change.add(key, zone.newEntry(entry), section ?? answers.section);
    if (answers.room) await addStock(change, zone.full(answers.room), key);
    await change.save(`Made ${answers.name}`);
    return { news: `Made ${answers.name}.`, open: key };
  });
}

/**
 * @param {Zone} zone
 * @param {string} key Of a template.
 * @param {string} [room]
 * @returns {Promise<Outcome | undefined>}
 */
export function stock(zone, key, room) {
  const place = entity("room", "In", {
    required: true,
    isOwn: true,
    doc: "A room, or a creature or container that comes with it.",
  });
  const fields = [place, whole("count", "How many", { default: 1 })];
  const question = {
    title: `Stock ${zone.nameOf(key)}`,
    fields,
    answers: { room: room && zone.short(room) },
    buttons: ["Stock it"],
  };
  return ask(zone, question, async ({ room, count }) => {
    const change = new Change(zone);
    await addStock(change, zone.full(room), key, count);
    const news = `Stocked ${zone.nameOf(zone.full(room))} with ${zone.nameOf(key)}`;
    await change.save(news);
    return { news: `${news}.` };
  });
}

/**
 * @param {Change} change
 * @param {string} place
 * @param {string} template
 * @param {number} [count]
 */
async function addStock(change, place, template, count) {
  const { zone } = change;
  const { revision, entry } = await change.open(place);
  if (place === template) throw new Error("A thing cannot be stocked with itself.");
  // A list is inherited whole, so the first row of its own starts from its template's.
  const { inherited } = await zone.session.ask("@entry check", {
    changes: [{ key: place, revision, entry }],
  });
  const given = inherited[0].find(
    (/** @type {any} */ it) => it.path === `${zone.type(STOCKED)?.label}.with`,
  );
  const rows = listOf(change.read(place, STOCKED, "with") ?? given?.value);
  change.set(place, STOCKED, ["with"], [...rows, { template: zone.short(template), count }]);
}

/**
 * Deletes an entry, and takes it out of the exits, stock and other lists that name it.
 * @param {Zone} zone
 * @param {string} key
 * @returns {Promise<Outcome | undefined>}
 */
export async function remove(zone, key) {
  const [change, name] = [new Change(zone), zone.nameOf(key)];
  const { named_by, named_by_trees } = await change.open(key);
  if (named_by_trees.length > 0) {
    throw new Error(
      `Trees name ${name}: ${named_by_trees.join(", ")}. Change or delete those first, under Trees or Scripts.`,
    );
  }
  const doors = ownExits(change, key).map((it) => it.door);
  for (const user of named_by) {
    if (!(await change.open(user)).editable)
      throw new Error(`${user} names ${name}, and is outside your zones.`);
    for (const exit of ownExits(change, user)) {
      if (exit.to === key) doors.push(exit.door);
      if (exit.to === key) removeExit(change, exit);
      else if (exit.door === key) setDoor(change, exit, undefined);
    }
    const isKey = (/** @type {any} */ it) =>
      it === key || (user.startsWith(`${zone.pack}:`) && it === zone.short(key));
    for (const [word, value] of Object.entries(change.entry(user))) {
      const type = zone.type(word);
      if (type && !type.link)
        change.write(user, put(change.entry(user), [word], without(type.shape, value, isKey)));
    }
  }
  change.write(key, null);
  await dropUnusedDoors(change, doors);
  const [others, users] = [change.deleted.filter((it) => it !== key), named_by].map((keys) =>
    keys.map((it) => zone.nameOf(it)).join(", "),
  );
  const question = [
    `Delete ${name}?`,
    others && `With it goes: ${others}.`,
    users && `It is taken out of: ${users}.`,
  ];
  if (!(await agree(question.filter(Boolean).join(" "), "Delete it"))) return undefined;
  await change.save(`Deleted ${name}`);
  return { news: `Deleted ${name}.` };
}

/**
 * A value, less whatever in it names an entity. A row that cannot do without that goes too.
 * @param {Shape | undefined} shape
 * @param {any} value
 * @param {(value: any) => boolean} isKey
 * @returns {any}
 */
function without(shape, value, isKey) {
  if (shape?.kind === "entity") return isKey(value) ? undefined : value;
  const isWhole = (/** @type {any} */ row) =>
    row !== undefined &&
    !shape?.item?.fields?.some((it) => it.required && at(row, it.name) === undefined);
  if (shape?.kind === "list")
    return listOf(value)
      .map((it) => without(shape.item, it, isKey))
      .filter(isWhole);
  if (!isTable(value) || !(shape?.item ?? shape?.fields)) return value;
  const shapeOf = (/** @type {string} */ name) =>
    shape?.item ?? shape?.fields?.find((it) => it.name === name)?.shape;
  return Object.entries(value).reduce(
    (all, [name, it]) => put(all, [name], without(shapeOf(name), it, isKey)),
    {},
  );
}
