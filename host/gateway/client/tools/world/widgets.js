// Small parts of the world editor's page.

import { element } from "../../dom.js";
import { perform } from "../parts.js";

/** @import {Attributes} from "../../dom.js" */

const FOCUSABLE = "input, textarea, select, button";
const FEWEST_ROWS = 8;

/**
 * @param {string} words
 * @param {() => unknown} work
 * @param {Attributes} [attributes]
 */
export function button(words, work, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, words);
  const action = Symbol(words);
  node.addEventListener("click", () => perform(action, work, node));
  return node;
}

/**
 * The game's docs and messages put names in backticks.
 * @param {string} text
 */
export function prose(text) {
  const parts = text.replace(/\[(`[^`]+`)\]/g, "$1").split("`");
  return parts.map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** @param {Element | null | undefined} within */
export function focusFirst(within) {
  const first = within?.matches(FOCUSABLE) ? within : within?.querySelector(FOCUSABLE);
  if (first instanceof HTMLElement) first.focus();
}

/**
 * Replaces what is in an element. The focus goes to the control of the same name, or else to the
 * nearest place around that can take it.
 * @param {HTMLElement} parent
 * @param {(Node | string | false | undefined)[]} children
 */
export function redraw(parent, children) {
  const old = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...children.filter((it) => it !== false && it !== undefined));
  if (!old || old.isConnected) return;
  const heir = parent.querySelector(`[name="${CSS.escape(old.getAttribute("name") ?? "")}"]`);
  const next = heir ?? parent.closest("[tabindex]");
  heir?.closest("details")?.setAttribute("open", "");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  const [from, to] = /** @type {HTMLInputElement[]} */ ([old, next]);
  if (typeof from.selectionStart === "number")
    to?.setSelectionRange?.(from.selectionStart, from.selectionEnd);
}

/**
 * A box for code. It grows with its text, so the numbers beside it need not scroll.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 */
export function withLineNumbers(box) {
  const numbers = element("pre", { "aria-hidden": "true" });
  const caret = element("p", { class: "hint" });
  const show = () => {
    const lines = box.value.split("\n");
    numbers.textContent = lines.map((_, index) => index + 1).join("\n");
    caret.textContent = `Line ${box.value.slice(0, box.selectionStart ?? 0).split("\n").length}`;
    box.setAttribute("rows", `${Math.max(lines.length + 1, FEWEST_ROWS)}`);
  };
  box.setAttribute("wrap", "off");
  for (const event of ["input", "keyup", "click"]) box.addEventListener(event, show);
  show();
  return element("div", { class: "code-box" }, numbers, box, caret);
}
