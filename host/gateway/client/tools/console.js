// The console: find things, select them, and act on the selection.

import { byId, catchStrayKeys, element, unseen, update } from "../dom.js";
import { setUpHotkeys } from "../hotkeys.js";
import { withoutPassword } from "../passwords.js";
import { settingKey } from "./account.js";
import { describeInDialog, subjectOfDescribe } from "./describe.js";
import { count, onButton, onSubmit, perform, queue, say, table } from "./parts.js";

/**
 * @import {Session} from "./session.js"
 * @typedef {{handle: string, label: string, sort: string}} Thing
 * @typedef {{count: number, first: Thing[]}} Things
 * @typedef {Thing & {file?: string, edited: boolean, trees: string[],
 *   values: {path: string, value: unknown, from?: string}[]}} Examined
 */

/** Ends a line that is left for its user to finish. */
const UNFINISHED = "...";
const KEPT_ANSWERS = 500;
/** How many of a selection are named. */
const NAMED = 5;
/** A button, its hot-key until that is changed, and its line. */
const VERBS = [
  ["Examine", "Alt+X", "@examine it"],
  ["Set", "Alt+S", "@set it ..."],
  ["Tag", "Alt+T", "@tag it ..."],
  ["Spawn", "Alt+N", "@spawn it"],
  ["Go to", "Alt+G", "@goto it"],
  ["Bring", "Alt+B", "@teleport it"],
  ["Destroy", "Alt+K", "@destroy it..."],
  ["Select none", "Alt+0", "@select none"],
];

/** @param {Session} session */
export function setUpConsole(session) {
  const [command, terms] = ["command", "terms"].map((id) => byId(id, HTMLInputElement));
  const [answers, selectFound] = ["answers", "select-found"].map((id) => byId(id, HTMLElement));
  /** @type {string[]} */
  const history = [];
  let placeInHistory = 0;
  /** @type {Thing[]} */
  let found = [];
  /** @type {Set<string>} */
  let selected = new Set();
  const inTurn = queue();

  /** @param {string} line */
  async function run(line) {
    say("");
    const echo = element("p", { class: "echo", "aria-hidden": "true" }, withoutPassword(line));
    answers.append(echo);
    answers.scrollTop = answers.scrollHeight;
    const subject = subjectOfDescribe(line);
    const { ok, text } = await (subject ? describeInDialog(session, subject) : session.run(line));
    echo.after(element("p", { class: !ok && "problem" }, text || (ok ? "Done." : "Refused.")));
    while (answers.children.length > KEPT_ANSWERS) answers.firstElementChild?.remove();
    answers.scrollTop = answers.scrollHeight;
    await refresh();
  }

  /** @param {string} line */
  function act(line) {
    if (!line.endsWith(UNFINISHED)) return run(line);
    command.value = line.slice(0, -UNFINISHED.length);
    command.focus();
    command.setSelectionRange(command.value.length, command.value.length);
    say(`${command.value.trim()}: finish the line, and press Enter.`);
  }

  /** Shows this session's own selection, which no other window changes. */
  function refresh() {
    return inTurn(() => showSelection("@select it"));
  }

  /** @param {string} request */
  async function showSelection(request) {
    /** @type {Things} */
    const { count: size = 0, first = [] } = await session.ask(request);
    /** @type {Examined[]} */
    const examined = size > 0 ? await session.ask(`@examine ${first[0].handle}`) : [];
    selected = new Set(first.map((it) => it.handle));
    byId("selected", HTMLElement).textContent = sumUp(size, first);
    update(byId("examined", HTMLElement), examined.flatMap(describe));
    showFound();
  }

  function showFound() {
    const rows = found.map(({ handle, label, sort }) => {
      const state = {
        type: "button",
        value: `@select ${handle}`,
        "aria-current": selected.has(handle) && "true",
      };
      const button = element("button", state, label, " ", element("small", {}, sort));
      return element("li", { "data-key": handle }, button);
    });
    update(byId("found", HTMLElement), rows);
  }

  onSubmit("find", async () => {
    const query = terms.value;
    /** @type {Things} */
    const { count: size = 0, first = [] } = await session.ask(`@find ${query}`);
    found = first;
    selectFound.hidden = size === 0;
    selectFound.textContent = `Select all ${size}`;
    selectFound.setAttribute("value", `@select where ${query}`);
    showFound();
    say(
      `Found ${count(size, "thing")}.${size > first.length ? ` ${first.length} are listed.` : ""}`,
    );
  });
  onSubmit("line", () => {
    const line = command.value.trim();
    command.value = "";
    if (!line) return;
    if (withoutPassword(line) === line) history.push(line);
    placeInHistory = history.length;
    // A line that is typed twice is meant twice.
    perform(Symbol(), () => run(line));
  });
  command.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    placeInHistory = Math.max(0, Math.min(history.length, placeInHistory + step));
    command.value = history[placeInHistory] ?? "";
  });
  onButton("console-page", act);
  catchStrayKeys(command);

  const hotkeys = element("button", { type: "button", "aria-haspopup": "dialog" }, "Hot-keys");
  hotkeys.addEventListener("click", () => byId("hotkey-dialog", HTMLDialogElement).showModal());
  const verbs = VERBS.map(([title, , value]) =>
    element("button", { type: "button", value }, title),
  );
  byId("verbs", HTMLElement).append(...verbs, hotkeys);
  setUpHotkeys(
    (line, isHeld) => {
      const isShown = !byId("console-page", HTMLElement).hidden;
      if (isShown && !isHeld) perform(`console-page ${line}`, () => act(line));
      return isShown;
    },
    (words) => (byId("bind-status", HTMLElement).textContent = words),
    settingKey("console-hotkeys"),
    VERBS.map(([, key, line]) => [key, line]),
  );
  return {
    // It starts from what was last selected in any window.
    load: () => inTurn(() => showSelection("@select")),
    refresh,
    focus: () => command.focus(),
  };
}

/**
 * @param {number} size
 * @param {Thing[]} first
 */
function sumUp(size, first) {
  if (size < 2) return size ? "1 thing." : "Nothing is selected.";
  const names = first.slice(0, NAMED).map((it) => it.label);
  const more = size > NAMED ? ` and ${size - NAMED} more` : "";
  const reach = "The buttons act on all. The first is shown, and a field's name changes only that.";
  return `${size} things: ${names.join(", ")}${more}. ${reach}`;
}

/** @param {Examined} thing */
function describe({ handle, label, sort, file, edited, trees, values }) {
  const about = [
    sort,
    file,
    edited && "not exported",
    trees.length > 0 && `trees: ${trees.join(", ")}`,
  ];
  const rows = values.map(({ path, value, from }) => {
    const written = value === null ? "" : toml(value);
    const line = path === "tag" ? `@tag ${handle} ` : `@set ${handle} ${path} ${written}`;
    const change = element(
      "button",
      { type: "button", class: "link", value: line + UNFINISHED },
      unseen("Change "),
      path,
    );
    return [change, element("code", {}, written || "nothing"), from ?? ""];
  });
  return [
    element("h3", { class: "title" }, label),
    element("p", { class: "hint" }, about.filter(Boolean).join(" · ")),
    table(["Field", "Value", "From"], rows),
  ];
}

/**
 * A value as `@set` reads it.
 * @param {unknown} value
 * @returns {string}
 */
function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(
    ([key, it]) => `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${toml(it)}`,
  );
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}
