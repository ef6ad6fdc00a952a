// The one way in which a click sends something to the game.

/** @import {Input} from "./protocol.js" */

/** Not every phone counts taps, so a second click is also known by its time and place. */
const DOUBLE_CLICK_MS = 400;
const DOUBLE_CLICK_PIXELS = 16;

/** @type {WeakSet<Event>} */
const repeats = new WeakSet();
/** @type {(input: Input, echo: string) => void} */
let deliver = () => {};

/** @param {typeof deliver} send */
export function setUpClicks(send) {
  deliver = send;
  /** @type {MouseEvent | undefined} */
  let first;
  /** @param {MouseEvent} click */
  function note(click) {
    // A key or a screen reader has pressed the button.
    if (click.detail === 0) return;
    const isRepeat =
      first &&
      (click.detail === 2 || click.timeStamp - first.timeStamp < DOUBLE_CLICK_MS) &&
      Math.hypot(click.x - first.x, click.y - first.y) < DOUBLE_CLICK_PIXELS;
    if (isRepeat) repeats.add(click);
    else first = click;
  }
  document.addEventListener("click", note, { capture: true });
}

/**
 * Whether it is the second half of a double click, which lands on whatever the first has put there.
 * @param {Event} click
 */
export function isRepeat(click) {
  return repeats.has(click);
}

/**
 * @param {Event} click
 * @param {Input} input
 * @param {string} echo What the scrollback shows for it.
 */
export function sendClicked(click, input, echo) {
  if (!isRepeat(click)) deliver(input, echo);
}
