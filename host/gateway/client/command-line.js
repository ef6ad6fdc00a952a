// The prompt and what is typed at it: history, completion, and passwords that are never kept.

import { byId, element, isComposing } from "./dom.js";
import { fold, translate } from "./language.js";
import { MASK, isAboutPassword, maskArguments, withoutPassword } from "./passwords.js";
import { plain, render } from "./spans.js";
import { amend, load } from "./storage.js";

/**
 * @import {Link, Waiting} from "./link.js"
 * @import {Span} from "./protocol.js"
 * @import {Entry, Scrollback} from "./scrollback.js"
 * @typedef {object} Vocabulary
 * @property {(before: string[], isBegun: boolean) => string[]} words What the word after these may be
 *   completed to, best first.
 * @property {() => string[]} commands
 */

const MAX_HISTORY = 500;
const MAX_COMPLETIONS = 10;

/** @param {string} line */
const firstWord = (line) => fold(line.trim().split(/\s/)[0]);

export class CommandLine {
  #input = byId("command", HTMLInputElement);
  #prompt = byId("prompt", HTMLElement);
  /** @type {string[]} */
  #history = load("localStorage", "history", []).filter((it) => withoutPassword(it) === it);
  /** @type {string[]} Lines of the history that this tab has yet to store, the latest first. */
  #unsaved = [];
  /** @type {Set<string>} Lines of the history that name no command, and so may be passwords. */
  #unrecognised = new Set();
  /** @type {string[]} The first words of masked lines that may yet be answered as commands. */
  #masked = [];
  /** @type {WeakSet<Entry>} The answers that quote them. */
  #quoting = new WeakSet();
  /** @type {{lines: string[], at: number} | undefined} What Up and Down are going through. */
  #recall;
  /** @type {string[] | undefined} The lines that further Tabs give. */
  #completions;
  #link;
  #scrollback;
  #vocabulary;
  #promptSpans = "";
  #question = "";
  /** The game's prompt asks for a password. */
  #isAsked = false;
  /**
   * Why the box is hidden at another prompt. A `suspect` line may be a password that is early or
   * late for its prompt. A `stale` one is a password for a session that has ended.
   * @type {"suspect" | "stale" | undefined}
   */
  #doubt;
  /** A line that has no answer yet may lead to a password prompt. */
  #expectsPassword = false;
  /** @type {{line: string, sent: Waiting, replaceEcho: (shown: string) => void}[]} */
  #unanswered = [];
  /** Nothing typed before login is kept, since a slip there is often a password. */
  isPlaying = false;

  /**
   * @param {Link} link
   * @param {Scrollback} scrollback
   * @param {Vocabulary} vocabulary
   */
  constructor(link, scrollback, vocabulary) {
    this.#link = link;
    this.#scrollback = scrollback;
    this.#vocabulary = vocabulary;
    this.#saveHistory();
    byId("line", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#enter();
    });
    this.#input.addEventListener("input", () => (this.#recall = this.#completions = undefined));
    this.#input.addEventListener("keydown", (event) => {
      const isPlain = !(event.ctrlKey || event.altKey || event.metaKey || event.shiftKey);
      // The Enter that ends a composition must not send the line as well.
      const isTaken = isComposing(event)
        ? event.key === "Enter"
        : isPlain && this.#press(event.key);
      if (isTaken) event.preventDefault();
    });
    this.#input.addEventListener("paste", (event) => this.#paste(event));
  }

  get isHidden() {
    return this.#input.type === "password";
  }

  focus() {
    this.#input.focus();
  }

  /** @param {string} line */
  fill(line) {
    this.#input.value = line;
    this.#recall = this.#completions = undefined;
  }

  /** @param {{spans: Span[], hidden: boolean, answered: number}} prompt */
  setPrompt({ spans, hidden, answered }) {
    if (this.#isAsked && !hidden) this.fill("");
    this.#isAsked = hidden;
    this.#setDoubt(hidden ? undefined : this.#doubt);
    if (hidden) this.#retract(answered);
    const before = this.#unanswered.length;
    this.#unanswered = this.#unanswered.filter(({ sent }) => (sent.id ?? Infinity) > answered);
    if (this.#unanswered.length < before) this.#saveHistory();
    if (!this.#link.isAhead) this.#masked = [];
    this.#expectsPassword = hidden || (this.#expectsPassword && this.#link.isAhead);
    this.#showPrompt(spans);
  }

  /** Somebody who was asked for a password may go on typing it, without looking up. */
  endSession() {
    if (this.#isAsked) {
      this.#isAsked = false;
      this.#setDoubt(this.#input.value ? "stale" : "suspect");
      this.#scrollback.notice(translate("notice-ended-at-password"));
    }
    this.isPlaying = this.#expectsPassword = false;
    this.#unanswered = [];
    this.#showPrompt([]);
  }

  /** @param {"suspect" | "stale" | undefined} doubt */
  #setDoubt(doubt) {
    this.#doubt = doubt;
    const hidden = this.#isAsked || doubt !== undefined;
    if (hidden === this.isHidden) return;
    this.#input.type = hidden ? "password" : "text";
    this.#input.setAttribute(
      "aria-label",
      hidden ? translate("line-password") : translate("line-command"),
    );
  }

  /** @param {Span[]} spans */
  #showPrompt(spans) {
    // It is a live region, and comes again after every line.
    if (JSON.stringify(spans) === this.#promptSpans) return;
    this.#promptSpans = JSON.stringify(spans);
    const hasWords = /[\p{L}\p{N}]/u.test(plain(spans));
    this.#question = hasWords ? plain(spans) : "";
    const attributes = { "aria-hidden": !hasWords && "true" };
    this.#prompt.replaceChildren(element("span", attributes, ...render(spans)));
  }

  #enter() {
    const line = this.#input.value;
    if (this.#link.state === "closed") {
      this.#link.open();
      // The line waits for the player to see the login prompt.
      if (!this.#doubt) return;
    } else if (this.#doubt === "stale") {
      this.#scrollback.notice(translate("notice-password-not-sent"));
    } else {
      this.#submit(line);
    }
    this.#clear();
  }

  #clear() {
    this.fill("");
    this.#setDoubt(undefined);
  }

  /** Whether the next line may meet a password prompt that has yet to come. */
  get #isEarly() {
    return this.#link.isAhead && (this.#expectsPassword || !this.isPlaying);
  }

  /** @param {string} line */
  #submit(line) {
    const [commands, question] = [this.#vocabulary.commands(), this.#question];
    const isMasked = this.isHidden || this.#isEarly;
    const safe = this.isPlaying ? withoutPassword(line, commands) : maskArguments(line);
    const secret = isMasked || safe !== line || !this.isPlaying;
    const echo = this.#scrollback.echo(question + (isMasked ? MASK : safe));
    const sent = this.#link.send({ type: "line", text: line }, secret);
    this.#expectsPassword ||= isAboutPassword(line, commands);
    if (isMasked && this.isPlaying && line.trim()) this.#masked.push(firstWord(line));
    if (secret || !line.trim()) return;
    this.#history = [line, ...this.#history.filter((it) => it !== line)].slice(0, MAX_HISTORY);
    this.#unsaved = [line, ...this.#unsaved.filter((it) => it !== line)];
    const word = firstWord(line);
    if (!this.#vocabulary.words([], true).some((it) => fold(it).startsWith(word)))
      this.#unrecognised.add(line);
    if (sent) this.#unanswered.push({ line, sent, replaceEcho: (shown) => echo(question + shown) });
  }

  /**
   * A line has led to a password prompt under a word that only the game knows, such as an alias.
   * Takes back the rest of that line, and all that was typed after it.
   * @param {number} cause Its id.
   */
  #retract(cause) {
    for (const { line, sent, replaceEcho } of this.#unanswered) {
      const id = sent.id ?? Infinity;
      const shown = id < cause ? line : id === cause ? maskArguments(line) : MASK;
      if (shown === line) continue;
      replaceEcho(shown);
      sent.secret = true;
      this.#history = this.#history.filter((it) => it !== line);
      this.#unsaved = this.#unsaved.filter((it) => it !== line);
      amend("history", this.#history, (kept) => kept.filter((it) => it !== line));
    }
    this.#unanswered = this.#unanswered.filter(({ sent }) => !sent.secret);
  }

  /**
   * Each language quotes in its own way, so an answer is known by when it comes.
   * @param {Entry} entry Text that has just arrived.
   */
  noteAnswer(entry) {
    const suspects = this.#unanswered.filter(({ line }) => this.#unrecognised.has(line));
    const words = [...suspects.map(({ line }) => firstWord(line)), ...this.#masked];
    if (words.some((word) => fold(plain(entry.spans)).includes(word))) this.#quoting.add(entry);
    return entry;
  }

  /**
   * Whether text is the echo of a line that names no command, or the game's answer that quotes it.
   * @param {Entry} entry
   */
  mayShowPassword(entry) {
    if (entry.kind !== "echo") return this.#quoting.has(entry);
    const text = fold(plain(entry.spans));
    return [...this.#unrecognised].some((line) => text.includes(fold(line.trim())));
  }

  /** A line is stored only once its answer has shown that it was no password. */
  #saveHistory() {
    const unsure = new Set(this.#unanswered.map(({ line }) => line));
    const sure = this.#unsaved.filter((line) => !unsure.has(line) && !this.#unrecognised.has(line));
    this.#unsaved = this.#unsaved.filter((line) => unsure.has(line));
    amend("history", /** @type {string[]} */ ([]), (kept) => {
      const safe = kept.filter((it) => withoutPassword(it, this.#vocabulary.commands()) === it);
      return [...new Set([...sure, ...safe])].slice(0, MAX_HISTORY);
    });
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key was used.
   */
  #press(key) {
    if (key === "PageUp" || key === "PageDown")
      this.#scrollback.turnPage(key === "PageUp" ? -1 : 1);
    else if (key === "Escape") this.#clear();
    else if (this.isHidden) return false;
    else if (key === "ArrowUp" || key === "ArrowDown") this.#step(key === "ArrowUp" ? 1 : -1);
    else return key === "Tab" && this.#complete();
    return true;
  }

  /** @param {1 | -1} back */
  #step(back) {
    const draft = this.#input.value;
    const alike = this.#history.filter((line) => line.startsWith(draft) && line !== draft);
    const { lines, at } = this.#recall ?? { lines: [draft, ...alike], at: 0 };
    const to = Math.max(0, Math.min(lines.length - 1, at + back));
    this.fill(lines[to]);
    this.#recall = { lines, at: to };
  }

  /** Offers each completion once, after which Tab moves the focus as usual. */
  #complete() {
    const { value, selectionStart } = this.#input;
    const start = value.search(/\S*$/);
    const stem = value.slice(start).toLowerCase();
    if (selectionStart !== value.length) return false;
    const before = value.slice(0, start).match(/\S+/g) ?? [];
    this.#completions ??= [...new Set(this.#vocabulary.words(before, stem !== ""))]
      .filter((word) => fold(word).startsWith(fold(stem)) && word.toLowerCase() !== stem)
      .slice(0, MAX_COMPLETIONS)
      .map((word) => value.slice(0, start) + word);
    const next = this.#completions.shift();
    if (next === undefined) return false;
    this.#input.value = next;
    this.#recall = undefined;
    byId("completion", HTMLElement).textContent = next.slice(start);
    return true;
  }

  /**
   * Sends each whole line of a paste, as a terminal would. The box would run them together.
   * @param {ClipboardEvent} event
   */
  #paste(event) {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    // A password that is copied from a file often brings its line's end along.
    if (!(this.isHidden ? pasted.trimEnd() : pasted).includes("\n")) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.#input;
    const whole = value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? 0);
    const lines = whole.split(/\r?\n/);
    const unfinished = lines.pop() ?? "";
    if (this.#link.state === "closed") this.#link.open();
    lines.forEach((line) => this.#submit(line));
    this.fill(unfinished);
    this.#setDoubt(unfinished && this.#isEarly ? "suspect" : undefined);
  }
}
