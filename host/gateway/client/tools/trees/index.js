// The tree editor's page: which tree is open.

import { byId, element, update } from "../../dom.js";
import { keepWork, keptWork } from "../account.js";
import { onClick, onSubmit, perform, say } from "../parts.js";
import { openScript } from "../scripts/index.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { setUpKeys } from "./keys.js";
import { mayDelete, mayDrop } from "./state.js";
import { TreeView } from "./view.js";

/**
 * @import {Session} from "../session.js"
 * @import {Choice} from "./choices.js"
 * @import {Entry, StoredDraft, Port} from "./draft.js"
 */

const REFRESH_MS = 3000;

/** @param {Session} session */
export function setUpTrees(session) {
  const [newKey, filter] = ["new-key", "tree-filter"].map((id) => byId(id, HTMLInputElement));
  const list = byId("tree-list", HTMLSelectElement);
  const view = new TreeView((id) => editor?.select(id));
  /** @type {Editor | undefined} */
  let editor;
  /** @type {Entry[]} */
  let catalogue = [];
  /** @type {{name: string, doc: string, bearers: string[]}[]} */
  let events = [];
  /** @type {{key: string, revision: string, on: string | null, for: string | null, doc: string | null, script: boolean}[]} */
  let trees = [];
  let lastCompared = "";

  async function listTrees() {
    trees = await session.ask("@tree list");
    showList();
    if (editor) await compareWithLive(editor);
  }

  /** @param {Editor} opened */
  async function compareWithLive(opened) {
    const { draft } = opened;
    const revision = trees.find((it) => it.key === draft.key)?.revision ?? null;
    opened.noteLive(revision);
    if (!revision || revision === draft.revision || revision === lastCompared) return;
    lastCompared = revision;
    // It may be this very draft, saved just as the link dropped.
    const live = Draft.of(catalogue, await session.ask(`@tree show ${draft.key}`));
    if (live.saved === JSON.stringify(draft.tree)) opened.markLive(live.saved, live.revision);
  }

  function showList() {
    const fitting = trees.filter(
      (tree) =>
        !tree.script &&
        [tree.key, tree.on, tree.for, tree.doc]
          .join(" ")
          .toLowerCase()
          .includes(filter.value.toLowerCase()),
    );
    update(
      list,
      fitting.map(({ key }) => element("option", { value: key, "data-key": key }, key)),
    );
    if (list.selectedIndex < 0) list.selectedIndex = 0;
  }

  /**
   * @param {Port} port
   * @returns {Choice[]}
   */
  function values({ name, type }) {
    if (name === "on") {
      return events.flatMap(({ name, doc, bearers }) =>
        (bearers.length > 1 ? bearers.map((it) => `${name}.${it}`) : [name]).map((value) => ({
          value,
          note: doc,
        })),
      );
    }
    if (name === "tree")
      return trees.filter((it) => !it.on).map((it) => ({ value: it.key, note: it.doc ?? "" }));
    const words = type === "flag" ? "true, false" : /one of (.*)/.exec(type)?.[1];
    return words?.split(", ").map((value) => ({ value, note: "" })) ?? [];
  }

  /** @param {Draft} draft */
  function edit(draft) {
    editor?.stop();
    editor = new Editor(draft, {
      session,
      view,
      values,
      isOpen: (it) => it === editor,
      saved: listTrees,
    });
    showPanels();
    editor.start();
  }

  function close() {
    editor?.stop();
    editor = undefined;
    keepWork("draft", undefined);
    showPanels();
    list.focus();
  }

  function showPanels() {
    byId("no-draft", HTMLElement).hidden = !!editor;
    byId("draft", HTMLElement).hidden = byId("inspector", HTMLElement).hidden = !editor;
  }

  const mayClose = () => mayDrop(editor?.draft);

  /** @param {string | undefined} key */
  async function open(key) {
    if (!key || !(await mayClose())) return;
    const dropped = JSON.stringify(editor?.draft.tree);
    const shown = await session.ask(`@tree show ${key}`);
    // Its nodes would take the place of the script's text.
    if ("script" in shown.tree) return openScript({ key: shown.key });
    // It can be edited further while the answer is on its way.
    if (JSON.stringify(editor?.draft.tree) !== dropped && !(await mayClose())) return;
    edit(Draft.of(catalogue, shown));
    view.focus();
    say(`Opened ${shown.key}.`);
  }

  /**
   * @param {string} key
   * @param {object} tree
   */
  async function start(key, tree) {
    const shown = await session.ask("@tree check", { key, tree });
    if (shown.revision) throw new Error(`There is a tree ${shown.key} already.`);
    if (!(await mayClose())) return;
    newKey.value = "";
    edit(Draft.of(catalogue, shown));
    say(`Started ${shown.key}.`);
    await editor?.act("edit");
  }

  function focus() {
    // The world editor leaves word of the tree that it has come for.
    const wanted = keptWork(
      "wanted-tree",
      /** @type {{key: string, tree?: object} | null} */ (null),
    );
    keepWork("wanted-tree", undefined);
    if (editor) view.focus();
    else newKey.focus();
    if (!wanted || (wanted.key === editor?.draft.key && !wanted.tree)) return;
    perform(Symbol(), () => (wanted.tree ? start(wanted.key, wanted.tree) : open(wanted.key)));
  }

  onSubmit("new-tree", () => start(newKey.value.trim(), { do: [] }));
  filter.addEventListener("input", showList);
  const openChosen = () => perform(`open ${list.value}`, () => open(list.value));
  list.addEventListener("dblclick", openChosen);
  onClick("open-tree", openChosen);
  onClick("open-live", () => open(editor?.draft.key));
  onClick("close-tree", async () => {
    const key = editor?.draft.key;
    if (!(await mayClose())) return;
    close();
    say(`Closed ${key}.`);
  });
  onClick("delete-tree", async () => {
    if (!editor) return;
    const doomed = editor;
    const [{ key }, live] = [doomed.draft, doomed.liveRevision];
    if (!(await mayDelete(doomed.draft, live))) return;
    await session.ask(`@tree destroy ${key} ${live}`);
    if (editor === doomed) close();
    say(`Deleted ${key}. In the console, @undo brings it back.`);
    await listTrees();
  });
  for (const field of /** @type {HTMLElement[]} */ ([filter, list])) {
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.ctrlKey) return;
      event.preventDefault();
      openChosen();
    });
  }
  // Each key is an edit of its own, and the editor takes saves one at a time.
  setUpKeys((action, button) => perform(Symbol(), () => editor?.act(action), button));

  return {
    async load() {
      [catalogue, events] = await Promise.all([
        session.ask("@tree nodes"),
        session.ask("@tree events"),
      ]);
      const kept = keptWork("draft", /** @type {StoredDraft | null} */ (null));
      if (editor) editor.draft.catalogue = catalogue;
      else if (kept) edit(new Draft(catalogue, kept));
      await listTrees();
    },
    refresh: listTrees,
    refreshMs: REFRESH_MS,
    focus,
    unsaved: () => (editor?.draft.isSaved ? undefined : editor?.draft.key),
  };
}
