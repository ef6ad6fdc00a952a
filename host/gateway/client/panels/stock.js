// The views whose shapes docs/views.md gives.

import { element, unseen } from "../dom.js";
import { environmentLabel, exitLabel } from "../room-labels.js";
import { translate } from "../language.js";
import { isObject } from "../protocol.js";
import { calling, hint, objects, picture, things, titleOf } from "./parts.js";

/**
 * @import {Child} from "../dom.js"
 * @import {Offered} from "./parts.js"
 * @typedef {Record<string, any>} View
 */

const ARROWS = new Map([
  ["north", "↑"],
  ["northeast", "↗"],
  ["east", "→"],
  ["southeast", "↘"],
  ["south", "↓"],
  ["southwest", "↙"],
  ["west", "←"],
  ["northwest", "↖"],
  ["up", "▲"],
  ["down", "▼"],
]);

/**
 * The fields of `vitals` that make a bar, with a `max` of the same name.
 * @param {View} vitals
 * @param {string[]} names
 */
export function gauges(vitals, names) {
  return names.filter((name) => [name, `max${name}`].every((it) => Number.isFinite(vitals[it])));
}

/**
 * @param {View} vitals
 * @param {string} name
 */
export function bar(vitals, name) {
  const [now, max] = [vitals[name], vitals[`max${name}`]];
  if (max <= 0) return false;
  const [title, share] = [
    name === "hp" ? translate("gauge-health") : titleOf(name),
    Math.max(0, Math.min(1, now / max)),
  ];
  const attributes = {
    class: "gauge",
    "data-key": name,
    role: "meter",
    "aria-label": title,
    "aria-valuemin": 0,
    "aria-valuemax": max,
    "aria-valuenow": Math.max(0, Math.min(max, now)),
    "aria-valuetext": translate("gauge-value", { now, max }),
  };
  return element(
    "div",
    attributes,
    element(
      "span",
      {},
      title,
      name === "hp" && share <= 0.25 && element("b", {}, ` ${translate("gauge-low")}`),
    ),
    element("span", {}, `${now} / ${max}`),
    element("div", { class: "track" }, element("div", { style: `width: ${share * 100}%` })),
  );
}

/** @param {View} room */
export function exits(room) {
  const { exits, doors } = room;
  const known = [...ARROWS.keys()];
  const all = Object.keys(isObject(exits) ? exits : {});
  const ways = [...known.filter((it) => all.includes(it)), ...all.filter((it) => !ARROWS.has(it))];
  if (ways.length === 0) return [hint(translate("exits-none"))];
  return ways.map((way) =>
    element(
      "button",
      { type: "button", "data-key": way, ...calling("go", { exit: way }, exitLabel(room, way)) },
      // The selector keeps phones from drawing it as an emoji.
      element("span", { class: "arrow", "aria-hidden": "true" }, `${ARROWS.get(way) ?? "•"}\ufe0e`),
      exitLabel(room, way),
      doors?.[way] === "closed" && element("small", {}, ` ${translate("exit-closed")}`),
    ),
  );
}

/**
 * Each with the fields that it shows. Any others are shown plainly below them.
 * @type {Map<string, {shows: string[], draw: (view: View, offered: Offered) => Child[]}>}
 */
export const STOCK = new Map([
  [
    "room",
    {
      shows: ["num", "name", "area", "environment", "exits", "labels", "doors", "things", "image"],
      draw: drawRoom,
    },
  ],
  ["inventory", { shows: ["items", "worn", "coins"], draw: drawInventory }],
  ["effects", { shows: ["effects"], draw: drawEffects }],
  ["quests", { shows: ["quests"], draw: drawQuests }],
]);

/**
 * @param {View} room
 * @param {Offered} offered
 */
function drawRoom(room, offered) {
  return [
    element("h3", { class: "place-name" }, `${room.name ?? ""}` || translate("room-unnamed")),
    hint([room.area, environmentLabel(room)].filter(Boolean).join(" · ")),
    picture(room.image, ""),
    things(objects(room.things), offered),
  ];
}

/**
 * @param {View} inventory
 * @param {Offered} offered
 */
function drawInventory({ items, worn, coins }, offered) {
  const wearing = things(objects(worn), offered);
  const purse = translate("inventory-coins", { count: coins ?? 0 });
  return [
    coins !== undefined && element("p", { class: "coins", "data-key": "coins" }, purse),
    element("div", {}, things(objects(items), offered) || hint(translate("inventory-empty"))),
    wearing && element("h3", {}, translate("inventory-worn")),
    wearing,
  ];
}

/** @param {View} view */
function drawEffects({ effects }) {
  const chips = objects(effects).map(({ name, harmful }) =>
    element(
      "li",
      { class: harmful ? "harmful" : "helpful" },
      element("span", { "aria-hidden": "true" }, harmful ? "▼ " : "▲ "),
      `${name}`,
      harmful ? unseen(`, ${translate("effect-harmful")}`) : undefined,
    ),
  );
  return [
    chips.length > 0
      ? element("ul", { class: "effects" }, ...chips)
      : hint(translate("effects-none")),
  ];
}

/** @param {string} words In which what to type is between backquotes. */
function withCommands(words) {
  return words.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

/** @param {View} view */
function drawQuests({ quests }) {
  const rows = objects(quests)
    .sort((a, b) => Number(a.done) - Number(b.done))
    .map(({ name, task, done }) =>
      element(
        "li",
        { class: done ? "done" : undefined },
        element("span", { class: "tick", "aria-hidden": "true" }, done ? "✓" : ""),
        element("b", {}, `${name}`),
        done
          ? hint(translate("quest-done"))
          : element("p", { class: "hint" }, ...withCommands(`${task ?? ""}`)),
      ),
    );
  return [
    rows.length > 0 ? element("ul", { class: "quests" }, ...rows) : hint(translate("quests-none")),
  ];
}
