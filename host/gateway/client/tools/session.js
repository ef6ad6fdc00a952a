// The tool session of docs/protocol.md: a login, and then one reply to each line.

import { Link } from "../link.js";
import { load, save } from "../storage.js";
import { plain } from "../spans.js";

/**
 * @import {State, Waiting} from "../link.js"
 * @import {Message} from "../protocol.js"
 * @typedef {{ok: boolean, text: string}} Reply
 * @typedef {object} Listener
 * @property {(state: State) => void} state
 * @property {(game: string) => void} named
 * @property {() => void} entered
 * @property {(why: string) => void} left Also when a login fails.
 */

const LOST_ANSWER = "The connection dropped, and the answer is lost. Check whether that worked.";

/** The game has answered, and not in JSON, as when `@json` itself is not allowed. */
export class Refused extends Error {}

export class Session {
  isIn = false;
  #link;
  #listener;
  /** @type {Map<Waiting, (reply: Reply) => void>} */
  #unanswered = new Map();
  /** @type {string | undefined} The line that waits for the game's first prompt. */
  #login;
  /** @type {string[]} What the game has said since that line. */
  #said = [];
  #isLoggingIn = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#link = new Link(load("sessionStorage", "tool", undefined) ?? undefined, {
      isTool: true,
      hear: (messages) => messages.forEach((message) => this.#hear(message)),
      state: listener.state,
      notice() {},
    });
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
    if (this.#link.state === "connected") this.#sendLogin();
    else if (!this.#link.isTrying) this.#link.open();
  }

  #sendLogin() {
    this.#isLoggingIn = !!this.#link.send({ type: "line", text: `${this.#login}` }, true);
    [this.#login, this.#said] = [undefined, []];
  }

  /**
   * @param {string} text
   * @returns {Promise<Reply>}
   */
  async run(text) {
    if (!this.isIn) return { ok: false, text: "You are logged out." };
    const waiting = this.#link.send({ type: "line", text });
    if (!waiting) return { ok: false, text: "That is too long to send. The limit is 60 kB." };
    return new Promise((resolve) => this.#unanswered.set(waiting, resolve));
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
    if (!line) throw new Refused(text);
    const answer = JSON.parse(line);
    if (!answer.ok) throw new Error(answer.error);
    return answer.value ?? answer.text;
  }

  /** @param {Message} message */
  #hear(message) {
    switch (message.type) {
      case "welcome":
        this.#listener.named(message.game);
        if (!message.resumed) return this.#leave(this.isIn ? "Your session has ended." : "");
        this.#giveUp(message.received, LOST_ANSWER);
        return this.#enter();
      case "text":
        return void this.#said.push(plain(message.spans));
      case "prompt":
        if (this.#login) this.#sendLogin();
        else if (this.#isLoggingIn && this.#said.length > 0) this.#leave(this.#said.join(" "));
        return;
      case "event":
        this.#said = [];
        if (this.#isLoggingIn) return this.#enter();
        for (const [waiting, resolve] of this.#unanswered) {
          if (waiting.id !== message.data.id) continue;
          this.#unanswered.delete(waiting);
          resolve(message.data);
        }
        return;
      case "close":
        this.#leave(message.reason || (this.#said.at(-1) ?? ""));
    }
  }

  #enter() {
    save("sessionStorage", "tool", { ...this.#link.session, waiting: [] });
    if (this.isIn) return;
    [this.isIn, this.#isLoggingIn] = [true, false];
    this.#listener.entered();
  }

  /** @param {string} why */
  #leave(why) {
    this.isIn = this.#isLoggingIn = false;
    save("sessionStorage", "tool", null);
    this.#giveUp(Infinity, "You are logged out.");
    this.#listener.left(why);
  }

  /**
   * @param {number} lastId
   * @param {string} text
   */
  #giveUp(lastId, text) {
    for (const [waiting, resolve] of this.#unanswered) {
      if ((waiting.id ?? Infinity) > lastId) continue;
      this.#unanswered.delete(waiting);
      resolve({ ok: false, text });
    }
  }
}

/**
 * A line loses some characters on its way, and their escapes it does not.
 * @param {string} unit
 */
function escape(unit) {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
