// Notices a socket that has died without a word, as when a phone changes networks.

/** How long it may be quiet before it is asked for a sign of life, in a tab that is seen or not. */
const [PING_MS, HIDDEN_PING_MS] = [5000, 15_000];
/** How long an answer may take before the player is told, and before the socket is given up. */
const [LATE_MS, DEAD_MS] = [2000, 15_000];

export class Pulse {
  /** @type {number[]} */
  #timers = [];
  #isExpecting = false;
  #listener;

  /** @param {{ping: () => void, late: (isLate: boolean) => void, dead: () => void}} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Something has been sent that calls for an answer. */
  expect() {
    if (this.#isExpecting) return;
    this.stop();
    this.#isExpecting = true;
    const { late, dead } = this.#listener;
    this.#timers = [setTimeout(() => late(true), LATE_MS), setTimeout(dead, DEAD_MS)];
  }

  /** Something has arrived. */
  heard() {
    this.stop();
    this.#timers = [setTimeout(this.#listener.ping, document.hidden ? HIDDEN_PING_MS : PING_MS)];
  }

  stop() {
    this.#timers.forEach((timer) => clearTimeout(timer));
    this.#isExpecting = false;
    this.#listener.late(false);
  }
}
