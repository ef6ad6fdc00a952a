// A room's exits as buttons, which do all that the map does.

import { element } from "../../dom.js";
import { changeExit, dig, link } from "./digging.js";
import { button } from "./widgets.js";

/**
 * @import {Exit} from "./exits.js"
 * @import {Actions} from "./index.js"
 * @import {Zone} from "./zone.js"
 */

/**
 * @param {Zone} zone
 * @param {string} room
 * @param {Exit[]} exits All of the zone's.
 * @param {Actions} actions
 */
export function exitButtons(zone, room, exits, { run, open }) {
  const isInside = (/** @type {string} */ key) => zone.things.has(key);
  const out = exits.filter((it) => it.from === room);
  const fromOutside = exits.filter((it) => it.to === room && !isInside(it.from));
  const chip = (/** @type {Exit} */ exit) => {
    const other = exit.from === room ? exit.to : exit.from;
    const notes = [
      exit.door && "door",
      exit.isHidden && "hidden",
      !isInside(other) && "outside",
      ...fromOutside.map((it) => it.from === exit.to && `back by ${it.name}`),
    ].filter(Boolean);
    const way = exit.from === room ? `${exit.name}:` : `in by ${exit.name}, from`;
    const words = `${way} ${zone.nameOf(other)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
    return element(
      "span",
      { class: "chip" },
      isInside(other)
        ? button(words, () => open(other), { name: `go ${exit.name}` })
        : element("span", {}, words),
      button("Edit", () => run(() => changeExit(zone, exit)), {
        name: `edit ${way}`,
        "aria-label": `Edit the exit ${exit.from === room ? exit.name : words}`,
      }),
    );
  };
  return [
    button("Dig…", () => run(() => dig(zone, room)), { name: "dig" }),
    button("Link…", () => run(() => link(zone, room)), { name: "link" }),
    ...[...out, ...fromOutside.filter(({ from }) => !out.some((it) => it.to === from))].map(chip),
  ];
}
