// The script editor's page: which script is open.

import { byId, element, update } from "../../dom.js";
import { keepWork, keptWork } from "../account.js";
import { onButton, onClick, onSubmit, perform, queue, say } from "../parts.js";
import { mayDelete, mayDrop } from "../trees/state.js";
import { box, goToLine, showPosition } from "./box.js";
import { Editor, fields } from "./editor.js";

/**
 * @import {Session} from "../session.js"
 * @import {Kept} from "./editor.js"
 * @import {Checked} from "./report.js"
 * @typedef {{key: string, tree?: object}} Wanted With a tree, it is a new draft.
 */

const REFRESH_MS = 3000;

/** @param {Wanted} wanted */
export function openScript(wanted) {
  keepWork("wanted-script", wanted);
  location.hash = "#scripts";
}

/** @param {Session} session */
export function setUpScripts(session) {
  const [newKey, inTurn] = [byId("new-script-key", HTMLInputElement), queue()];
  /** @type {Editor | undefined} */
  let editor;

  async function listScripts() {
    /** @type {{key: string, revision: string}[]} */
    const scripts = await session.ask("@script list");
    const row = (/** @type {{key: string}} */ { key }) => {
      const current = key === editor?.key && "true";
      const button = element(
        "button",
        { type: "button", value: key, "aria-current": current },
        key,
      );
      return element("li", { "data-key": key }, button);
    };
    update(byId("script-list", HTMLElement), scripts.map(row));
    editor?.noteLive(scripts.find((it) => it.key === editor?.key)?.revision ?? null);
  }

  /** @param {Kept} [kept] With none, no script is open. */
  function edit(kept) {
    editor?.stop();
    keepWork("script", undefined);
    editor = kept && new Editor(session, kept);
    byId("no-script", HTMLElement).hidden = !!editor;
    byId("script", HTMLElement).hidden = byId("script-trial", HTMLElement).hidden = !editor;
  }

  /** @param {Wanted} wanted */
  async function open({ key, tree }) {
    /** @type {Checked} */
    const shown = await (tree
      ? session.ask("@script check", { key, tree })
      : session.ask(`@script show ${key}`));
    if (tree && shown.revision) throw new Error(`The key ${shown.key} is taken.`);
    if (!("script" in shown.tree)) throw new Error(`${shown.key} is a tree. Open it under Trees.`);
    if (!(await mayDrop(editor))) return;
    const saved = tree ? "" : JSON.stringify(shown.tree);
    edit({ key: shown.key, revision: shown.revision, tree: shown.tree, saved });
    newKey.value = "";
    (tree && !shown.tree.on ? fields.on : box).focus();
    say(`${tree ? "Started" : "Opened"} ${shown.key}.`);
    await listScripts();
  }

  /** @param {string} news */
  async function close(news) {
    edit();
    newKey.focus();
    say(news);
    await listScripts();
  }

  function focus() {
    const wanted = keptWork("wanted-script", /** @type {Wanted | null} */ (null));
    keepWork("wanted-script", undefined);
    (editor ? box : newKey).focus();
    if (wanted && (wanted.tree || wanted.key !== editor?.key))
      perform(Symbol(), () => open(wanted));
  }

  function save() {
    const saving = editor;
    return inTurn(async () => saving?.save()).then(listScripts);
  }

  onSubmit("new-script", () => open({ key: newKey.value.trim(), tree: { script: "" } }));
  onButton("script-list", (key) => open({ key }));
  onClick("open-live-script", () => editor && open({ key: editor.key }));
  onClick("try-script", () => editor?.try());
  onClick("save-script", save);
  onClick("close-script", async () => {
    if (editor && (await mayDrop(editor))) await close(`Closed ${editor.key}.`);
  });
  onClick("delete-script", async () => {
    if (!editor) return;
    const { key, liveRevision } = editor;
    if (!(await mayDelete(editor, liveRevision))) return;
    await session.ask(`@script destroy ${key} ${liveRevision}`);
    if (editor?.key === key) await close(`Deleted ${key}. In the console, @undo brings it back.`);
  });
  for (const id of ["script-mistakes", "script-report"]) onButton(id, (line) => goToLine(+line));
  for (const name of /** @type {const} */ (["on", "for", "script"])) {
    fields[name].addEventListener("input", () => editor?.take(name));
  }
  for (const type of ["scroll", "keyup", "click"]) box.addEventListener(type, showPosition);
  byId("scripts-page", HTMLElement).addEventListener("keydown", (event) => {
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key.toLowerCase()}`;
    const action = {
      f8: () => editor?.goToMistake(),
      "ctrl+enter": () => editor?.try(),
      "ctrl+s": save,
    }[key];
    // With Alt, it may be AltGr and a letter.
    if (!action || !editor || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) perform(Symbol(), action);
  });

  return {
    async load() {
      /** @type {{name: string, doc: string, bearers: string[]}[]} */
      const events = await session.ask("@script events");
      const options = events.flatMap(({ name, doc, bearers }) =>
        bearers.map((it) => element("option", { value: `${name}.${it}` }, doc)),
      );
      update(byId("script-events", HTMLElement), options);
      if (!editor) edit(keptWork("script", /** @type {Kept | undefined} */ (undefined)));
      await listScripts();
    },
    refresh: listScripts,
    refreshMs: REFRESH_MS,
    focus,
    unsaved: () => (editor?.isSaved ? undefined : editor?.key),
  };
}
