// Clicks on the exits, things and commands in the game's text.

import { sendClicked } from "./clicks.js";

/** @import {CommandLine} from "./command-line.js" */

/** @param {CommandLine} commandLine */
export function setUpTextLinks(commandLine) {
  document.addEventListener("click", (click) => {
    const { target } = click;
    const clicked = target instanceof Element && target.closest("[data-link], [data-draft]");
    if (!(clicked instanceof HTMLElement)) return;
    click.preventDefault();
    const { link, draft = "" } = clicked.dataset;
    if (link !== undefined) {
      sendClicked(click, { type: "line", text: link }, clicked.textContent ?? link);
    } else if (!commandLine.isHidden) {
      commandLine.fill(draft);
      commandLine.focus();
    }
  });
}
