// Trees know a quest's stages by name, so a save that renames or deletes one changes them too.

import { agree } from "../parts.js";
import { ask } from "./dialog.js";
import { QUEST } from "./stock.js";
import { isTable, listOf, same } from "./values.js";

/**
 * @import {Tree} from "./quests.js"
 * @import {Entry, Shown, Zone} from "./zone.js"
 * @typedef {{name: string, task?: string}} Stage
 * @typedef {{key: string, revision: string, tree: object | null}} TreeChange
 */

/**
 * @param {Zone} zone
 * @param {Shown} quest As it is live.
 * @param {Entry} entry What it is to become.
 * @returns {Promise<TreeChange[] | undefined>} Nothing if its user would rather not save.
 */
export async function followStages(zone, quest, entry) {
  /** @type {Stage[][]} */
  const [before, after] = [quest.entry, entry].map((it) => listOf(zone.read(it, QUEST, "stages")));
  const [gone, fresh] = [lacking(before, after), lacking(after, before)];
  // With none of its own, it has its template's.
  if (gone.length === 0 || after.length === 0) return [];
  /** @type {Tree[]} */
  const trees = await Promise.all(
    quest.named_by_trees.map((it) => zone.session.ask(`@tree show ${it}`)),
  );
  const named = trees.map((it) => stagesIn(it, quest.key));
  const used = gone.filter(({ name }) => named.flat().includes(name));
  const renamed = await renamings(zone, used, fresh);
  if (!renamed) return undefined;

  const deleted = used.map((it) => it.name).filter((it) => !renamed.has(it));
  const isDeleted = (/** @type {string} */ name) => deleted.includes(name);
  const doomed = trees.filter((_, at) => named[at].some(isDeleted));
  const shared = doomed.filter(
    (it) =>
      !named[trees.indexOf(it)].every(isDeleted) ||
      it.nodes.some(({ name }) => name.endsWith("start_quest")),
  );
  const keys = (/** @type {Tree[]} */ all) => all.map((it) => zone.short(it.key)).join(", ");
  const stages = `the stage${deleted.length > 1 ? "s" : ""} ${deleted.join(", ")}`;
  if (shared.length > 0) {
    throw new Error(
      `Not saved: these trees name ${stages}, and do more besides: ${keys(shared)}. Change them first, under Trees.`,
    );
  }
  const question = `Delete ${stages}? These steps go too: ${keys(doomed)}.`;
  if (doomed.length > 0 && !(await agree(question, "Delete them"))) return undefined;
  return trees.flatMap((it) => {
    const rename = (/** @type {string} */ name) => renamed.get(name) ?? name;
    const tree = doomed.includes(it) ? null : mapStages(it, quest.key, rename);
    return same(tree, it.tree) ? [] : [{ key: it.key, revision: it.revision, tree }];
  });
}

/**
 * @param {Stage[]} these
 * @param {Stage[]} those
 */
function lacking(these, those) {
  return these.filter(({ name }) => !those.some((it) => it.name === name));
}

/**
 * A new stage with an old one's task is that one. Of any other, only its builder knows.
 * @param {Zone} zone
 * @param {Stage[]} gone
 * @param {Stage[]} fresh
 * @returns {Promise<Map<string, string> | undefined>} The new names, by the old.
 */
async function renamings(zone, gone, fresh) {
  const renamed = new Map();
  const free = () => fresh.filter((it) => ![...renamed.values()].includes(it.name));
  for (const { name, task } of gone) {
    const alike = free().filter((it) => it.task === task);
    if (alike.length === 1) renamed.set(name, alike[0].name);
  }
  for (const { name } of gone.filter((it) => !renamed.has(it.name))) {
    const choices = new Map(free().map((it) => [`It is now ${it.name}`, it.name]));
    if (choices.size === 0) break;
    const question = {
      title: `What has become of the stage ${name}?`,
      text: "If it has a new name, its steps go with it.",
      buttons: [...choices.keys(), "It is deleted"],
    };
    const pressed = await ask(zone, question, (_, button) => button);
    if (!pressed) return undefined;
    if (choices.has(pressed)) renamed.set(name, choices.get(pressed));
  }
  return renamed;
}

/**
 * @param {Tree} tree
 * @param {string} quest
 */
function stagesIn(tree, quest) {
  /** @type {string[]} */
  const names = [];
  mapStages(tree, quest, (name) => {
    names.push(name);
    return name;
  });
  return names;
}

/**
 * A copy of a tree, with each name that it gives to one of a quest's stages replaced: in a node's
 * `stage`, or in a comparison with what `quest_stage` gave.
 * @param {Tree} tree
 * @param {string} quest
 * @param {(name: string) => string} replace
 */
function mapStages({ key, tree, nodes }, quest, replace) {
  const isKey = (/** @type {any} */ it) => it === quest || `${key.split(":")[0]}:${it}` === quest;
  const isQuest = (/** @type {any} */ it) =>
    isKey(it) || (["$self", "$quest"].includes(it) && isKey(tree.for));
  const variables = nodes
    .filter(({ name, ports }) => name.endsWith("quest_stage") && isQuest(ports.quest))
    .map((it) => it.ports.result);
  const comparison = /((\$[\p{L}\p{N}_]+)\s*[=!]=\s*)(['"])(.*?)\3/gu;
  /** @type {(value: any) => any} */
  const walk = (value) => {
    if (Array.isArray(value)) return value.map(walk);
    if (typeof value === "string") {
      return value.replace(comparison, (all, start, variable, quote, name) =>
        variables.includes(variable) ? `${start}${quote}${replace(name)}${quote}` : all,
      );
    }
    if (!isTable(value)) return value;
    if (isQuest(value.quest) && typeof value.stage === "string")
      return { ...value, stage: replace(value.stage) };
    return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, walk(it)]));
  };
  return walk(tree);
}
