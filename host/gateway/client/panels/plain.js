// The panel for a view of any shape.

import { element } from "../dom.js";
import { translate } from "../language.js";
import { isObject } from "../protocol.js";
import { picture, things, titleOf } from "./parts.js";

/** @import {Offered} from "./parts.js" */

const NONE = translate("value-none");

/**
 * @param {Record<string, unknown>} object
 * @param {string[]} names The fields to show, in order.
 * @param {Offered} offered
 * @returns {HTMLElement | false}
 */
export function fields(object, names, offered) {
  const rows = names
    .filter((name) => Object.hasOwn(object, name))
    .map((name) => {
      const shown = (name === "image" && picture(object[name], "")) || show(object[name], offered);
      const attributes = { "data-key": name, class: typeof shown === "string" ? "pair" : "block" };
      // The panel's heading says what these are.
      const label = element("dt", { class: name === "things" && "unseen" }, titleOf(name));
      return element("div", attributes, label, element("dd", {}, shown));
    });
  return rows.length > 0 && element("dl", { class: "plain" }, ...rows);
}

/**
 * @param {unknown} value
 * @param {Offered} offered
 * @returns {HTMLElement | string}
 */
function show(value, offered) {
  if (typeof value === "boolean") return value ? translate("value-yes") : translate("value-no");
  if (isThing(value)) return show([value], offered);
  if (isObject(value)) return fields(value, Object.keys(value), offered) || NONE;
  if (!Array.isArray(value)) return `${value ?? NONE}`;
  if (value.every(isThing)) return things(value, offered) || NONE;
  return element("ul", {}, ...value.map((item) => element("li", {}, show(item, offered))));
}

/** @param {unknown} value */
function isThing(value) {
  return isObject(value) && "name" in value && "ref" in value && "actions" in value;
}
