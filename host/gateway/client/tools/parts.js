// What the three tools share: news, questions and tables.

import { byId, element } from "../dom.js";

/** @import {Child} from "../dom.js" */

/**
 * Shows and speaks what has just happened. The element is fresh, so the same words are said again.
 * @param {string} words
 * @param {boolean} [isProblem]
 */
export function say(words, isProblem = false) {
  byId("news", HTMLElement).replaceChildren(element("p", { class: isProblem && "problem" }, words));
}

/** @param {unknown} error */
export function complain(error) {
  say(error instanceof Error ? error.message : `${error}`, true);
}

/**
 * Shows a dialog, and settles within the very key or click that ends it. The browser's `close`
 * event can come after further keys, which would go astray, or after the dialog has opened again.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>} The value of the button that closed it.
 */
export function converse(dialog) {
  dialog.showModal();
  return new Promise((resolve) => {
    const end = (value = "") => {
      dialog.close();
      resolve(value);
    };
    dialog.onsubmit = (event) => {
      event.preventDefault();
      end(event.submitter instanceof HTMLButtonElement ? event.submitter.value : "");
    };
    dialog.oncancel = () => end();
    // A browser may close a dialog without `cancel`.
    dialog.onclose = () => {
      if (!dialog.open) end();
    };
  });
}

/**
 * @param {string} question
 * @param {string} yes
 */
export async function agree(question, yes) {
  byId("question-text", HTMLElement).textContent = question;
  byId("question-yes", HTMLElement).textContent = yes;
  return (await converse(byId("question", HTMLDialogElement))) === "yes";
}

/**
 * @param {string} id
 * @param {() => unknown} work
 */
export function onSubmit(id, work) {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    Promise.resolve(work()).catch(complain);
  });
}

/**
 * Hears the buttons inside an element that have a `value`.
 * @param {string} id
 * @param {(value: string) => unknown} work
 */
export function onButton(id, work) {
  byId(id, HTMLElement).addEventListener("click", ({ target }) => {
    const value = target instanceof Element && target.closest("button")?.value;
    if (value) Promise.resolve(work(value)).catch(complain);
  });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows The first cell heads its row.
 */
export function table(headings, rows) {
  const head = headings.map((it) => element("th", { scope: "col" }, it));
  const body = rows.map(([first, ...rest]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, first),
      ...rest.map((it) => element("td", {}, it)),
    ),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...head)),
    element("tbody", {}, ...body),
  );
}
