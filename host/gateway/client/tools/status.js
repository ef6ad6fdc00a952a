// The header's line about the link, and about actions that the game has yet to answer.

import { byId } from "../dom.js";
import { count, runningActions } from "./parts.js";

/** @import {Session} from "./session.js" */

/** A quicker answer is not worth a word. */
const SLOW_MS = 600;
let timer = 0;

/** @param {Session} session */
export function waitingActions(session) {
  return session.isWaiting ? runningActions() : 0;
}

/**
 * @param {Session} session
 * @param {boolean} [isSlow] A network can fail long before the socket says so.
 */
export function showStatus(session, isSlow = false) {
  const [status, waiting] = [byId("status", HTMLElement), waitingActions(session)];
  const isDown = session.state === "reconnecting";
  clearTimeout(timer);
  if (waiting > 0 && !isSlow) timer = setTimeout(() => showStatus(session, true), SLOW_MS);
  const words = [
    isDown && "The game does not answer. Reconnecting…",
    waiting > 0 && (isDown || isSlow) && `${count(waiting, "action")} waiting, and not done yet.`,
  ];
  const text = words.filter(Boolean).join(" ");
  if (status.textContent !== text) status.textContent = text;
}
