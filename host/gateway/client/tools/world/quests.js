// A quest's steps: who offers it, what finishes each stage, and its reward. Each is a tree, which a
// dialog writes and the tree editor can take further.

import { count } from "../parts.js";
import { ask, entity, text, whole } from "./dialog.js";
import { ITEM, NPC, QUEST, ROOM } from "./stock.js";
import { listOf } from "./values.js";

/**
 * @import {Answers} from "./dialog.js"
 * @import {Outcome} from "./digging.js"
 * @import {Field, Shown, Zone} from "./zone.js"
 * @typedef {{key: string, revision: string, tree: Record<string, any>,
 *   nodes: {name: string, ports: Record<string, any>}[]}} Tree
 * @typedef {{title: string, task?: string, trees: Tree[], lack: string, add?: () => Promise<Outcome | undefined>}} Step
 */

const GREETED = { check: "$topic == ''" };
const CREATURE = entity("bearer", "The creature", { required: true, has: [NPC], isOwn: true });
const WORDS = text("words", "It says", { isLong: true });
const THING = { required: true, has: [ITEM], section: "template" };

/**
 * What a player can do to advance a stage, by the event that tells of it.
 * @type {Record<string, {deed: string, player: string, fields: Field[], nodes?: (it: Answers) => any[]}>}
 */
const DEEDS = {
  "Killed.victim": { deed: "Killing", player: "$player", fields: [CREATURE] },
  "TalkedTo.listener": {
    deed: "Talking to",
    player: "$speaker",
    fields: [CREATURE, WORDS],
    nodes: () => [GREETED],
  },
  "ItemGiven.receiver": {
    deed: "Giving an item to",
    player: "$actor",
    fields: [CREATURE, entity("item", "The item", THING), WORDS],
    nodes: ({ item }) => [{ is_a: { entity: "$item", kind: item } }],
  },
  "ItemPickedUp.item": {
    deed: "Picking up",
    player: "$actor",
    fields: [entity("bearer", "The item", { ...THING, isOwn: true })],
  },
  "RoomEnter.room": {
    deed: "Entering",
    player: "$entity",
    fields: [entity("bearer", "The room", { required: true, has: [ROOM], isOwn: true })],
  },
};

/** @type {Map<string, (ports: Record<string, any>, zone: Zone) => string>} By the node that gives it. */
const GIFTS = new Map([
  ["give_money", ({ coins }) => count(coins, "coin")],
  ["award_experience", ({ amount }) => `${amount} experience`],
  [
    "give_item",
    (/** @type {any} */ { template }, /** @type {Zone} */ zone) => zone.nameOf(zone.full(template)),
  ],
]);

/**
 * @param {Zone} zone
 * @param {Tree} tree
 */
export function describe(zone, { tree, nodes }) {
  const gifts = nodes.flatMap(({ name, ports }) => GIFTS.get(name)?.(ports, zone) ?? []);
  if (`${tree.on}`.includes("QuestCompleted") && gifts.length > 0) return gifts.join(", ");
  const deed = Object.hasOwn(DEEDS, tree.on) && tree.for && DEEDS[tree.on].deed;
  return deed
    ? `${deed} ${zone.nameOf(zone.full(tree.for))}`
    : (tree.doc ?? tree.on ?? "A subtree");
}

/**
 * @param {Zone} zone
 * @param {Shown} quest As it is saved.
 * @param {Tree[]} trees Those that name it.
 * @returns {Step[]} The first is its start.
 */
export function stepsOf(zone, quest, trees) {
  const { key } = quest;
  const stages = listOf(zone.read(quest.entry, QUEST, "stages"));
  const having = (
    /** @type {string} */ node,
    /** @type {(stage: any) => boolean} */ isStage = () => true,
  ) =>
    trees.filter((tree) =>
      tree.nodes.some(
        ({ name, ports }) =>
          name.replace(/.*:/, "") === node &&
          isStage(ports.stage) &&
          `${ports.quest}`.replace(/.*:/, "") === zone.short(key),
      ),
    );
  const stale = having("advance_quest", (stage) => !stages.some((it) => it.name === stage));
  return [
    {
      title: "It starts by",
      trees: having("start_quest"),
      lack: "Nothing starts it yet.",
      add: () => addOffer(zone, key),
    },
    ...stages.map(({ name, task }) => ({
      title: `Stage \`${name}\` is done by`,
      task,
      trees: having("advance_quest", (it) => it === name),
      lack: "Nothing does it yet.",
      add: () => addDeed(zone, key, name),
    })),
    {
      title: "Its reward",
      trees: trees.filter(
        (it) => `${it.tree.on}`.includes("QuestCompleted") && quest.trees.includes(it.key),
      ),
      lack: "It has none.",
      add: () => addReward(zone, key),
    },
    ...(stale.length > 0
      ? [
          {
            title: "These name a stage that it no longer has, and need mending",
            trees: stale,
            lack: "",
          },
        ]
      : []),
  ];
}

/**
 * @param {Zone} zone
 * @param {string} key
 */
function addOffer(zone, key) {
  const question = {
    title: `Who offers ${zone.nameOf(key)}?`,
    text: "The quest starts when a player talks to them.",
    fields: [CREATURE, WORDS],
    buttons: ["Save"],
  };
  return ask(zone, question, ({ bearer, words }) => {
    const start = { start_quest: { player: "$speaker", quest: zone.short(key) } };
    const nodes = [GREETED, ...speech(words, "$speaker"), start, { cancel: true }];
    return save(zone, key, "offer", { on: "TalkedTo.listener", for: bearer, do: nodes });
  });
}

/**
 * @param {Zone} zone
 * @param {string} key
 * @param {string} stage
 */
async function addDeed(zone, key, stage) {
  const choices = Object.entries(DEEDS).map(([name, { deed }]) => ({ name, label: `${deed}…` }));
  const fields = [
    {
      name: "on",
      label: "What the player does",
      required: true,
      shape: { kind: "choice", choices },
    },
  ];
  const on = await ask(
    zone,
    { title: `The stage ${stage}`, fields, buttons: ["Next"] },
    (it) => it.on,
  );
  if (!on) return undefined;
  const { deed, player, nodes, fields: details } = DEEDS[on];
  return ask(zone, { title: `${deed}…`, fields: details, buttons: ["Save"] }, (answers) => {
    const advance = { advance_quest: { player, quest: zone.short(key), stage: literal(stage) } };
    const ending = on === "TalkedTo.listener" ? [{ cancel: true }] : [];
    const all = [...(nodes?.(answers) ?? []), ...speech(answers.words, player), advance, ...ending];
    return save(zone, key, stage, { on, for: answers.bearer, do: all });
  });
}

/**
 * @param {Zone} zone
 * @param {string} key
 */
function addReward(zone, key) {
  const fields = [
    whole("coins", "Coins"),
    whole("amount", "Experience"),
    entity("template", "An item", { ...THING, required: false }),
  ];
  return ask(
    zone,
    { title: `The reward for ${zone.nameOf(key)}`, fields, buttons: ["Save"] },
    ({ coins, amount, template }) => {
      const nodes = [
        coins && { give_money: { to: "$player", coins } },
        amount && { award_experience: { to: "$player", amount } },
        template && { give_item: { to: "$player", template } },
      ].filter(Boolean);
      if (nodes.length === 0) throw new Error("Give at least one of these.");
      return save(zone, key, "reward", {
        doc: "When it is complete",
        on: "QuestCompleted.quest",
        for: zone.short(key),
        do: nodes,
      });
    },
  );
}

/**
 * @param {string | undefined} words
 * @param {string} to
 */
function speech(words, to) {
  return words ? [{ say: { speaker: "$self", to, words: literal(words) } }] : [];
}

/** @param {string} words */
function literal(words) {
  if (!/\{[^{}]*\$|^\$\p{L}[^ ]*$/u.test(words)) return words;
  throw new Error(
    "A tree would read that `$` as a variable. Word it otherwise, or use the tree editor.",
  );
}

/**
 * @param {Zone} zone
 * @param {string} quest
 * @param {string} purpose
 * @param {Record<string, any>} tree
 * @returns {Promise<Outcome>}
 */
async function save(zone, quest, purpose, tree) {
  await zone.show(zone.full(tree.for));
  const key = await zone.freeTreeKey(quest, purpose);
  await zone.session.ask("@tree save", { key, tree: { ...zone.newEntry({}), ...tree } });
  return { news: `Saved that, as the tree ${key}.` };
}
