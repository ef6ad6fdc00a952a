// Each pack with its builds, and what has gone wrong.

import { element, unseen } from "../../dom.js";

/**
 * @typedef {object} Pack
 * @property {string} name
 * @property {string} state
 * @property {string | null} version
 * @property {string | null} build
 * @property {string | null} error Why the newest file is not what runs.
 * @property {boolean} rolled_back
 * @property {boolean} awaits_reload
 * @property {{name: string, versions: string, optional: boolean}[]} dependencies
 * @property {string[]} earlier_builds
 * @property {{callback: string, reason: string}[]} paused
 * @property {{unix_seconds: number, what: string}[]} history
 */

const WARNINGS_SHOWN = 5;
const short = (/** @type {string} */ build) => build.slice(0, 8);

/**
 * @param {string} line
 * @param {string} title
 * @param {string} subject Tells it from the other packs' buttons.
 */
function button(line, title, subject) {
  return element(
    "button",
    { type: "button", value: line, "data-key": line },
    title,
    unseen(` ${subject}`),
  );
}

/**
 * It names the build, so that it means the same however late or often it arrives.
 * @param {string} name
 * @param {string} build
 */
function rollBack(name, build) {
  const it = button(`@rollback ${name}@${build}`, "Roll back", name);
  it.title = `To build ${short(build)}`;
  return it;
}

/** @param {Pack} pack Gives its error, unless that is only what an admin has chosen. */
function problemOf({ error, rolled_back, awaits_reload }) {
  return rolled_back || awaits_reload ? null : error;
}

/** @param {Pack} pack */
function badge(pack) {
  const { state, paused, rolled_back, awaits_reload } = pack;
  const isTroubled = problemOf(pack) || paused.length > 0;
  const choice = rolled_back ? "rolled back" : awaits_reload && "a new build waits";
  const note = isTroubled ? state === "active" && "in trouble" : choice;
  const isChosen = choice || ["unloaded", "disabled"].includes(state);
  const mood = isTroubled ? "bad" : isChosen ? "" : state === "active" ? "good" : "bad";
  return element("span", { class: "badge", "data-mood": mood }, state, note && `, ${note}`);
}

/** @param {Pack} pack */
export function packRow(pack) {
  const { name, state, version, build, earlier_builds: earlier } = pack;
  const needs = pack.dependencies.map(
    (it) => `${it.name} ${it.versions}${it.optional ? " (optional)" : ""}`,
  );
  const history = pack.history
    .toReversed()
    .map(({ unix_seconds: time, what }) =>
      element("li", {}, element("small", {}, new Date(time * 1000).toLocaleString()), " ", what),
    );
  const summary = element(
    "summary",
    {},
    element("strong", {}, name),
    " ",
    element(
      "small",
      {},
      [version, build ? short(build) : state === "active" && "data only"]
        .filter(Boolean)
        .join(" · "),
    ),
    " ",
    badge(pack),
  );
  return element(
    "li",
    { "data-key": name },
    element(
      "details",
      {},
      summary,
      element("p", {}, needs.length > 0 ? `Needs ${needs.join(", ")}.` : "Needs no other pack."),
      !!pack.error && !problemOf(pack) && element("p", {}, pack.error),
      element(
        "div",
        { class: "row" },
        ...earlier.map((it) =>
          button(`@rollback ${name}@${it}`, `Go back to ${short(it)}`, `of ${name}`),
        ),
      ),
      element("ul", { "aria-label": `History of ${name}` }, ...history),
    ),
    element(
      "div",
      { class: "row" },
      pack.paused.length > 0 && button(`@resume ${name}`, "Resume", name),
      earlier.length > 0 && rollBack(name, earlier[0]),
      state === "unloaded"
        ? button(`@load ${name}`, "Load", name)
        : button(`@reload ${name}`, "Reload", name),
    ),
  );
}

/**
 * @param {Pack[]} packs
 * @param {string[]} log A fault that paused nothing is only there.
 */
export function troubles(packs, log) {
  const standing = packs.flatMap((pack) => [
    ...(problemOf(pack) ? [`${pack.name}: ${pack.error}`] : []),
    ...pack.paused.map(({ callback, reason }) => `${callback} is paused ${reason}`),
  ]);
  const warnings = log.flatMap((line) => {
    const [, time, words] = /^\S+T(\S{8})\S* +(?:WARN|ERROR) \S+: (.*)$/s.exec(line) ?? [];
    return words ? [`${time} UTC  ${words}`] : [];
  });
  const all = [
    ...standing.map((words) => element("p", { class: "problem" }, words)),
    ...warnings
      .slice(-WARNINGS_SHOWN)
      .reverse()
      .map((words) => element("p", {}, words)),
  ];
  return all.length > 0 ? all : [element("p", { class: "hint" }, "None.")];
}
