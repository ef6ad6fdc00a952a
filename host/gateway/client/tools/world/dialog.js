// Questions that have fields. One that the game refuses comes back with all that was typed.

import { element } from "../../dom.js";
import { converse } from "../parts.js";
import { Denied, LoggedOut } from "../session.js";
import { labelOf, record } from "./fields.js";
import { prose } from "./widgets.js";

/**
 * @import {Field, Zone} from "./zone.js"
 * @typedef {Record<string, any>} Answers
 */

/**
 * @param {string} kind
 * @returns {(name: string, label: string, more?: Partial<Field>) => Field}
 */
const fieldOf = (kind) => (name, label, more) => ({ name, label, shape: { kind }, ...more });
export const [text, entity, whole] = ["text", "entity", "whole number"].map(fieldOf);

/**
 * @param {string} name
 * @param {string} label
 */
export function tick(name, label, doc = "") {
  return fieldOf("flag")(name, label, { default: false, doc });
}

/**
 * @template T
 * @param {Zone} zone For the pickers.
 * @param {object} question
 * @param {string} question.title
 * @param {string} [question.text]
 * @param {Field[]} [question.fields]
 * @param {Answers} [question.answers]
 * @param {string[]} question.buttons Enter presses the first.
 * @param {(answers: Answers, button: string) => T | Promise<T>} work
 * @returns {Promise<T | undefined>} Nothing if it is cancelled.
 */
export async function ask(zone, { title, text = "", fields = [], answers = {}, buttons }, work) {
  const problem = element("p", { id: "asked-problem", class: "problem", role: "alert" });
  const set = (/** @type {any} */ it) => (answers = it ?? {});
  const form = element(
    "form",
    { class: "stack", method: "dialog" },
    element("h2", { id: "asked-title" }, title),
    element("p", { id: "asked-text" }, ...prose(text)),
    record(fields, { zone, path: "asked", value: answers, set }).node,
    problem,
    element(
      "div",
      { class: "row" },
      ...buttons.map((it, index) =>
        element("button", { value: it, class: index === 0 && "primary" }, it),
      ),
      element("button", { value: "", formnovalidate: true }, "Cancel"),
    ),
  );
  const about = {
    id: "asked",
    class: "world",
    "aria-labelledby": "asked-title",
    "aria-describedby": "asked-problem asked-text",
  };
  const dialog = /** @type {HTMLDialogElement} */ (element("dialog", about, form));
  const startAt = (/** @type {Field | undefined} */ field) => {
    form.querySelector("[autofocus]")?.removeAttribute("autofocus");
    form.querySelector(`[name="asked.${field?.name}"]`)?.setAttribute("autofocus", "");
  };
  startAt(fields.find((it) => it.required && answers[it.name] === undefined));
  document.body.append(dialog);
  try {
    for (let button; (button = await converse(dialog));) {
      const miscounted = fields.find(
        ({ name, shape }) => shape.kind === "whole number" && !isCount(answers[name] ?? 0),
      );
      try {
        if (miscounted)
          throw new Error(
            `"${labelOf(miscounted)}" takes a whole number in digits alone, such as 1000.`,
          );
        return await work(answers, button);
      } catch (error) {
        if (error instanceof Denied || error instanceof LoggedOut) throw error;
        const why = error instanceof Error ? error.message : `${error}`;
        problem.replaceChildren(...prose(why));
        startAt(miscounted ?? fields.find((it) => it.blamedBy?.test(why)));
      }
    }
  } finally {
    dialog.remove();
  }
}

/** @param {any} value */
function isCount(value) {
  return Number.isSafeInteger(value) && value >= 0;
}
