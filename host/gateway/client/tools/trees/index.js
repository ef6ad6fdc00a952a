// The tree editor's page: which tree is open.

import { byId, element, update } from "../../dom.js";
import { load } from "../../storage.js";
import { agree, complain, onSubmit, say } from "../parts.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { setUpKeys } from "./keys.js";
import { TreeView } from "./view.js";

/**
 * @import {Session} from "../session.js"
 * @import {Choice} from "./choices.js"
 * @import {Entry, StoredDraft, Port} from "./draft.js"
 */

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
  /** @type {{key: string, on: string | null, for: string | null, doc: string | null}[]} */
  let trees = [];

  async function listTrees() {
    trees = await session.ask("@tree list");
    showList();
  }

  function showList() {
    const fitting = trees.filter((tree) =>
      Object.values(tree).join(" ").toLowerCase().includes(filter.value.toLowerCase()),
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
    editor = new Editor(draft, {
      session,
      view,
      values,
      isOpen: (it) => it === editor,
      saved: listTrees,
    });
    byId("no-draft", HTMLElement).hidden = true;
    byId("draft", HTMLElement).hidden = byId("inspector", HTMLElement).hidden = false;
    editor.start();
  }

  async function mayClose() {
    if (!editor || editor.draft.isSaved) return true;
    return agree(`Your changes to ${editor.draft.key} are not saved. Drop them?`, "Drop them");
  }

  async function open() {
    if (!list.value || !(await mayClose())) return;
    const shown = await session.ask(`@tree show ${list.value}`);
    edit(Draft.of(catalogue, shown));
    view.focus();
    say(`Opened ${shown.key}.`);
  }

  onSubmit("new-tree", async () => {
    const shown = await session.ask("@tree check", { key: newKey.value.trim(), tree: { do: [] } });
    if (shown.revision) throw new Error(`There is a tree ${shown.key} already.`);
    if (!(await mayClose())) return;
    newKey.value = "";
    edit(Draft.of(catalogue, shown));
    say(`Started ${shown.key}.`);
    await editor?.act("edit");
  });
  filter.addEventListener("input", showList);
  list.addEventListener("dblclick", () => open().catch(complain));
  byId("open-tree", HTMLElement).addEventListener("click", () => open().catch(complain));
  for (const field of /** @type {HTMLElement[]} */ ([filter, list])) {
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.ctrlKey) return;
      event.preventDefault();
      open().catch(complain);
    });
  }
  setUpKeys((action) => editor?.act(action).catch(complain));
  addEventListener("beforeunload", (event) => {
    if (session.isIn && editor && !editor.draft.isSaved) event.preventDefault();
  });

  return {
    async load() {
      [catalogue, events] = await Promise.all([
        session.ask("@tree nodes"),
        session.ask("@tree events"),
        listTrees(),
      ]);
      const kept = load("sessionStorage", "draft", /** @type {StoredDraft | null} */ (null));
      if (editor) editor.draft.catalogue = catalogue;
      else if (kept) edit(new Draft(catalogue, kept));
    },
    focus: () => (editor ? view.focus() : newKey.focus()),
  };
}
