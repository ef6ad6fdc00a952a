// What a click on a button does: it calls an action, or first asks for what the action still needs.

import { isRepeat, sendClicked } from "./clicks.js";
import { byId, element } from "./dom.js";
import { translate } from "./language.js";
import { TARGET, calling, targetsOf } from "./panels/parts.js";

/**
 * @import {CommandLine} from "./command-line.js"
 * @import {Offered} from "./panels/parts.js"
 * @import {ActionEntry} from "./protocol.js"
 */

/**
 * @param {() => Offered} offered
 * @param {CommandLine} commandLine
 */
export function setUpActions(offered, commandLine) {
  const dialog = byId("targets", HTMLDialogElement);
  byId("close-targets", HTMLElement).addEventListener("click", (click) => {
    if (!isRepeat(click)) dialog.close();
  });
  document.addEventListener("click", (click) => {
    const { action: name, args: json = "{}", echo = "", thing = "" } = dataAt(click) ?? {};
    const action = offered().actions.find((it) => it.name === name);
    if (!action || isRepeat(click)) return;
    dialog.close();
    const args = JSON.parse(json);
    const missing = action.args.find((it) => it.required && !Object.hasOwn(args, it.name));
    if (missing?.name === TARGET) {
      byId("targets-title", HTMLElement).textContent = echo;
      const buttons = targetsOf(action.name, args.ref, offered()).map(({ name: target, ref }) => {
        const whole = translate("thing-target", { action: action.title, thing, target });
        const call = calling(action.name, { ...args, [TARGET]: ref }, whole);
        return element("button", { type: "button", ...call }, `${target}`);
      });
      byId("target-list", HTMLElement).replaceChildren(...buttons);
      dialog.showModal();
    } else if (missing) {
      commandLine.fill(startOfLine(action, args));
      commandLine.focus();
    } else {
      const given = Object.entries(args).filter(([key]) =>
        action.args.some((it) => it.name === key),
      );
      sendClicked(
        click,
        { type: "action", name: action.name, args: Object.fromEntries(given) },
        echo,
      );
    }
  });
}

/** @param {Event} event */
function dataAt({ target }) {
  const found = target instanceof Element ? target.closest("[data-action]") : null;
  return found instanceof HTMLElement || found instanceof SVGElement ? found.dataset : undefined;
}

/**
 * Up to the first argument that is missing, for the player to finish.
 * @param {ActionEntry} action
 * @param {Record<string, string>} args
 */
function startOfLine({ typed, command }, args) {
  return (typed || command).replace(/\{(.+?)\}/g, (_, name) => args[name] ?? "\n").split("\n")[0];
}
