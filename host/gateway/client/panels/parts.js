// What several panels are made of.

import { element } from "../dom.js";
import { labelOf, translate } from "../language.js";
import { assetUrl, isObject } from "../protocol.js";

/**
 * @import {Attributes, Child} from "../dom.js"
 * @import {ActionEntry, Catalogue, Views} from "../protocol.js"
 * @typedef {{action: string, title?: string, args?: Record<string, unknown>}} Button
 * @typedef {{actions: ActionEntry[], targets: Record<string, any>[]}} Offered
 */

/** The argument that takes the `ref` of a second thing. */
export const TARGET = "target_ref";

/**
 * @param {string} key
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(key, title, ...children) {
  const attributes = { class: "panel", "data-key": key, role: "group", "aria-label": title };
  return element("section", { ...attributes, tabindex: -1 }, element("h2", {}, title), ...children);
}

/** @param {string} words */
export function hint(words) {
  return element("p", { class: "hint" }, words);
}

/**
 * `wind_speed` gives `Wind speed`, unless the catalogue has a label for it.
 * @param {string} name
 */
export function titleOf(name) {
  return labelOf("view-field", name) ?? capitalized(name.replaceAll("_", " "));
}

/** @param {string} words */
function capitalized(words) {
  return words.replace(/^./u, (first) => first.toUpperCase());
}

/**
 * Any pack may declare a view of a stock name, so no field is taken on trust.
 * @param {unknown} value
 */
export function objects(value) {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/**
 * What makes a click on an element call an action.
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @param {string} echo What the scrollback shows for it.
 * @returns {Attributes}
 */
export function calling(name, args, echo) {
  return { "data-action": name, "data-args": JSON.stringify(args), "data-echo": echo };
}

/**
 * @param {unknown} asset
 * @param {string} alt
 */
export function picture(asset, alt) {
  const src = assetUrl(asset);
  return src === undefined ? undefined : element("img", { src, alt });
}

/**
 * @param {Catalogue} catalogue
 * @param {Views} views
 * @returns {Offered}
 */
export function offeredBy({ actions }, views) {
  const listed = Object.values(views).flatMap((view) => Object.values(view).flatMap(objects));
  return { actions, targets: listed.filter((it) => Array.isArray(it.target_of)) };
}

/**
 * The things in any view that can be the second in an action on a thing.
 * @param {string} action
 * @param {unknown} ref
 * @param {Offered} offered
 */
export function targetsOf(action, ref, { targets }) {
  return targets.filter((it) => it.ref !== ref && it.target_of.includes(action));
}

/**
 * @param {unknown} value
 * @returns {value is Button[]}
 */
export function areButtons(value) {
  return Array.isArray(value) && value.every((it) => typeof it?.action === "string");
}

/**
 * Leaves out any whose action is unknown, or has no target.
 * @param {Button[]} list
 * @param {Offered} offered
 * @param {{name: string, ref: unknown}} [thing] Whose they are.
 */
export function buttons(list, offered, thing) {
  return list.flatMap(({ action: name, title: own, args: given }) => {
    const action = offered.actions.find((it) => it.name === name);
    /** @type {Record<string, unknown>} */
    const args = { ref: thing?.ref, ...given };
    const needsTarget = action?.args.some((it) => it.name === TARGET && it.required);
    if (
      !action ||
      (needsTarget && !args[TARGET] && targetsOf(name, args.ref, offered).length === 0)
    )
      return [];
    const title = `${own ?? action.title}`;
    const echo = thing ? translate("thing-echo", { action: title, thing: thing.name }) : title;
    const attributes = {
      type: "button",
      "data-key": `${name} ${JSON.stringify(given ?? {})}`,
      "data-thing": thing?.name,
      "aria-label": thing && translate("thing-button", { action: title, thing: thing.name }),
      ...calling(name, args, echo),
    };
    return element("button", attributes, title);
  });
}

/**
 * Each opens to show what can be done with it.
 * @param {Record<string, any>[]} list
 * @param {Offered} offered
 */
export function things(list, offered) {
  const rows = list.map(({ name, count, slot, note, ref, actions, verbs, buttons: more }) => {
    const aside = [slot, count > 1 && `×${count}`, note].filter(Boolean).join(" · ");
    const label = [element("span", {}, `${name}`), aside && element("small", {}, ` ${aside}`)];
    const all = [
      ...[...new Set(Array.isArray(actions) ? actions : [])].map((action) => ({ action })),
      ...(Array.isArray(verbs) ? verbs.map(String) : []).map((verb) => ({
        action: "verb",
        title: capitalized(verb),
        args: { verb },
      })),
      ...(areButtons(more) ? more : []),
    ];
    const drawn = buttons(all, offered, { name, ref });
    const row =
      drawn.length === 0
        ? element("div", { class: "thing" }, ...label)
        : element(
            "details",
            { name: "thing" },
            element("summary", { class: "thing" }, ...label),
            element("div", { class: "row" }, ...drawn),
          );
    return element("li", { "data-key": `${ref}` }, row);
  });
  return rows.length > 0 && element("ul", { class: "things" }, ...rows);
}
