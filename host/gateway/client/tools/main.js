// The login, and which of the tools is shown. What each may do is the game's decision.

import { byId } from "../dom.js";
import { load } from "../storage.js";
import { accountName, forgetAccount } from "./account.js";
import { setUpAdmin } from "./admin/index.js";
import { setUpConsole } from "./console.js";
import { agree, complain, ignoreRepeats, onClick, onDenied, onSubmit, say } from "./parts.js";
import { setUpScripts } from "./scripts/index.js";
import { Denied, Session } from "./session.js";
import { showStatus, waitingActions } from "./status.js";
import { setUpTrees } from "./trees/index.js";
import { setUpWorld } from "./world/index.js";

/**
 * @typedef {object} Page
 * @property {() => Promise<unknown>} load Runs each time that it is opened. Throws if the game refuses.
 * @property {() => void} focus
 * @property {() => Promise<unknown>} [refresh] Catches up with the game. It runs when its user or
 *   the link comes back, and only while the page is in view.
 * @property {number} [refreshMs] How often it also runs unasked.
 * @property {() => string | undefined} [unsaved] Names the work that leaving would lose.
 */

/**
 * Each is the element `#ID-page`, of the class `page`, and is set up when it is first opened.
 * @type {Record<string, {title: string, role: string, setUp: (session: Session) => Page}>}
 */
const PAGES = {
  console: { title: "Console", role: "builders and admins", setUp: setUpConsole },
  world: { title: "World", role: "builders and admins", setUp: setUpWorld },
  trees: { title: "Trees", role: "builders and admins", setUp: setUpTrees },
  scripts: { title: "Scripts", role: "builders and admins", setUp: setUpScripts },
  admin: { title: "Admin", role: "admins", setUp: setUpAdmin },
};
/** All that can hold what an account has seen or typed. */
const PRIVATE = ".page, body > dialog";

const [main, refusal] = ["main", "refusal"].map((id) => byId(id, HTMLElement));
const login = byId("login", HTMLFormElement);
const [name, password] = ["name", "password"].map((id) => byId(id, HTMLInputElement));
const blanks = [...document.querySelectorAll(PRIVATE)].map((it) => it.cloneNode(true));
/** @type {Map<string, Page>} */
const opened = new Map();
/** @type {Page | undefined} */
let inView;
let game = "mudhost";
let isRefreshing = false;
let refreshTimer = 0;
let lastRefreshProblem = "";
/** An account has used these scripts, which still hold its data. */
let isUsed = false;

/** @type {Session} */
const session = new Session({
  changed: () => showStatus(session),
  resumed: refresh,
  named: (it) => (byId("game", HTMLElement).textContent = game = it),
  entered() {
    login.reset();
    // Not on leaving, when the game may have stopped and could not serve the page.
    if (isUsed) return location.reload();
    isUsed = true;
    show();
  },
  left(why) {
    byId("login-problem", HTMLElement).textContent = why;
    if (!login.hidden) return;
    if (isUsed) wipe();
    show();
  },
});

function wipe() {
  opened.clear();
  document.querySelectorAll(PRIVATE).forEach((it) => it.remove());
  for (const blank of blanks) {
    (blank instanceof HTMLDialogElement ? document.body : main).append(blank.cloneNode(true));
  }
}

function wanted() {
  const id = location.hash.slice(1);
  return Object.hasOwn(PAGES, id) ? id : "console";
}

function hidePages() {
  inView = undefined;
  for (const id of Object.keys(PAGES)) byId(`${id}-page`, HTMLElement).hidden = true;
  document.querySelectorAll("dialog").forEach((it) => it.close());
  say("");
}

async function show() {
  const id = wanted();
  login.hidden = session.isIn;
  for (const part of ["pages", "account", "log-out"])
    byId(part, HTMLElement).hidden = !session.isIn;
  byId("account", HTMLElement).textContent = session.isIn ? accountName() : "";
  for (const link of byId("pages", HTMLElement).querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${id}` ? "page" : null;
  }
  hidePages();
  refusal.hidden = true;
  document.title = `${session.isIn ? PAGES[id].title : "Staff tools"} · ${game}`;
  if (!session.isIn) return name.focus();
  const page = opened.get(id) ?? PAGES[id].setUp(session);
  opened.set(id, page);
  try {
    await page.load();
    if (id !== wanted() || !session.isIn) return;
    byId(`${id}-page`, HTMLElement).hidden = false;
    inView = page;
    page.focus();
    refreshLater();
  } catch (error) {
    if (id === wanted() && session.isIn && error instanceof Error) refuse(error);
  }
}

/** @param {Error} error Takes the page's place, so that the page asks for nothing more. */
function refuse(error) {
  hidePages();
  refusal.hidden = false;
  refusal.textContent =
    error instanceof Denied ? `This page is for ${PAGES[wanted()].role}.` : error.message;
  main.focus();
}

async function refresh() {
  if (isRefreshing) return;
  if (inView?.refresh && !document.hidden && session.state === "connected") {
    isRefreshing = true;
    try {
      await inView.refresh();
      lastRefreshProblem = "";
    } catch (error) {
      if (error instanceof Denied || `${error}` !== lastRefreshProblem) complain(error);
      lastRefreshProblem = `${error}`;
    }
    isRefreshing = false;
  }
  refreshLater();
}

function refreshLater() {
  clearTimeout(refreshTimer);
  if (inView?.refreshMs) refreshTimer = setTimeout(refresh, inView.refreshMs);
}

function unsaved() {
  return [...opened.values()].flatMap((page) => page.unsaved?.() ?? []);
}

document.documentElement.dataset.theme = load("localStorage", "options", { theme: "system" }).theme;
ignoreRepeats();
onDenied(refuse);
onSubmit("login", () => {
  byId("login-problem", HTMLElement).textContent = "";
  session.logIn(name.value.trim(), password.value);
});
onClick("log-out", async () => {
  const lost = unsaved().join(" and ");
  const question = `Your changes to ${lost} are not saved. Drop them, and log out?`;
  if (lost && !(await agree(question, "Drop them"))) return;
  forgetAccount();
  session.logOut();
});
addEventListener("beforeunload", (event) => {
  if (unsaved().length > 0 || waitingActions(session) > 0) event.preventDefault();
});
addEventListener("hashchange", show);
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
session.start();
