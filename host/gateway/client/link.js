// A session with the game, across dropped sockets and page reloads.

import { translate } from "./language.js";
import { VERSION } from "./protocol.js";
import { Pulse } from "./pulse.js";

/**
 * @import {Input, Message} from "./protocol.js"
 * @typedef {{input: Input, secret: boolean, id?: number}} Waiting It gets its id when it is sent.
 * @typedef {{token?: string, seen: number, waiting: Waiting[], hasPlayed?: boolean}} Session
 * @typedef {"connecting" | "connected" | "reconnecting" | "closed"} State
 * @typedef {object} Listener
 * @property {boolean} [isTool] It sends staff commands, and does not play.
 * @property {(messages: Message[]) => void} hear
 * @property {(state: State) => void} state
 * @property {(words: string) => void} notice
 * @property {(isLate: boolean) => void} [late] Whether an answer is overdue on a socket that is open.
 * @property {(count: number, areLost: boolean) => void} [waiting] How many of the last lines the
 *   game has not confirmed.
 */

const RETRY_MS = [100, 500, 1000, 2000, 4000, 8000];
/** Well inside the server's limit, past which it would end the session. */
const MAX_INPUT_BYTES = 60_000;

export class Link {
  /** @type {State} */
  state = "connecting";
  /** @type {WebSocket | undefined} */
  #socket;
  #session;
  #listener;
  #lastId = 0;
  #answered = 0;
  #failures = 0;
  #retry = 0;
  #pulse = new Pulse({
    ping: () => this.#ping(),
    late: (isLate) => this.#listener.late?.(isLate),
    dead: () => this.#reconnect(),
  });

  /**
   * @param {Session | undefined} session From before a reload.
   * @param {Listener} listener
   */
  constructor(session, listener) {
    this.#session = session ?? { seen: 0, waiting: [] };
    this.#listener = listener;
    const check = () =>
      this.state === "reconnecting" && !this.#socket ? this.open() : this.#ping();
    addEventListener("online", check);
    addEventListener("offline", () => this.#ping());
    document.addEventListener("visibilitychange", check);
  }

  /** @returns {Session} What may be kept in the browser. */
  get session() {
    return { ...this.#session, waiting: this.#session.waiting.filter((it) => !it.secret) };
  }

  /** Whether a socket is open or on its way. */
  get isTrying() {
    return this.#socket !== undefined || this.state === "reconnecting";
  }

  /** Whether a line typed now would go to a prompt that has yet to come. */
  get isAhead() {
    return this.#unanswered > 0;
  }

  get #unanswered() {
    const unsent = this.#session.waiting.filter(({ id }) => !id || id > this.#lastId);
    return Math.max(0, this.#lastId - this.#answered) + unsent.length;
  }

  open() {
    clearTimeout(this.#retry);
    if (this.state !== "reconnecting") this.#enter("connecting");
    const socket = new WebSocket(new URL("ws", import.meta.url).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#pulse.expect();
    socket.onopen = () => {
      const { token, seen } = this.#session;
      const tool = this.#listener.isTool;
      socket.send(JSON.stringify({ type: "hello", version: VERSION, token, seen, tool }));
    };
    socket.onmessage = (event) => {
      this.#pulse.heard();
      /** @type {Message[]} */
      const messages = JSON.parse(event.data);
      this.#listener.hear(messages.filter((message) => this.#take(message)));
    };
    socket.onclose = () => this.#reconnect();
  }

  /**
   * Sends it now, or as soon as the link is back.
   * @param {Input} input
   * @param {boolean} [secret]
   * @returns {Waiting | undefined} Nothing if it is too long.
   */
  send(input, secret = false) {
    if (new Blob([JSON.stringify(input)]).size > MAX_INPUT_BYTES) {
      this.#listener.notice(translate("notice-too-long"));
      return undefined;
    }
    const waiting = { input, secret };
    this.#session.waiting.push(waiting);
    this.#listener.waiting?.(this.#session.waiting.length, false);
    if (this.state === "connected") this.#transmit(waiting);
    return waiting;
  }

  /** @param {Waiting} waiting */
  #transmit(waiting) {
    // Afresh on each socket: a reload drops a password that was waiting, and ids have no gaps.
    waiting.id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ ...waiting.input, id: waiting.id }));
    this.#pulse.expect();
  }

  /**
   * @param {Message} message
   * @returns {boolean} Whether it is news.
   */
  #take(message) {
    const session = this.#session;
    switch (message.type) {
      case "welcome":
        if (!message.resumed && session.token) {
          // A reload at the login prompt loses nothing worth a word.
          const isMissed = session.hasPlayed || this.state === "reconnecting";
          if (isMissed && !this.#listener.isTool) {
            this.#listener.notice(translate("notice-session-gone"));
          }
          this.#startOver(this.#unanswered);
        }
        this.#session.token = message.token;
        this.#lastId = message.received;
        this.#failures = 0;
        this.#acknowledge(message.received);
        this.#session.waiting.forEach((waiting) => this.#transmit(waiting));
        this.#enter("connected");
        break;
      case "ack":
        this.#acknowledge(message.received);
        break;
      case "snapshot":
        session.hasPlayed = true;
        break;
      case "prompt":
        this.#answered = message.answered;
        break;
      case "text":
        if (message.seq <= session.seen) return false;
        if (message.seq > session.seen + 1) this.#listener.notice(translate("notice-text-lost"));
        session.seen = message.seq;
        break;
      case "outdated":
        this.#listener.notice(translate("notice-outdated"));
        break;
      case "close":
        this.#hangUp();
        // The line that ends a session, such as `quit`, gets no prompt.
        this.#startOver(this.#unanswered - 1);
        this.#enter("closed");
    }
    return true;
  }

  /**
   * Lines meant for the game must not be typed at the login prompt.
   * @param {number} count How many may not have run.
   */
  #startOver(count) {
    if (count > 0) this.#listener.notice(translate("notice-lines-lost", { count }));
    this.#listener.waiting?.(Math.max(0, Math.min(count, this.#session.waiting.length)), true);
    this.#session = { seen: 0, waiting: [] };
    this.#lastId = this.#answered = 0;
  }

  /** @param {number} received */
  #acknowledge(received) {
    this.#session.waiting = this.#session.waiting.filter(({ id }) => !id || id > received);
    this.#listener.waiting?.(this.#session.waiting.length, false);
  }

  #ping() {
    if (this.state !== "connected") return;
    this.#socket?.send(JSON.stringify({ type: "ping" }));
    this.#pulse.expect();
  }

  #reconnect() {
    this.#hangUp();
    this.#enter("reconnecting");
    const delay = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    // Spread out, so that a whole game does not come back at once.
    this.#retry = setTimeout(() => this.open(), delay * (1 + Math.random() / 2));
  }

  #hangUp() {
    this.#pulse.stop();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  /** @param {State} state */
  #enter(state) {
    this.state = state;
    this.#listener.state(state);
  }
}
