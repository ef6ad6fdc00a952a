// What the editor knows of the stock packs' types. Forms work for any type without this; it only
// sorts things into kinds, and says what the schemas do not.

/**
 * @import {Field, Thing} from "./zone.js"
 * @typedef {object} Kind
 * @property {string} one
 * @property {string} many
 * @property {string} [has] The component that makes a thing one.
 * @property {string[]} usual The parts that its form offers, in order.
 */

export const DESCRIPTION = "stdlib:Description";
export const ROOM = "stdlib:Room";
export const ENTRANCE = "stdlib:Entrance";
export const POSITION = "stdlib:Position";
export const STOCKED = "stdlib:Stocked";
export const OPENABLE = "stdlib:Openable";
export const NPC = "stdlib:Npc";
export const ITEM = "stdlib:Item";
export const INVENTORY = "stdlib:Inventory";
export const HEALTH = "stdlib:Health";
export const COMBAT = "stdlib:Combat";
export const PURSE = "stdlib:Purse";
export const ZONE = "stdlib:Zone";
export const LEVEL = "classic-rpg:Level";
export const SHOP = "classic-rpg:Shop";
export const QUEST = "classic-rpg:Quest";
export const QUEST_LOG = "classic-rpg:QuestLog";
export const TRIGGER = "dg-scripts:DgTrigger";
export const TRIGGER_SOURCE = "dg-scripts:DgSource";
const ATTACHED = "dg-scripts:DgAttached";
const [DETAILS, DIALOGUE] = ["stdlib:Details", "classic-rpg:Dialogue"];

/** @type {Record<string, Kind>} A thing is of the first that fits. */
export const KINDS = {
  room: { one: "room", many: "Rooms", has: ROOM, usual: [STOCKED, DETAILS, ATTACHED] },
  shop: { one: "shop", many: "Shops", has: SHOP, usual: [SHOP, DIALOGUE, ATTACHED] },
  creature: {
    one: "creature",
    many: "Creatures",
    has: NPC,
    usual: [LEVEL, HEALTH, COMBAT, DIALOGUE, STOCKED, PURSE, "classic-rpg:Wanders", SHOP, ATTACHED],
  },
  item: {
    one: "item",
    many: "Items",
    has: ITEM,
    usual: [ITEM, "stdlib:Wearable", "stdlib:Weapon", "stdlib:Bonus", "stdlib:Container", ATTACHED],
  },
  quest: { one: "quest", many: "Quests", has: QUEST, usual: [QUEST] },
  door: { one: "door", many: "Doors", has: OPENABLE, usual: [OPENABLE] },
  trigger: { one: "trigger", many: "Triggers", has: TRIGGER, usual: [TRIGGER, TRIGGER_SOURCE] },
  other: { one: "thing", many: "Other things", usual: [POSITION] },
};

/** @param {Pick<Thing, "has" | "section">} thing */
export function kindOf({ has, section }) {
  const fits = (/** @type {Kind} */ it) =>
    has.includes(it.has ?? "") && (it.has !== ROOM || section !== "template");
  return Object.values(KINDS).find(fits) ?? KINDS.other;
}

/** @type {Map<string, {alias: string, back: string}>} */
export const DIRECTIONS = new Map(
  [
    ["north", "n", "south"],
    ["east", "e", "west"],
    ["south", "s", "north"],
    ["west", "w", "east"],
    ["up", "u", "down"],
    ["down", "d", "up"],
    ["northeast", "ne", "southwest"],
    ["northwest", "nw", "southeast"],
    ["southeast", "se", "northwest"],
    ["southwest", "sw", "northeast"],
  ].map(([name, alias, back]) => [name, { alias, back }]),
);

/** @type {Map<string, string>} */
export const TAGS = new Map(
  Object.entries({
    dark: "A room in which nothing is seen without a light",
    safe: "A room in which nobody fights",
    "no-wandering": "A room that wanderers keep out of",
    aggressive: "A creature that attacks characters",
    peaceful: "A creature that cannot be attacked",
    "night-vision": "A creature that needs no light",
    luminous: "A light",
    scenery: "A thing that its room does not list",
    food: "An item to eat",
    drink: "An item to drink",
  }),
);

/** @type {Record<string, Partial<Field>>} By a field's path from its type. */
export const HINTS = {
  [`${DESCRIPTION}.long`]: { isLong: true },
  [`${DESCRIPTION}.short`]: { isRare: true },
  [`${DESCRIPTION}.keywords`]: { isRare: true },
  [`${DESCRIPTION}.plural`]: { isRare: true },
  [`${DESCRIPTION}.pronouns`]: { isRare: true },
  [`${POSITION}.x`]: { isRare: true },
  [`${POSITION}.y`]: { isRare: true },
  [`${ROOM}.hidden`]: { isRare: true },
  [`${ROOM}.environment`]: { isRare: true },
  [`${STOCKED}.at`]: { isRare: true },
  [`${DETAILS}.of`]: { isLong: true },
  [`${DIALOGUE}.greeting`]: { isLong: true },
  [`${DIALOGUE}.topics`]: { isLong: true },
  [`${ROOM}.zone`]: { has: [ZONE], isRare: true },
  [`${TRIGGER}.color_mark`]: { isRare: true },
  [`${OPENABLE}.key`]: { has: [ITEM] },
  [`${STOCKED}.with.template`]: { doc: "The creature or item." },
  [`${STOCKED}.with.percent`]: { doc: "How likely each is." },
  [`${STOCKED}.with.worn`]: { doc: "A creature wears it." },
  [`${SHOP}.sells`]: { section: "template" },
  [`${SHOP}.buys`]: { section: "template" },
  [`${QUEST}.stages.name`]: { doc: "What trees call it. Players do not see it." },
  [`${QUEST}.stages.task`]: { doc: "What the player is told to do." },
  [`${QUEST}.stages.count`]: { doc: "How many times." },
};
