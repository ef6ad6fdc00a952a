// The panel for a view of any shape.

import { element } from "../dom.js";
import { translate } from "../language.js";
import { isObject } from "../protocol.js";
import { picture, things, titleOf } from "./parts.js";

/** @import {Catalogue} from "../protocol.js" */

const NONE = translate("value-none");

/**
 * @param {Record<string, unknown>} object
 * @param {string[]} names The fields to show, in order.
 * @param {Catalogue} catalogue
 * @returns {HTMLElement | false}
 */
export function fields(object, names, catalogue) {
  const rows = names
    .filter((name) => Object.hasOwn(object, name))
    .map((name) => {
      const shown =
        (name === "image" && picture(object[name], "")) || show(object[name], catalogue);
      const attributes = { "data-key": name, class: typeof shown === "string" ? "pair" : "block" };
      return element("div", attributes, element("dt", {}, titleOf(name)), element("dd", {}, shown));
    });
  return rows.length > 0 && element("dl", { class: "plain" }, ...rows);
}

/**
 * @param {unknown} value
 * @param {Catalogue} catalogue
 * @returns {HTMLElement | string}
 */
function show(value, catalogue) {
  if (typeof value === "boolean") return value ? translate("value-yes") : translate("value-no");
  if (isThing(value)) return show([value], catalogue);
  if (isObject(value)) return fields(value, Object.keys(value), catalogue) || NONE;
  if (!Array.isArray(value)) return `${value ?? NONE}`;
  if (value.every(isThing)) return things(value, catalogue) || NONE;
  return element("ul", {}, ...value.map((item) => element("li", {}, show(item, catalogue))));
}

/** @param {unknown} value */
function isThing(value) {
  return isObject(value) && "name" in value && "ref" in value && "actions" in value;
}
