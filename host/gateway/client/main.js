// Joins the link to the parts of the page.

import { setUpActions } from "./actions.js";
import { setUpChoices, showChoices } from "./choices.js";
import { setUpClicks } from "./clicks.js";
import { RoomMap } from "./room-map.js";
import { CommandLine } from "./command-line.js";
import { completions } from "./completion.js";
import { byId, catchStrayKeys } from "./dom.js";
import { setUpHotkeys, shownLine } from "./hotkeys.js";
import { translate } from "./language.js";
import { Link } from "./link.js";
import { report, setUpOptions } from "./options.js";
import { closeDrawer, setUpDrawers, showViews } from "./panels/index.js";
import { offeredBy } from "./panels/parts.js";
import { mergePatch } from "./protocol.js";
import { Scrollback } from "./scrollback.js";
import { play, playMusic, setUpSound, stopMusic } from "./sound.js";
import { load, save } from "./storage.js";
import { setUpTextLinks } from "./text-links.js";

/**
 * @import {Session, State} from "./link.js"
 * @import {Catalogue, Message, Views} from "./protocol.js"
 * @import {Entry} from "./scrollback.js"
 */

/** @type {Record<State | "late", string>} */
const STATES = {
  connecting: translate("status-connecting"),
  connected: translate("status-connected"),
  late: translate("status-waiting"),
  reconnecting: translate("status-reconnecting"),
  closed: translate("status-closed"),
};

/** @type {{session?: Session, recent: Entry[]}} */
const earlier = load("sessionStorage", "session", { recent: [] });
/** @type {Catalogue} */
let catalogue = { views: [], actions: [], commands: [], forms: [] };
/** @type {Views} */
let views = {};
let isLate = false;
const roomMap = new RoomMap();
const scrollback = new Scrollback(earlier.recent);
const link = new Link(earlier.session, {
  hear,
  state: showState,
  notice: (words) => scrollback.notice(words),
  late: (isOverdue) => {
    isLate = isOverdue;
    showState();
  },
  waiting: (count, areLost) => scrollback.markWaiting(count, areLost),
});
const commandLine = new CommandLine(link, scrollback, {
  words: (before, isBegun) =>
    completions(before, isBegun, catalogue, views, scrollback.recentText()),
  commands: () => catalogue.commands,
});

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
        showChoices(message.choices);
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
  showChoices(undefined);
  views = {};
  showViews(catalogue, views, roomMap);
}

/** The text goes with the session's count of it, so that a reload neither repeats nor skips any. */
function keepSession() {
  const recent = scrollback.recent.filter((entry) => !commandLine.mayShowPassword(entry));
  save("sessionStorage", "session", { session: link.session, recent });
  roomMap.save();
}

function showState() {
  const state = link.state === "connected" && isLate ? "late" : link.state;
  const status = byId("status", HTMLElement);
  if (status.dataset.state === state) return;
  status.dataset.state = state;
  status.textContent = STATES[state];
  byId("send", HTMLElement).textContent =
    state === "closed" ? translate("line-connect") : translate("line-send");
}

setUpClicks((input, echo) => {
  // It would be taken for a name or a password.
  if (link.state === "closed" || commandLine.isHidden) return;
  scrollback.echo(echo);
  if (input.type !== "action" || input.name !== "go") closeDrawer();
  link.send(input, !commandLine.isPlaying);
});
setUpActions(() => offeredBy(catalogue, views), commandLine);
setUpChoices(link);
setUpTextLinks(commandLine);
// A click on a button leaves the caret on the command line.
document.addEventListener("mousedown", (event) => {
  const { target } = event;
  const control = "[data-action], [data-link], #choices button, summary, .drawer, #send, #latest";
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
