// What the tools share: news, questions, actions and tables.

import { byId, element } from "../dom.js";
import { Denied, LoggedOut } from "./session.js";

/** @import {Child} from "../dom.js" */

/** @type {Set<string | symbol>} The keys of the actions that are under way. */
const running = new Set();
/** @type {(error: Denied) => void} */
let deny = () => {};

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
  // The login form has the reason.
  if (error instanceof LoggedOut) return;
  if (error instanceof Denied) return deny(error);
  say(error instanceof Error ? error.message : `${error}`, true);
}

/** @param {(error: Denied) => void} handler For a page that turns out to have lost its rights. */
export function onDenied(handler) {
  deny = handler;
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
 * Makes a double click on any button count as one, and likewise an Enter that is held down. The
 * second click may come after the game has answered the first, and land on a new button.
 */
export function ignoreRepeats() {
  /** @param {MouseEvent | KeyboardEvent} event */
  const ignore = (event) => {
    const [isRepeat, controls] =
      event instanceof KeyboardEvent
        ? [event.repeat && event.key === "Enter", ":not(textarea)"]
        : [event.detail > 1, "button, button *, [role=button], [role=button] *"];
    if (!isRepeat || !(event.target instanceof Element && event.target.matches(controls))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of /** @type {const} */ (["mousedown", "click", "keydown"])) {
    addEventListener(type, ignore, { capture: true });
  }
}

/**
 * Does what a user has asked for, unless the same is still under way. Until it ends, the header
 * counts it as waiting whenever the game is slow or away. A failure is shown.
 * @param {string | symbol} key What makes two actions the same.
 * @param {() => unknown} work
 * @param {Element | null} [button] Looks busy meanwhile.
 */
export async function perform(key, work, button) {
  if (running.has(key)) return;
  running.add(key);
  try {
    const result = work();
    // Work that waits for nothing is over before the next key.
    if (result instanceof Promise) {
      button?.setAttribute("aria-busy", "true");
      await result;
    }
  } catch (error) {
    complain(error);
  } finally {
    running.delete(key);
    button?.removeAttribute("aria-busy");
  }
}

export function runningActions() {
  return running.size;
}

/**
 * Makes a queue, for actions that each depend on the outcome of the one before.
 * @returns {(work: () => Promise<unknown>) => Promise<unknown>}
 */
export function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (work) => (last = last.then(work, work));
}

/**
 * Performs a form's action. It is the same action while the fields hold the same.
 * @param {string} id
 * @param {() => unknown} work
 */
export function onSubmit(id, work) {
  const form = byId(id, HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...form.elements].map((it) => [
      Reflect.get(it, "value"),
      Reflect.get(it, "checked"),
    ]);
    perform(JSON.stringify([id, fields]), work, event.submitter);
  });
}

/**
 * Performs one button's action.
 * @param {string} id
 * @param {() => unknown} work
 */
export function onClick(id, work) {
  const button = byId(id, HTMLElement);
  button.addEventListener("click", () => perform(id, work, button));
}

/**
 * Performs the actions of the buttons inside an element that have a `value`.
 * @param {string} id
 * @param {(value: string) => unknown} work
 */
export function onButton(id, work) {
  byId(id, HTMLElement).addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const value = button?.value;
    if (value) perform(`${id} ${value}`, () => work(value), button);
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
