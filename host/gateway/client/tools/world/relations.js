// What has to do with the open thing: a quest's steps, its trees and scripts, and the entries that name it.

import { element } from "../../dom.js";
import { keepWork } from "../account.js";
import { agree } from "../parts.js";
import { openScript } from "../scripts/index.js";
import { ask, text } from "./dialog.js";
import { describe, stepsOf } from "./quests.js";
import { KINDS } from "./stock.js";
import { stock } from "./things.js";
import { button, prose } from "./widgets.js";

/**
 * @import {Actions} from "./index.js"
 * @import {Step, Tree} from "./quests.js"
 * @import {Sheet} from "./sheet.js"
 * @import {Zone} from "./zone.js"
 * @typedef {"tree" | "script"} Sort
 */

const MOST_TREES = 40;
const OPEN = { tree: openTree, script: openScript };

/**
 * @param {Sheet} sheet
 * @param {Actions} actions
 * @returns {Promise<{steps?: HTMLElement, rest: HTMLElement[], giver?: string}>}
 */
export async function relationsOf({ zone, shown, kind, key }, actions) {
  const keys = [...new Set([...shown.trees, ...shown.named_by_trees])];
  const row = (/** @type {Sort} */ sort, /** @type {string} */ tree) =>
    element(
      "li",
      { class: "head" },
      button(zone.short(tree), () => OPEN[sort]({ key: tree }), {
        class: "link",
        name: `open ${tree}`,
        "aria-label": `Open the ${sort} ${zone.short(tree)}`,
      }),
      // One that it only inherits is its template's to delete.
      shown.named_by_trees.includes(tree) &&
        button("×", () => actions.run(() => deleteTree(zone, sort, tree)), {
          class: "icon",
          "aria-label": `Delete the ${sort} ${zone.short(tree)}`,
        }),
    );
  const list = (/** @type {Sort} */ sort, /** @type {string[]} */ all) => [
    element("ul", {}, ...all.map((it) => row(sort, it))),
    button(`+ New ${sort}`, () => newTree(zone, sort, key), { class: "link", name: `new ${sort}` }),
  ];
  const trees = part(
    "Trees",
    element(
      "p",
      { class: "hint" },
      "What it does, and what others do with it. Each opens in the tree editor.",
    ),
    ...list(
      "tree",
      keys.filter((it) => !shown.scripts.includes(it)),
    ),
  );
  const scripts = part(
    "Scripts",
    element("p", { class: "hint" }, "The same in Luau, for what has to wait, ask or count."),
    ...list("script", shown.scripts),
  );
  const user = (/** @type {string} */ it) =>
    element(
      "li",
      {},
      zone.things.has(it) ? button(zone.nameOf(it), () => actions.open(it), { class: "link" }) : it,
    );
  const isStockable = shown.section === "template" && kind !== KINDS.other;
  const users = part(
    "Where it is used",
    shown.named_by.length > 0
      ? element("ul", { class: "row" }, ...shown.named_by.map(user))
      : element("p", { class: "hint" }, "No other entry names it."),
    isStockable &&
      button("+ Stock it somewhere", () => actions.run(() => stock(zone, key, actions.room())), {
        class: "link",
        name: "stock",
      }),
  );
  if (kind !== KINDS.quest) return { rest: [users, trees, scripts] };

  /** @type {Tree[]} */
  const all = await Promise.all(
    keys.slice(0, MOST_TREES).map((it) => zone.session.ask(`@tree show ${it}`)),
  );
  const steps = stepsOf(zone, shown, all);
  const stepRow = (
    /** @type {Step} */ { title, task, trees, lack, add },
    /** @type {number} */ index,
  ) =>
    element(
      "li",
      {},
      element("p", { class: "label" }, ...prose(title)),
      task && element("p", { class: "hint" }, task),
      element(
        "div",
        { class: "row" },
        ...trees.map((it) =>
          button(describe(zone, it), () => openTree({ key: it.key }), {
            title: `Open the tree ${it.key}`,
          }),
        ),
        trees.length === 0 && element("span", { class: "warning" }, lack),
        add &&
          button("+ Add", () => actions.run(add), {
            class: "link",
            name: `step ${index}`,
            "aria-label": `Add: ${title.replaceAll("`", "")}`,
          }),
      ),
    );
  const giver = steps[0].trees.find((it) => it.tree.on === "TalkedTo.listener")?.tree.for;
  return {
    steps: part(
      "Steps",
      element("ol", { id: "steps" }, ...steps.map(stepRow)),
      element("p", { class: "hint" }, "A stage that you add below appears here once it is saved."),
    ),
    rest: [trees, scripts],
    giver: giver && zone.full(giver),
  };
}

/**
 * @param {string} title
 * @param {import("../../dom.js").Child[]} children
 */
function part(title, ...children) {
  return element(
    "div",
    { class: "part", role: "group", "aria-label": title },
    element("h3", {}, title),
    ...children,
  );
}

/** @param {{key: string, tree?: object}} wanted With a tree, it is a new draft. */
function openTree(wanted) {
  keepWork("wanted-tree", wanted);
  location.hash = "#trees";
}

/**
 * @param {Zone} zone
 * @param {Sort} sort
 * @param {string} key
 */
async function newTree(zone, sort, key) {
  /** @type {{name: string, doc: string, bearers: string[]}[]} */
  const events = await zone.session.ask("@tree events");
  const suggestions = events.flatMap(({ name, doc, bearers }) =>
    bearers.map((it) => ({ value: `${name}.${it}`, note: doc })),
  );
  const fields = [
    text("on", "When", {
      required: true,
      suggestions,
      doc: "An event, and this thing's part in it, such as `ItemUsed.item`. Down lists them.",
    }),
  ];
  const question = { title: `A ${sort} for ${zone.nameOf(key)}`, fields, buttons: ["Start it"] };
  const wanted = await ask(zone, question, async ({ on }) => ({
    key: await zone.freeTreeKey(key, on.split(".")[0]),
    tree: {
      ...zone.newEntry({}),
      on,
      for: zone.short(key),
      ...(sort === "tree" ? { do: [] } : { script: "" }),
    },
  }));
  if (wanted) OPEN[sort](wanted);
}

/**
 * @param {Zone} zone
 * @param {Sort} sort
 * @param {string} key
 */
async function deleteTree(zone, sort, key) {
  if (!(await agree(`Delete the ${sort} ${key}?`, "Delete it"))) return undefined;
  await zone.session.ask(`@${sort} destroy ${key}`);
  return { news: `Deleted the ${sort} ${key}.` };
}
