// What the game says of a script: its mistakes, what it is given, and its trial.

import { byId, element, update } from "../../dom.js";
import { effectsOf, given } from "../trees/trial.js";
import { box, lineLink } from "./box.js";

/**
 * @import {Trial} from "../trees/trial.js"
 * @typedef {{line: number | null, message: string}} Mistake With no line, it is in the header.
 * @typedef {object} Checked
 * @property {string} key
 * @property {string | null} revision
 * @property {Record<string, any>} tree
 * @property {{name: string, type: string}[]} variables
 * @property {Mistake[]} mistakes
 * @property {Mistake[]} warnings
 */

const [remarks, values, report] = ["script-mistakes", "script-values", "script-report"].map((id) =>
  byId(id, HTMLElement),
);

/**
 * Only what differs is replaced, so a screen reader says a mistake once, and not at every key.
 * @param {Checked} checked
 */
export function showChecked({ mistakes, warnings, variables }) {
  const remark = (/** @type {Mistake} */ { line, message }) =>
    element("p", { class: "problem" }, ...(line ? [lineLink(line), ": "] : []), message);
  const all = [...mistakes, ...warnings].map(remark);
  update(remarks, all.length > 0 ? all : [element("p", { class: "hint" }, "No mistakes.")]);
  box.ariaInvalid = `${mistakes.some((it) => it.line)}`;
  // A mistake hides the variables, and what was typed for them should outlast it.
  if (mistakes.length > 0 && variables.length === 0) return;
  const field = (/** @type {Checked["variables"][0]} */ { name, type }) =>
    element(
      "label",
      { "data-key": name },
      name === "self" ? name : `event.${name}`,
      element("input", { name, placeholder: type, autocomplete: "off", autocapitalize: "none" }),
    );
  update(values, variables.map(field));
}

export function forgetChecked() {
  [remarks, values].forEach((it) => it.replaceChildren());
}

/** What a trial is to be given. */
export function trialValues() {
  const typed = byId("script-answers", HTMLTextAreaElement).value.trimEnd();
  return { with: given(values), answers: typed ? typed.split("\n") : [] };
}

export function forgetTrial() {
  update(report, [
    element(
      "p",
      { class: "hint" },
      "It runs the script on the real world, straight through its waits, and then undoes it all.",
    ),
  ]);
}

/**
 * @param {Trial} trial
 * @returns {string} The outcome, to be spoken.
 */
export function showTrial(trial) {
  const lines = [`The trial ${trial.result}. Nothing was changed.`, ...effectsOf(trial)];
  const requests = trial.requests.map(({ line, text }) =>
    element("li", {}, lineLink(line), `: ${text}`),
  );
  update(report, [
    ...lines.map((line) => element("p", {}, line)),
    requests.length > 0 &&
      element("ul", { "aria-label": "What it asked of the game" }, ...requests),
  ]);
  return lines.join(" ");
}
