// Puts each view in its place on the page.

import { byId, setHidden, update } from "../dom.js";
import { translate } from "../language.js";
import { drawMap } from "./map.js";
import { areButtons, buttons, offeredBy, panel } from "./parts.js";
import { fields } from "./plain.js";
import { STOCK, bar, exits, gauges } from "./stock.js";

/**
 * @import {RoomMap} from "../room-map.js"
 * @import {Child} from "../dom.js"
 * @import {Catalogue, Views} from "../protocol.js"
 */

/** The stock packs' fields that are for MUD clients alone, by view. */
const UNSHOWN = new Map([
  ["basic_status", ["name", "title", "gold"]],
  ["rpg_status", ["level", "enemy"]],
  ["rpg_vitals", ["enemypct"]],
]);

/**
 * @param {Catalogue} catalogue
 * @param {Views} views
 * @param {RoomMap} roomMap
 */
export function showViews(catalogue, views, roomMap) {
  /** @type {Record<"vitals" | "exits" | "buttons" | "place" | "character", Child[]>} */
  const areas = { vitals: [], exits: [], buttons: [], place: [], character: [] };
  const offered = offeredBy(catalogue, views);
  for (const { name, title, gmcp, fields: names } of catalogue.views) {
    if (!Object.hasOwn(views, name)) continue;
    const [view, stock] = [views[name], STOCK.get(name)];
    let shown = stock?.shows ?? UNSHOWN.get(name) ?? [];
    if (name === "vitals" || gmcp.toLowerCase() === "char.vitals") {
      const bars = gauges(view, names).filter(
        (it) => name === "vitals" || !(it in Object(views.vitals)),
      );
      areas.vitals.push(...bars.map((gauge) => bar(view, gauge)));
      shown = [...shown, ...gauges(view, names).flatMap((gauge) => [gauge, `max${gauge}`])];
    } else if (name === "room") {
      if (catalogue.actions.some((action) => action.name === "go")) areas.exits = exits(view);
      if (view.num !== undefined) {
        roomMap.visit(view);
        areas.place.push(panel("the map", translate("map"), drawMap(roomMap, view)));
      }
    }
    if (areButtons(view.buttons)) {
      // A later pack's are more particular to the moment, as fleeing is.
      areas.buttons.unshift(...buttons(view.buttons, offered));
      shown = [...shown, "buttons"];
    }
    if (view.nearby === true) shown = [...shown, "nearby"];
    const others = fields(
      view,
      names.filter((it) => !shown.includes(it)),
      offered,
    );
    if (stock || others) {
      const drawn = panel(name, title, ...(stock?.draw(view, offered) ?? []), others);
      areas[name === "room" || view.nearby === true ? "place" : "character"].push(drawn);
    }
  }
  for (const [id, children] of Object.entries(areas)) {
    const area = byId(id, HTMLElement);
    update(area, children);
    setHidden(area, children.length === 0);
    const drawer = document.querySelector(`[aria-controls="${id}"]`);
    if (drawer instanceof HTMLElement) setHidden(drawer, children.length === 0);
  }
  byId("panels", HTMLElement).hidden = areas.place.length + areas.character.length === 0;
}

/** On a narrow screen, one side at a time opens above the text. */
export function setUpDrawers() {
  const drawers = document.querySelectorAll(".drawer");
  for (const drawer of drawers) {
    drawer.addEventListener("click", () => {
      const opens = drawer.getAttribute("aria-expanded") === "false";
      drawers.forEach((it) => it.setAttribute("aria-expanded", `${opens && it === drawer}`));
      document.body.dataset.drawer = (opens && drawer.getAttribute("aria-controls")) || "";
    });
  }
}

/** Makes room for a reply, unless that would take the focus from a keyboard or a screen reader. */
export function closeDrawer() {
  const open = document.querySelector('.drawer[aria-expanded="true"]');
  const hasFocus = byId("panels", HTMLElement).contains(document.activeElement);
  if (open instanceof HTMLElement && !hasFocus) open.click();
}
