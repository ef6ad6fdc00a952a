// Joins the link to the parts of the page.

import { RoomMap } from "./room-map.js";
import { CommandLine } from "./command-line.js";
import { completions } from "./completion.js";
import { byId, catchStrayKeys } from "./dom.js";
import { setUpHotkeys, shownLine } from "./hotkeys.js";
import { translate } from "./language.js";
import { Link } from "./link.js";
import { report, setUpOptions } from "./options.js";
import { closeDrawer, setUpDrawers, showViews } from "./panels/index.js";
import { mergePatch } from "./protocol.js";
import { Scrollback } from "./scrollback.js";
import { play, playMusic, setUpSound, stopMusic } from "./sound.js";
import { load, save } from "./storage.js";

/**
 * @import {Session, State} from "./link.js"
 * @import {Catalogue, Message, Views} from "./protocol.js"
 * @import {Entry} from "./scrollback.js"
 */

/** @type {Record<State, string>} */
const STATES = {
  connecting: translate("status-connecting"),
  connected: translate("status-connected"),
  reconnecting: translate("status-reconnecting"),
  closed: translate("status-closed"),
};

/** @type {{session?: Session, recent: Entry[]}} */
const earlier = load("sessionStorage", "session", { recent: [] });
const roomMap = new RoomMap();
const scrollback = new Scrollback(earlier.recent);
const link = new Link(earlier.session, {
  hear,
  state: showState,
  notice: (words) => scrollback.notice(words),
});
const commandLine = new CommandLine(link, scrollback, {
  words: (before, isBegun) =>
    completions(before, isBegun, catalogue, views, scrollback.recentText()),
  commands: () => catalogue.commands,
});
/** @type {Catalogue} */
let catalogue = { views: [], actions: [], commands: [], forms: [] };
/** @type {Views} */
let views = {};

/** @param {Message[]} messages */
function hear(messages) {
  for (const message of messages) {
    switch (message.type) {
      case "welcome":
        document.title = byId("game", HTMLElement).textContent = message.game;
        roomMap.open(message.game);
        scrollback.startSpeaking();
        if (!message.resumed) leaveGame();
        keepSession();
        break;
      case "text":
        scrollback.add(commandLine.noteAnswer({ kind: "text", spans: message.spans }));
        break;
      case "prompt":
        commandLine.setPrompt(message);
        break;
      case "snapshot":
        ({ catalogue, views } = message);
        commandLine.isPlaying = true;
        byId("open-tools", HTMLElement).hidden = !catalogue.commands.includes("@json");
        showViews(catalogue, views, roomMap);
        break;
      case "delta":
        views = mergePatch(views, message.views);
        showViews(catalogue, views, roomMap);
        break;
      case "event":
        if (message.name === "sound") play(message.data);
        else if (message.name === "music") playMusic(message.data);
        else if (message.name === "music_end") stopMusic();
        break;
      case "close":
        scrollback.notice(translate("notice-closed", { reason: message.reason }).trim());
        leaveGame();
        keepSession();
    }
  }
}

function leaveGame() {
  commandLine.endSession();
  stopMusic();
  views = {};
  showViews(catalogue, views, roomMap);
}

/** The text goes with the session's count of it, so that a reload neither repeats nor skips any. */
function keepSession() {
  const recent = scrollback.recent.filter((entry) => !commandLine.mayShowPassword(entry));
  save("sessionStorage", "session", { session: link.session, recent });
  roomMap.save();
}

/** @param {State} state */
function showState(state) {
  const status = byId("status", HTMLElement);
  if (status.dataset.state === state) return;
  status.dataset.state = state;
  status.textContent = STATES[state];
  byId("send", HTMLElement).textContent =
    state === "closed" ? translate("line-connect") : translate("line-send");
}

/** @param {Event} event */
function actionAt({ target }) {
  const found = target instanceof Element ? target.closest("[data-action]") : null;
  return found instanceof HTMLElement || found instanceof SVGElement ? found.dataset : undefined;
}

/** @param {Event} event */
function act(event) {
  const { action: name, args: json = "{}", echo = "" } = actionAt(event) ?? {};
  const action = catalogue.actions.find((it) => it.name === name);
  if (!action) return;
  const args = JSON.parse(json);
  if (action.args.some((it) => it.required && !Object.hasOwn(args, it.name))) {
    // The player finishes the line.
    const line = (action.typed || action.command).replace(
      /\{(.+?)\}/g,
      (_, argument) => args[argument] ?? "\n",
    );
    commandLine.fill(line.split("\n")[0]);
    return commandLine.focus();
  }
  const given = Object.entries(args).filter(([key]) => action.args.some((it) => it.name === key));
  scrollback.echo(echo);
  if (action.name !== "go") closeDrawer();
  link.send({ type: "action", name: action.name, args: Object.fromEntries(given) });
}

document.addEventListener("click", act);
// A click on a button leaves the caret on the command line.
document.addEventListener("mousedown", (event) => {
  const { target } = event;
  const control = "[data-action], summary, .drawer, #send, #latest";
  if (target instanceof Element && target.closest(control)) event.preventDefault();
});
catchStrayKeys(byId("command", HTMLInputElement));
addEventListener("pagehide", keepSession);
document.addEventListener("visibilitychange", keepSession);
byId("forget-map", HTMLElement).addEventListener("click", () => {
  roomMap.forget();
  showViews(catalogue, views, roomMap);
  report(translate("map-forgotten"));
});

setUpOptions();
setUpSound();
setUpDrawers();
setUpHotkeys((line) => {
  const canSend = commandLine.isPlaying && !commandLine.isHidden;
  if (canSend) {
    scrollback.echo(shownLine(line));
    link.send({ type: "line", text: line });
  }
  return canSend;
}, report);
leaveGame();
link.open();
commandLine.focus();
