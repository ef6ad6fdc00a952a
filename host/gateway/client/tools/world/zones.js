// The bar above the map: which zone is open, what staff can do with it, and Undo.

import { element } from "../../dom.js";
import { agree, perform } from "../parts.js";
import { ask, text } from "./dialog.js";
import { button, redraw } from "./widgets.js";

/**
 * @import {Outcome} from "./digging.js"
 * @import {Actions} from "./index.js"
 * @import {Zone} from "./zone.js"
 * @typedef {{key: string, pack: string, closed: boolean, paused?: boolean, paused_trees?: string[],
 *   entries: number}} Listed
 */

export class ZoneBar {
  #select = /** @type {HTMLSelectElement} */ (element("select", { id: "zone" }));
  #buttons = element("div", { class: "row", tabindex: -1 });
  node = element(
    "div",
    { id: "zone-bar", class: "head" },
    element("label", {}, "Zone ", this.#select),
    this.#buttons,
  );
  #actions;

  /**
   * @param {Actions} actions
   * @param {(key: string) => Promise<unknown>} choose
   */
  constructor(actions, choose) {
    this.#actions = actions;
    this.#select.addEventListener("change", () => {
      const key = this.#select.value;
      perform(Symbol(), () => choose(key));
    });
  }

  /**
   * @param {Listed[]} zones
   * @param {Zone} zone
   */
  draw(zones, zone) {
    const options = zones.map(({ key, pack }) =>
      element("option", { value: key }, key === `${pack}:` ? `All of ${pack}` : key),
    );
    this.#select.replaceChildren(...options);
    this.#select.value = zone.key;
    const {
      closed,
      paused,
      paused_trees: spent = [],
    } = zones.find((it) => it.key === zone.key) ?? {};
    const action = (
      /** @type {string} */ name,
      /** @type {string} */ words,
      /** @type {() => Promise<Outcome | undefined>} */ work,
    ) => button(words, () => this.#actions.run(work, { isOfZone: true }), { name });
    const command = (/** @type {string} */ verb, /** @type {string} */ question) => async () => {
      if (
        question &&
        !(await agree(
          question,
          verb.replace(/^./, (it) => it.toUpperCase()),
        ))
      )
        return undefined;
      const news = await zone.session.ask(`@zone ${verb} ${zone.key}`);
      return { news: typeof news === "string" ? news : "Done." };
    };
    const badge = (/** @type {string} */ words, /** @type {string} */ mood) =>
      element("span", { class: "badge", "data-mood": mood }, words);
    const mayClose = zone.isAdmin && zone.isStated;
    redraw(this.#buttons, [
      zone.isStated && (closed ? badge("closed to players", "") : badge("open", "good")),
      paused && badge("its trees are paused", "bad"),
      spent.length > 0 &&
        badge(`past its budget: ${spent.map((it) => zone.short(it)).join(", ")}`, "bad"),
      action("undo", "Undo", () => undo(zone)),
      action("reset", "Reset", command("reset", `Restock ${zone.key}, and put its doors back?`)),
      mayClose &&
        closed &&
        action("close", "Open to players", command("open", `Let players into ${zone.key}?`)),
      mayClose &&
        !closed &&
        action(
          "close",
          "Close to players",
          command("close", `Close ${zone.key}, and move its players out?`),
        ),
      (paused ? zone.isAdmin : spent.length > 0) &&
        action("resume", "Resume", command("resume", "")),
      paused === false &&
        zone.isAdmin &&
        action("pause", "Pause", command("pause", `Stop the trees of ${zone.key}?`)),
      zone.isAdmin && action("grant", "Grant…", () => grant(zone)),
      zone.isAdmin && action("new", "New zone…", () => newZone(zone)),
    ]);
  }
}

/**
 * The game takes back the account's last change, wherever that was made, so it is named first.
 * @param {Zone} zone
 * @returns {Promise<Outcome | undefined>}
 */
async function undo({ session }) {
  /** @type {() => Promise<{number: number, line: string} | undefined>} */
  const last = async () => (await session.ask("@undo list me"))[0];
  const change = await last();
  if (!change) throw new Error("You have no change to undo.");
  const what = inWords(change.line);
  if (!(await agree(`Undo your last change? It was: ${what}`, "Undo it"))) return undefined;
  const { ok, text } = await session.run(`@undo ${change.number}`);
  if (ok) return { news: `Undone: ${what}` };
  const why = /cannot be undone: ([^]*)/.exec(text)?.[1];
  if (!why) throw new Error(text);
  const question = `That cannot be undone: ${why}\nLeave it, so that Undo goes on to the change before?`;
  if (!(await agree(question, "Leave it"))) return undefined;
  if ((await last())?.number === change.number) await session.ask("@undo skip");
  return { news: `It stays done: ${what}` };
}

/** @param {string} line The start of a command, which may end within its JSON. */
function inWords(line) {
  const [, command, quoted] =
    /^@json @(entry|tree|script) save \{"(?:note|key)":"((?:[^"\\]|\\u\w{4}|\\[^u])*)/.exec(line) ??
    [];
  if (!command) return line.replace(/^@json /, "");
  return `${command === "entry" ? "" : `Saved the ${command} `}${JSON.parse(`"${quoted}"`)}`;
}

/**
 * Only a word may go into a command.
 * @param {string} typed
 */
function word(typed) {
  if (/^[\p{L}\p{N}_'-]+$/u.test(typed.trim())) return typed.trim();
  throw new Error(`"${typed}" must be one word, of letters, digits and hyphens.`);
}

/** @param {Zone} zone */
async function grant(zone) {
  /** @type {{name: string, zones: string[]}[]} */
  const grants = await zone.session.ask("@grant");
  const holders = grants.filter((it) => it.zones.includes(zone.key)).map((it) => it.name);
  const question = {
    title: `Who builds in ${zone.key}?`,
    text:
      holders.length > 0
        ? `It is granted to ${holders.join(", ")}.`
        : "It is granted to nobody yet.",
    fields: [
      text("name", "Character", {
        required: true,
        doc: "Somebody who has played at least once. A player is made a builder.",
      }),
    ],
    buttons: holders.length > 0 ? ["Grant it", "Revoke it"] : ["Grant it"],
  };
  return ask(zone, question, async (answers, pressed) => {
    const isRevoking = pressed === "Revoke it";
    const name = word(answers.name);
    const [holder] = await zone.session.ask(
      `${isRevoking ? "@revoke" : "@grant"} ${name} zone ${zone.key}`,
    );
    if (isRevoking) return { news: `${name} no longer has ${zone.key}.` };
    if (holder.role.toLowerCase() === "player") await zone.session.ask(`@role ${name} builder`);
    return { news: `${holder.name} can build in ${zone.key}.` };
  });
}

/** @param {Zone} zone */
function newZone(zone) {
  const fields = [
    text("name", "Name", { required: true, doc: "One word in lower case, such as `mill`." }),
    text("pack", "In the pack", { doc: "Left empty, it gets a new pack of data with its name." }),
  ];
  const question = {
    title: "A new zone",
    text: "It is closed to players until you open it.",
    fields,
    buttons: ["Make it"],
  };
  return ask(zone, question, async ({ name, pack }) => {
    const key = pack ? `${word(pack)}:${word(name)}` : word(name);
    await zone.session.ask(`@zone new ${key}`);
    const made = pack ? key : `${key}:zone`;
    return { news: `Made the zone ${made}.`, zone: made };
  });
}
