// What a player would see of the open draft. The game plays a new character's lines, and undoes them.

import { element, update } from "../../dom.js";
import { render } from "../../spans.js";
import { perform } from "../parts.js";
import { DESCRIPTION, KINDS, POSITION, PURSE, QUEST, QUEST_LOG, ROOM, kindOf } from "./stock.js";
import { listOf } from "./values.js";
import { button, prose } from "./widgets.js";

/**
 * @import {Span} from "../../protocol.js"
 * @import {Sheet} from "./sheet.js"
 * @import {Zone} from "./zone.js"
 * @typedef {{scene: object[], visitor: object, lines: string[]}} Visit
 */

const MOST_TYPED = 25;
const COINS = 100;

export class Preview {
  /** @type {string[]} What the builder has had the visitor type. */
  #typed = [];
  /** @type {Promise<string[]> | undefined} */
  #sceneKeys;
  /** @type {string | undefined} Who offers the open quest. */
  giver;
  #log = element("div", {
    id: "preview",
    class: "scroll",
    role: "group",
    "aria-label": "The game's text",
    tabindex: 0,
  });
  #stage = /** @type {HTMLSelectElement} */ (element("select", { id: "preview-stage" }));
  #start = element("label", { hidden: true }, "Start ", this.#stage);
  #answer = element("div", { class: "unseen", role: "status" });

  /** @param {() => Promise<unknown>} check Has the open draft checked again. */
  constructor(check) {
    const input = /** @type {HTMLInputElement} */ (
      element("input", {
        id: "preview-line",
        "aria-label": "A line for the player to type",
        placeholder: "Type as that player: north, list, buy bread",
        autocomplete: "off",
        autocapitalize: "none",
        maxlength: 500,
        required: true,
      })
    );
    const restart = () => {
      this.#typed = [];
      return check();
    };
    this.#stage.addEventListener("change", () => perform(Symbol(), restart));
    const form = element(
      "form",
      { class: "line" },
      input,
      element("button", {}, "Try"),
      button("Start again", restart),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      perform(Symbol(), async () => {
        if (this.#typed.length === MOST_TYPED)
          throw new Error(`A preview takes ${MOST_TYPED} lines. Start again.`);
        this.#typed.push(input.value);
        input.value = "";
        await check();
        this.#answer.replaceChildren(
          element("p", {}, this.#log.lastElementChild?.textContent ?? ""),
        );
      });
    });
    const title = element("h2", { id: "preview-title" }, "What a new player would see");
    this.node = element(
      "section",
      { id: "preview-card", class: "card stack", "aria-labelledby": title.id },
      title,
      element(
        "p",
        { class: "hint" },
        `It is lent ${COINS} coins. No time passes, so fights do not go on.`,
      ),
      this.#start,
      this.#log,
      form,
      this.#answer,
    );
  }

  clear() {
    [this.#typed, this.#sceneKeys, this.giver] = [[], undefined, undefined];
    this.#log.replaceChildren();
    this.#stage.replaceChildren();
  }

  /**
   * A stage that takes time, as a fight does, can be passed over by starting after it.
   * @param {any[]} stages
   * @returns {string} The name of the one that is chosen, if any.
   */
  #offerStages(stages) {
    const names = stages.map((it) => it?.name).filter(Boolean);
    const chosen = names.includes(this.#stage.value) ? this.#stage.value : "";
    update(this.#stage, [
      element("option", { value: "" }, "before the quest"),
      ...names.map((value) => element("option", { value }, `at the stage ${value}`)),
    ]);
    this.#start.hidden = names.length === 0;
    return (this.#stage.value = chosen);
  }

  /**
   * Puts the visitor in the room, or beside the thing. A template is shown in an empty room.
   * @param {Sheet} sheet
   * @returns {Promise<Visit | undefined>}
   */
  async request({ zone, key, kind, name, entry, section, shown }) {
    const stage = this.#offerStages(listOf(zone.read(entry, QUEST, "stages")));
    const subject = kind === KINDS.quest ? zone.things.get(this.giver ?? "") : zone.things.get(key);
    if (!subject || !zone.type(ROOM)) return undefined;
    const isOpen = subject.key === key;
    const called = (isOpen ? name : zone.nameOf(subject.key)).replace(/^(an?|the|some) /i, "");
    const words =
      called
        .split(" ")
        .filter((it) => /^[\p{L}-]+$/u.test(it))
        .join(" ") || called;
    const lines = new Map([
      [KINDS.room, ["look"]],
      [KINDS.shop, ["look", "list"]],
      [KINDS.quest, stage ? ["quests"] : [`talk to ${words}`, "quests"]],
    ]).get(kind) ?? ["look", `examine ${words}`];
    const about = isOpen ? { ...shown, entry } : await zone.show(subject.key);
    // A quest is best tried where its giver stands, from where the visitor can go and do it.
    const place =
      kind === KINDS.room
        ? key
        : isOpen && section === "template"
          ? undefined
          : placeOf(zone, about);
    if (!place && (subject.section !== "template" || subject.has.includes(ROOM))) return undefined;
    const scene = place ? [] : await this.#scene(zone, subject.key);
    const visitor = {
      [POSITION]: place ?? scene[0].key,
      [PURSE]: { coins: COINS },
      ...(stage && { [QUEST_LOG]: { quests: { [key]: { stage, count: 0 } } } }),
    };
    return { scene, visitor, lines: [...lines, ...this.#typed] };
  }

  /**
   * @param {Zone} zone
   * @param {string} template
   */
  async #scene(zone, template) {
    this.#sceneKeys ??= Promise.all(
      ["preview-room", "preview-thing"].map((it) => zone.freeKey(it)),
    );
    const [room, thing] = await this.#sceneKeys;
    return [
      { key: room, entry: zone.newEntry({ [ROOM]: {}, [DESCRIPTION]: { name: "An empty room" } }) },
      { key: thing, entry: zone.newEntry({ templates: [template], [POSITION]: room }) },
    ];
  }

  /**
   * @param {import("./stock.js").Kind} kind
   * @param {Visit | undefined} visit
   * @param {{told?: Span[][][], problem?: string} | null} answer
   */
  show(kind, visit, answer) {
    const turns = answer?.told?.flatMap((texts, index) => [
      element("p", { class: "echo" }, visit?.lines[index]),
      element("div", {}, ...texts.map((it) => element("p", {}, ...render(it)))),
    ]);
    const why = !visit
      ? `A player would see nothing of it, since ${kind === KINDS.quest ? "nobody offers it" : "it is in no room"}.`
      : answer?.problem
        ? `It cannot be shown. ${answer.problem}`
        : "It is shown again when its mistakes are mended.";
    const before = this.#log.textContent;
    update(this.#log, turns ?? [element("p", { class: "hint" }, ...prose(why))]);
    if (this.#typed.length > 0 && this.#log.textContent !== before)
      this.#log.scrollTop = this.#log.scrollHeight;
  }
}

/**
 * The room that a thing is in, or one that names it, as a door's or a creature's room does.
 * @param {Zone} zone
 * @param {{entry: Record<string, any>, named_by: string[]}} shown
 * @returns {string | undefined}
 */
function placeOf(zone, { entry, named_by }) {
  const links = listOf(zone.read(entry, POSITION)).map((it) => zone.full(it.target ?? it));
  const things = [...links, ...named_by].flatMap((it) => zone.things.get(it) ?? []);
  return things.find((it) => kindOf(it) === KINDS.room)?.key;
}
