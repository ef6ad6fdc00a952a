// The tool session of docs/protocol.md: a login, and then one reply to each line.

import { Link } from "../link.js";
import { load, save } from "../storage.js";
import { plain } from "../spans.js";
import { useAccount } from "./account.js";

/**
 * @import {Waiting} from "../link.js"
 * @import {Message} from "../protocol.js"
 * @typedef {{ok: boolean, text: string}} Reply
 * @typedef {object} Listener
 * @property {() => void} changed The state of the link, or which lines wait for it.
 * @property {() => void} resumed The link is back, with the same session.
 * @property {(game: string) => void} named
 * @property {() => void} entered
 * @property {(why: string) => void} left Also when a login fails.
 */

const LOST_ANSWER = "The connection dropped, and the answer is lost. Check whether that worked.";

const UNANSWERED = "The game had not answered your last request. Check whether it was done.";

/** The account may not use the command. */
export class Denied extends Error {}
/** The session ended before the answer came. */
export class LoggedOut extends Error {}

export class Session {
  isIn = false;
  #link;
  #listener;
  /** @type {Map<Waiting, {resolve: (reply: Reply) => void, reject: (error: Error) => void}>} */
  #unanswered = new Map();
  /** @type {string | undefined} The line that waits for the game's first prompt. */
  #login;
  /** @type {string[]} What the game has said since that line. */
  #said = [];
  #isLoggingIn = false;
  /** The page has left a session that the game has yet to end. */
  #isQuitting = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#link = new Link(load("sessionStorage", "tool", undefined) ?? undefined, {
      isTool: true,
      hear: (messages) => messages.forEach((message) => this.#hear(message)),
      state: listener.changed,
      notice() {},
    });
  }

  get state() {
    return this.#link.state;
  }

  /** Whether any line has yet to be answered. */
  get isWaiting() {
    return this.#unanswered.size > 0;
  }

  /** Goes on from before a reload, if it can. */
  start() {
    if (this.#link.session.token) this.#link.open();
    else this.#listener.left("");
  }

  /**
   * @param {string} name
   * @param {string} password
   */
  logIn(name, password) {
    if (this.#isLoggingIn) return;
    this.#login = `connect ${name} ${password}`;
    if (this.#isQuitting) return;
    if (this.#link.state === "connected") this.#sendLogin();
    else if (!this.#link.isTrying) this.#link.open();
  }

  /** Takes effect on the page at once, with or without a link. */
  logOut() {
    this.#link.send({ type: "line", text: "quit" });
    this.#isQuitting = true;
    this.#leave("");
  }

  #sendLogin() {
    this.#isLoggingIn = !!this.#link.send({ type: "line", text: `${this.#login}` }, true);
    [this.#login, this.#said] = [undefined, []];
  }

  /**
   * With no link, the line waits for one.
   * @param {string} text
   * @returns {Promise<Reply>}
   */
  async run(text) {
    if (!this.isIn) throw new LoggedOut();
    const waiting = this.#link.send({ type: "line", text });
    if (!waiting) return { ok: false, text: "That is too long to send. The limit is 60 kB." };
    return new Promise((resolve, reject) => {
      this.#unanswered.set(waiting, { resolve, reject });
      this.#listener.changed();
    });
  }

  /**
   * Runs a command under `@json`, and throws if it fails.
   * @param {string} command
   * @param {object} [request] Goes after it.
   * @returns {Promise<any>}
   */
  async ask(command, request) {
    const json = request ? ` ${JSON.stringify(request).replace(/[^ -~]/g, escape)}` : "";
    const { text } = await this.run(`@json ${command}${json}`);
    // The game may have had other things to say meanwhile.
    const line = text.split("\n").findLast((it) => it.startsWith('{"'));
    if (!line) throw text.includes("`@json`") ? new Denied(text) : new Error(text);
    const answer = JSON.parse(line);
    if (!answer.ok) throw answer.denied ? new Denied(answer.error) : new Error(answer.error);
    return answer.value ?? answer.text;
  }

  /** @param {Message} message */
  #hear(message) {
    if (this.#isQuitting) {
      const isOver = message.type === "close" || (message.type === "welcome" && !message.resumed);
      this.#isQuitting = !isOver;
      if (message.type === "close" && this.#login) this.#link.open();
      return;
    }
    switch (message.type) {
      case "welcome":
        this.#listener.named(message.game);
        if (!message.resumed) return this.#leave(this.isIn ? "Your session has ended." : "");
        this.#answer((id) => id <= message.received, { ok: false, text: LOST_ANSWER });
        return this.isIn ? this.#listener.resumed() : this.#enter();
      case "text":
        return void this.#said.push(plain(message.spans));
      case "prompt":
        if (this.#login) this.#sendLogin();
        else if (this.#isLoggingIn && this.#said.length > 0) this.#leave(this.#said.join(" "));
        return;
      case "event":
        this.#said = [];
        if (!this.#isLoggingIn) return this.#answer((id) => id === message.data.id, message.data);
        useAccount(message.data.text);
        return this.#enter();
      case "close":
        this.#leave(message.reason || (this.#said.at(-1) ?? ""));
    }
  }

  #enter() {
    save("sessionStorage", "tool", { ...this.#link.session, waiting: [] });
    [this.isIn, this.#isLoggingIn] = [true, false];
    this.#listener.entered();
  }

  /** @param {string} why */
  #leave(why) {
    this.isIn = this.#isLoggingIn = false;
    save("sessionStorage", "tool", null);
    const words = why && this.isWaiting ? `${why} ${UNANSWERED}` : why;
    this.#unanswered.forEach(({ reject }) => reject(new LoggedOut()));
    this.#unanswered.clear();
    this.#listener.changed();
    this.#listener.left(words);
  }

  /**
   * @param {(id: number) => boolean} isMeant
   * @param {Reply} reply
   */
  #answer(isMeant, reply) {
    for (const [waiting, { resolve }] of this.#unanswered) {
      if (!isMeant(waiting.id ?? Infinity)) continue;
      this.#unanswered.delete(waiting);
      resolve(reply);
    }
    this.#listener.changed();
  }
}

/**
 * A line loses some characters on its way, and their escapes it does not.
 * @param {string} unit
 */
function escape(unit) {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
