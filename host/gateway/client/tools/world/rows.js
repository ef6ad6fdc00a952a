// The rows of a list or a map in a form.

import { element } from "../../dom.js";
import { say } from "../parts.js";
import { isTable, listOf, unlessEmpty } from "./values.js";
import { button, focusFirst } from "./widgets.js";

/**
 * @import {Control, Slot, labelled} from "./fields.js"
 * @import {Field} from "./zone.js"
 * @typedef {{key?: string, value?: any, control?: Required<Control>, clash?: HTMLElement}} Row
 */

/**
 * A row that is wholly empty says nothing.
 * @param {Field} field
 * @param {Slot} slot
 * @param {typeof labelled} makeField
 * @returns {Control}
 */
export function rows(field, slot, makeField) {
  const { key: keyShape, item = { kind: "text" } } = field.shape;
  const noun = (field.label ?? field.name.replaceAll("_", " ")).toLowerCase();
  const node = element("div", { class: "rows" });
  /** @type {Row[]} */
  const all = keyShape
    ? Object.entries(isTable(slot.value) ? slot.value : {}).map(([key, value]) => ({ key, value }))
    : listOf(slot.value).map((value) => ({ value }));
  const filled = () => all.filter((it) => it.key !== undefined || it.value !== undefined);

  function changed() {
    const blank = { record: {}, map: {}, list: [] }[item.kind] ?? "";
    const pairs = filled().map(({ key = "", value = blank }) => [key, value]);
    showClashes();
    slot.set(unlessEmpty(keyShape ? Object.fromEntries(pairs) : pairs.map((it) => it[1])));
  }

  /** JSON cannot carry these mistakes to the game. */
  function showClashes() {
    for (const row of keyShape ? all : []) {
      const isTwin = row.key !== undefined && all.find((it) => it.key === row.key) !== row;
      const isNameless = row.key === undefined && row.value !== undefined;
      row.clash?.replaceChildren(
        isTwin ? "An earlier row has this name." : isNameless ? "This row needs a name." : "",
      );
      row.clash?.classList.toggle("clash", isTwin || isNameless);
    }
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  function drawRow(row, index) {
    const [label, path] = [`${noun} ${index + 1}`, `${slot.path}.${index}`];
    const slotOf = (/** @type {"key" | "value"} */ part) => ({
      zone: slot.zone,
      path: part === "key" ? `${path}-name` : path,
      value: row[part],
      set(/** @type {any} */ it) {
        row[part] = part === "key" ? it?.toString() : it;
        changed();
      },
    });
    const name =
      keyShape &&
      makeField(
        {
          name: "",
          label: `Name of ${label}`,
          shape: keyShape,
          default: keyShape.kind === "text" ? "Name" : undefined,
        },
        slotOf("key"),
        true,
      );
    row.control = makeField(
      { ...field, label, shape: item, default: undefined },
      slotOf("value"),
      true,
    );
    row.clash = element("p", { class: "problem", role: keyShape && "status" });
    const moveUp = () => {
      all.splice(index - 1, 2, row, all[index - 1]);
      redraw(index - 1, `Moved it to place ${index}.`);
    };
    const remove = () => {
      all.splice(index, 1);
      redraw(all.length, `Removed ${label}.`);
    };
    const isOrdered = !keyShape && item.kind === "record" && index > 0;
    return element(
      "div",
      { class: `one-row ${keyShape ? "pair" : item.kind === "record" ? "boxed" : ""}` },
      element("div", { class: "values" }, name?.node, row.control.node, row.clash),
      isOrdered && button("↑", moveUp, { class: "icon", "aria-label": `Move ${label} up` }),
      button("×", remove, { class: "icon", "aria-label": `Remove ${label}` }),
    );
  }

  function draw() {
    const add = () => redraw(all.push({}) - 1);
    const attributes = { class: "link", name: `${slot.path}+`, "aria-label": `Add to ${noun}` };
    node.replaceChildren(...all.map(drawRow), button("+ Add", add, attributes));
    showClashes();
  }

  /**
   * @param {number} focused A row, or past the last for the button that adds one.
   * @param {string} [news]
   */
  function redraw(focused, news) {
    draw();
    focusFirst(node.children[focused]);
    if (!news) return;
    changed();
    say(news);
  }

  draw();
  return {
    node,
    locate: ([step, ...rest]) =>
      (keyShape ? all.find((it) => it.key === step) : filled()[Number(step)])?.control?.locate(
        rest,
      ),
  };
}
