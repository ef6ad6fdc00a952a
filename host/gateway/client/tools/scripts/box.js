// The box that holds a script's text. It is a plain textarea, which every screen reader knows.

import { byId, element } from "../../dom.js";

export const box = byId("script-text", HTMLTextAreaElement);
const [numbers, caret] = ["script-numbers", "script-caret"].map((id) => byId(id, HTMLElement));

/** Brings the numbers beside the box up to date. */
export function showPosition() {
  numbers.textContent = box.value
    .split("\n")
    .map((_, index) => index + 1)
    .join("\n");
  numbers.scrollTop = box.scrollTop;
  caret.textContent = `Line ${box.value.slice(0, box.selectionStart).split("\n").length}`;
}

/** @param {number} line One that is past the end means the last. */
export function goToLine(line) {
  const before = box.value
    .split("\n")
    .slice(0, -1)
    .slice(0, line - 1);
  const start = before.reduce((sum, it) => sum + it.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start);
  const lineHeight = parseFloat(getComputedStyle(box).lineHeight);
  box.scrollTo(0, before.length * lineHeight - box.clientHeight / 2);
  showPosition();
}

/**
 * A button that goes to a line, once it is inside an element that `onButton` watches.
 * @param {number} line
 */
export function lineLink(line) {
  return element("button", { type: "button", class: "link", value: line }, `Line ${line}`);
}
