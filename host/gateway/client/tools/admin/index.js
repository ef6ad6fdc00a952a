// The admin page, which asks the game for its state every few seconds while it is in view.

import { byId, element, update } from "../../dom.js";
import { count, onButton, say, table } from "../parts.js";
import { graph } from "./graph.js";
import { packRow, troubles } from "./packs.js";
import { Plot } from "./plot.js";

/**
 * @import {Session} from "../session.js"
 * @import {Pack} from "./packs.js"
 */

const POLL_MS = 2000;
/** Packs and players are asked for when the log moves, and otherwise once in this many polls. */
const POLLS_PER_SURVEY = 5;
const LOG_LINES = 200;

/** @param {Session} session */
export function setUpAdmin(session) {
  const lines = byId("server-log", HTMLElement);
  const [isLive, filter] = ["is-live", "log-filter"].map((id) => byId(id, HTMLInputElement));
  const plot = new Plot();
  /** @type {string[]} */
  let log = [];
  let polls = 0;

  async function poll(isThorough = false) {
    const last = log.at(-1);
    const [times, fresh] = await Promise.all([
      session.ask("@systems"),
      session.ask(`@log ${LOG_LINES}`),
    ]);
    log = fresh;
    plot.add(times.packs);
    update(byId("plot", HTMLElement), plot.draw());
    showLog();
    if (isThorough || log.at(-1) !== last || ++polls % POLLS_PER_SURVEY === 0) await survey();
  }

  async function survey() {
    /** @type {[Pack[], {name: string, role: string, address: string}[], {paused: boolean, rate: number}]} */
    const [packs, users, pace] = await Promise.all([
      session.ask("@packs"),
      session.ask("@users"),
      session.ask("@tick"),
    ]);
    const running = packs.filter((pack) => pack.state === "active").length;
    byId("pace", HTMLElement).textContent = [
      `${running} of ${count(packs.length, "pack")} running`,
      count(users.length, "player"),
      pace.paused ? "the clock is paused" : `${count(pace.rate, "tick")} a second`,
    ].join(" · ");
    update(byId("packs", HTMLElement), packs.map(packRow));
    update(byId("troubles", HTMLElement), troubles(packs, log));
    update(byId("graph", HTMLElement), [graph(packs)]);
    const rows = users.map(({ name, role, address }) => [name, role, address]);
    update(byId("players", HTMLElement), [
      rows.length > 0
        ? table(["Name", "Role", "Address"], rows)
        : element("p", { class: "hint" }, "Nobody is connected."),
    ]);
  }

  function showLog() {
    const wasAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 4;
    const shown = log.filter((line) => line.toLowerCase().includes(filter.value.toLowerCase()));
    update(lines, shown.map(logLine));
    if (wasAtEnd) lines.scrollTop = lines.scrollHeight;
  }

  onButton("admin-page", async (line) => {
    const { ok, text } = await session.run(line);
    say(text, !ok);
    await poll(true);
  });
  filter.addEventListener("input", showLog);
  return {
    load: () => poll(true),
    refresh: async () => isLive.checked && poll(),
    refreshMs: POLL_MS,
    focus() {
      byId("main", HTMLElement).focus();
      lines.scrollTop = lines.scrollHeight;
    },
  };
}

/** @param {string} line */
function logLine(line) {
  const [, time = "", level = "", words = line] =
    /^\S+T(\S{8})\S* +(\w+) \S+: (.*)$/s.exec(line) ?? [];
  return element(
    "p",
    { "data-key": line, "data-level": level },
    element("span", {}, `${time} ${level.padEnd(5)} `),
    words,
  );
}
