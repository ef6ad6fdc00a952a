// Which key or button means which of the editor's actions.

import { byId } from "../../dom.js";

/** @type {Record<string, string>} */
const ANYWHERE = { "Ctrl+s": "save", "Ctrl+Enter": "try", F8: "mistake" };
/** @type {Record<string, string>} */
const IN_FORM = { Enter: "back", Escape: "back" };
/**
 * Insert is not among them, as screen readers keep it.
 * @type {Record<string, string>}
 */
const IN_TREE = {
  Enter: "edit",
  "+": "insert",
  "?": "keys",
  Delete: "delete",
  Backspace: "delete",
  "Shift+ArrowUp": "up",
  "Shift+ArrowDown": "down",
  "Shift+ArrowLeft": "out",
  "Shift+ArrowRight": "in",
  "Ctrl+x": "cut",
  "Ctrl+c": "copy",
  "Ctrl+v": "paste",
  "Ctrl+z": "undo",
  "Ctrl+y": "redo",
  "Ctrl+Shift+z": "redo",
};

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const isSign = /^[^a-z]$/i.test(key);
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && !isSign && "Shift"];
  return [...held, key.length === 1 ? key.toLowerCase() : key].filter(Boolean).join("+");
}

/** @param {(action: string, button?: Element) => void} act */
export function setUpKeys(act) {
  const [page, toolbar] = ["trees-page", "edits"].map((id) => byId(id, HTMLElement));
  /** @param {Record<string, string>} keys */
  const hear = (keys) => (/** @type {KeyboardEvent} */ event) => {
    const action = keys[nameOf(event)];
    if (!action || event.defaultPrevented || event.isComposing) return;
    event.preventDefault();
    if (!(event.repeat && keys === ANYWHERE)) act(action);
  };
  byId("tree", HTMLElement).addEventListener("keydown", hear(IN_TREE), { capture: true });
  byId("ports", HTMLElement).addEventListener("keydown", hear(IN_FORM));
  byId("trial-values", HTMLElement).addEventListener(
    "keydown",
    hear({ Enter: "try", Escape: "back" }),
  );
  page.addEventListener("keydown", hear(ANYWHERE));
  page.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.dataset.do) act(button.dataset.do, button);
  });

  // A toolbar is one stop for Tab, and the arrows go along it.
  const buttons = [...toolbar.querySelectorAll("button")];
  const stopAt = (/** @type {unknown} */ stop) =>
    buttons.forEach((it) => (it.tabIndex = it === stop ? 0 : -1));
  stopAt(buttons[0]);
  toolbar.addEventListener("focusin", ({ target }) => stopAt(target));
  toolbar.addEventListener("keydown", (event) => {
    const at = buttons.findIndex((it) => it === event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons.at(to % buttons.length)?.focus();
  });
}
