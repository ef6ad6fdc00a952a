// The answers that an open question offers. They take the place of the exits and the buttons, which
// the game would refuse meanwhile.

import { sendClicked } from "./clicks.js";
import { byId, element, setHidden, update } from "./dom.js";

/**
 * @import {Link} from "./link.js"
 * @import {Choice} from "./protocol.js"
 */

/** @param {Link} link */
export function setUpChoices(link) {
  byId("choices", HTMLElement).addEventListener("click", (click) => {
    const button = click.target instanceof Element && click.target.closest("button");
    // After a line that is still on its way, this would answer some other question.
    if (!button || link.isAhead) return;
    sendClicked(click, { type: "line", text: button.value }, button.textContent ?? "");
  });
}

/** @param {Choice[] | undefined} choices Nothing, unless a question is open. */
export function showChoices(choices) {
  const area = byId("choices", HTMLElement);
  const buttons = (choices ?? []).map(({ label, line }) =>
    element("button", { type: "button", value: line, "data-key": line }, label),
  );
  update(area, buttons);
  setHidden(area, buttons.length === 0);
  setHidden(byId("moves", HTMLElement), choices !== undefined);
}
