// What several panels are made of.

import { element } from "../dom.js";
import { labelOf, translate } from "../language.js";
import { assetUrl, isObject } from "../protocol.js";

/**
 * @import {Attributes, Child} from "../dom.js"
 * @import {Catalogue} from "../protocol.js"
 */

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
 * Each opens to show what can be done with it.
 * @param {Record<string, any>[]} list
 * @param {Catalogue} catalogue
 */
export function things(list, catalogue) {
  const rows = list.map(({ name, count, slot, ref, actions, verbs }) => {
    const aside = slot ?? (count > 1 ? `×${count}` : undefined);
    const label = [element("span", {}, `${name}`), aside && element("small", {}, ` ${aside}`)];
    /** @type {(action: string, title: string, verb?: string) => HTMLElement} */
    const button = (action, title, verb) => {
      const call = calling(
        action,
        { ref, verb },
        translate("thing-echo", { action: title, thing: name }),
      );
      const attributes = { type: "button", "data-key": verb ? `verb ${verb}` : action, ...call };
      const spoken = translate("thing-button", { action: title, thing: name });
      return element("button", { ...attributes, "aria-label": spoken }, title);
    };
    const buttons = [
      ...(Array.isArray(actions) ? actions : [])
        .flatMap((wanted) => catalogue.actions.filter((action) => action.name === wanted))
        .map((action) => button(action.name, action.title)),
      ...(Array.isArray(verbs) ? verbs.map(String) : []).map((verb) =>
        button("verb", capitalized(verb), verb),
      ),
    ];
    const row =
      buttons.length === 0
        ? element("div", { class: "thing" }, ...label)
        : element(
            "details",
            { name: "thing" },
            element("summary", { class: "thing" }, ...label),
            element("div", { class: "row" }, ...buttons),
          );
    return element("li", { "data-key": `${ref}` }, row);
  });
  return rows.length > 0 && element("ul", { class: "things" }, ...rows);
}
