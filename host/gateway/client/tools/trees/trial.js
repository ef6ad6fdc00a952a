// A trial run: the values that it is given, and what came of it.

import { byId, element, update } from "../../dom.js";

/**
 * @import {Place, Variable} from "./draft.js"
 * @import {Notes} from "./view.js"
 * @typedef {object} Trial
 * @property {string} result
 * @property {{path: string, result: string, filled: Record<string, unknown>}[]} nodes
 * @property {{to: string, text: string}[]} told
 * @property {string[]} refusals
 * @property {string | null} fault
 * @property {boolean} cancelled
 * @property {string | null} denial
 * @property {{line: number, text: string}[]} requests Those of a script.
 */

const [values, report] = ["trial-values", "trial-report"].map((id) => byId(id, HTMLElement));

/** @param {Variable[]} variables Those that the tree starts with. */
export function askFor(variables) {
  const fields = variables.map(({ name, type }) =>
    element(
      "label",
      { "data-key": name },
      `$${name}`,
      element("input", { name, placeholder: type, autocomplete: "off", autocapitalize: "none" }),
    ),
  );
  update(values, [
    element(
      "p",
      { class: "hint" },
      "Left empty, $self is what the tree is for, and any other entity is you.",
    ),
    ...fields,
  ]);
}

/** @param {HTMLElement} [fields] */
export function given(fields = values) {
  const filled = [...fields.querySelectorAll("input")].filter((input) => input.value.trim());
  return Object.fromEntries(filled.map(({ name, value }) => [name, value.trim()]));
}

export function forgetTrial() {
  update(report, [
    element("p", { class: "hint" }, "It runs the draft on the real world, and then undoes it all."),
  ]);
}

/**
 * @param {Trial} trial
 * @param {Place[]} places
 * @returns {string} The report, to be spoken.
 */
export function showTrial(trial, places) {
  const { result, nodes } = trial;
  const last =
    result === "succeeded" ? undefined : nodes.findLast((node) => /^\d+$/.test(node.path));
  const name = places.find(({ path }) => path === last?.path)?.item.name;
  const lines = [
    `The trial ${result}${last ? ` at node ${last.path}, ${name}` : ""}. Nothing was changed.`,
    ...effectsOf(trial),
  ];
  update(
    report,
    lines.map((line) => element("p", {}, line)),
  );
  return lines.join(" ");
}

/** @param {Trial} trial */
export function effectsOf({ told, refusals, fault, cancelled, denial }) {
  return [
    ...told.map(({ to, text }) => `${to.replace(/^\*/, "")} would be told: ${text}`),
    ...refusals.map((text) => `It would refuse: ${text}`),
    ...(fault ? [`The fault: ${fault}`] : []),
    ...(cancelled ? ["It would cancel the event."] : []),
    ...(denial ? [`It would stop, as ${denial}`] : []),
  ];
}

/**
 * @param {Trial} trial
 * @param {Place[]} places
 * @returns {Notes["results"]} A node in a loop has its last result.
 */
export function resultsOf({ nodes }, places) {
  const results = new Map();
  for (const { item, path } of places.filter((it) => it.item.kind === "node")) {
    const runs = nodes.filter((node) => node.path === path);
    const { result = "not run", filled = {} } = runs.at(-1) ?? {};
    const words = [
      result,
      ...Object.entries(filled).map(([name, value]) => `$${name} = ${JSON.stringify(value)}`),
      ...(runs.length > 1 ? [`the last of ${runs.length} runs`] : []),
    ];
    const mood = runs.length === 0 ? "" : result === "succeeded" ? "good" : "bad";
    results.set(item.id, { mood, words: words.join(", ") });
  }
  return results;
}
