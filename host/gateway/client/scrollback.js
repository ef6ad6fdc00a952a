// The game's text. It is a live region that is only ever added to, so each line is spoken once.

import { byId, element } from "./dom.js";
import { translate } from "./language.js";
import { plain, render } from "./spans.js";

/**
 * @import {Span} from "./protocol.js"
 * @typedef {{kind: "text" | "echo" | "notice", spans: Span[]}} Entry
 */

const MAX_ENTRIES = 5000;
/** How many are kept across a reload. */
const MAX_RECENT = 200;

export class Scrollback {
  #log = byId("log", HTMLElement);
  #latest = byId("latest", HTMLButtonElement);
  /** @type {Entry[]} */
  recent = [];
  /** @type {HTMLElement[]} The echoes that are marked as waiting. */
  #waiting = [];
  #isFollowing = true;
  #lastTop = 0;
  #awaitsFrame = false;

  /** @param {Entry[]} earlier From before a reload, and not to be spoken again. */
  constructor(earlier) {
    const log = this.#log;
    earlier.forEach((entry) => this.add(entry));
    log.addEventListener("scroll", () => {
      // Text that arrives moves the end away too, so only a move upwards stops the following.
      if (log.scrollHeight - log.scrollTop - log.clientHeight < 4) this.#setFollowing(true);
      else if (log.scrollTop < this.#lastTop) this.#setFollowing(false);
      this.#lastTop = log.scrollTop;
    });
    new ResizeObserver(() => this.#isFollowing && this.follow()).observe(log);
    this.#latest.addEventListener("click", () => this.follow());
  }

  startSpeaking() {
    this.#log.setAttribute("aria-live", "polite");
  }

  /** @param {Entry} entry */
  add(entry) {
    // Players have just heard themselves type it.
    const hidden = entry.kind === "echo" && "true";
    const attributes = { class: entry.kind, "aria-hidden": hidden };
    this.#log.append(element("p", attributes, ...render(entry.spans)));
    if (this.#log.childElementCount > MAX_ENTRIES) this.#log.firstElementChild?.remove();
    if (this.recent.push(entry) > MAX_RECENT) this.recent.shift();
    if (!this.#isFollowing) this.#latest.hidden = false;
    // One layout for a whole flood.
    if (this.#awaitsFrame) return;
    this.#awaitsFrame = true;
    requestAnimationFrame(() => {
      this.#awaitsFrame = false;
      if (this.#isFollowing) this.follow();
    });
  }

  /**
   * @param {string} text
   * @returns {(text: string) => void} Replaces it, on the page and in what is kept.
   */
  echo(text) {
    this.#setFollowing(true);
    const span = { text };
    this.add({ kind: "echo", spans: [span] });
    const shown = this.#log.lastElementChild;
    return (other) => shown?.replaceChildren((span.text = other));
  }

  /**
   * Marks the last echoes as lines that the game has not confirmed.
   * @param {number} count
   * @param {boolean} areLost It never will, so the marks stay.
   */
  markWaiting(count, areLost) {
    for (const echo of this.#waiting.splice(0)) delete echo.dataset.note;
    const note = areLost ? translate("echo-lost") : translate("echo-waiting");
    for (let at = this.#log.lastElementChild; at && count > 0; at = at.previousElementSibling) {
      if (!(at instanceof HTMLElement && at.matches(".echo"))) continue;
      at.dataset.note = note;
      if (!areLost) this.#waiting.push(at);
      count--;
    }
  }

  /** @param {string} text */
  notice(text) {
    this.add({ kind: "notice", spans: [{ text }] });
  }

  follow() {
    this.#setFollowing(true);
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#lastTop = this.#log.scrollTop;
  }

  /** @param {1 | -1} direction */
  turnPage(direction) {
    if (direction < 0 && this.#log.scrollTop > 0) this.#setFollowing(false);
    this.#log.scrollBy(0, direction * this.#log.clientHeight * 0.85);
  }

  /** The latest text first. */
  recentText() {
    const texts = this.recent.filter((entry) => entry.kind === "text");
    return texts.map((entry) => plain(entry.spans)).reverse();
  }

  /** @param {boolean} isFollowing */
  #setFollowing(isFollowing) {
    this.#isFollowing = isFollowing;
    // The browser's anchoring moves upwards as old text goes, which would look like the player.
    this.#log.style.overflowAnchor = isFollowing ? "none" : "";
    if (!isFollowing) return;
    if (document.activeElement === this.#latest) this.#log.focus({ preventScroll: true });
    this.#latest.hidden = true;
  }
}
