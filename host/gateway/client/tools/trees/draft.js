// A tree that is being edited, and the changes that can be made to it.

import { isObject } from "../../protocol.js";

/**
 * @typedef {{name: string, type: string, required?: boolean, doc: string}} Port
 * @typedef {{name: string, pack: string, doc: string, inputs: Port[], outputs: Port[]}} Entry
 * @typedef {{name: string, type: string}} Variable
 * @typedef {object} TreeReply A tree as `@json @tree` gives it.
 * @property {string} key
 * @property {string | null} revision
 * @property {Record<string, unknown>} tree
 * @property {{path: string, name: string, ports: Record<string, unknown>, refusal: unknown,
 *   variables: Variable[]}[]} nodes
 * @property {{path: string | null, message: string}[]} mistakes
 * @property {{path: string | null, message: string}[]} warnings
 * @typedef {object} Item A row of the editor. A branch is a list with a name, such as `then`.
 * @property {number} id
 * @property {"root" | "node" | "branch"} kind
 * @property {string} name
 * @property {Record<string, unknown>} values A node's ports and refusal, or the tree's own keys.
 * @property {Item[]} [children]
 * @typedef {{item: Item, parent?: Item, path: string}} Place
 * @typedef {"before" | "after" | "inside"} InsertPosition
 * @typedef {{root: Item, selected: number}} UndoStep
 * @typedef {UndoStep & {key: string, revision: string | null, saved: string}} StoredDraft
 */

const MAX_UNDO = 200;
let lastId = 0;

/** @param {Item} item */
export function holdsNodes({ children }) {
  return children !== undefined && children[0]?.kind !== "branch";
}

/**
 * @param {Entry[]} catalogue
 * @param {string} name
 */
export function entryOf(catalogue, name) {
  return catalogue.find((it) => it.name === name || `${it.pack}:${it.name}` === name);
}

/**
 * @param {Entry[]} catalogue
 * @param {string} name
 * @param {Record<string, unknown>} [values]
 * @returns {Item}
 */
export function newNode(catalogue, name, values = {}) {
  const lists = entryOf(catalogue, name)?.inputs.filter((port) => port.type === "nodes") ?? [];
  /** @type {Item[]} */
  const branches = lists
    .filter((port) => port.name !== "do")
    .map((port) => ({ id: ++lastId, kind: "branch", name: port.name, values: {}, children: [] }));
  return {
    id: ++lastId,
    kind: "node",
    name,
    values,
    children: lists.length > 0 ? branches : undefined,
  };
}

/**
 * @param {Item} item
 * @returns {Item}
 */
export function copyOf(item) {
  return {
    ...item,
    id: ++lastId,
    values: structuredClone(item.values),
    children: item.children?.map(copyOf),
  };
}

/**
 * @param {Item} item
 * @param {Item} [parent]
 * @returns {Place[]} Outermost first, with the paths that `@tree` uses.
 */
function placesIn(item, parent, path = "") {
  const inner = (item.children ?? []).flatMap((child, at) =>
    placesIn(child, item, `${path && `${path}.`}${child.kind === "branch" ? child.name : at + 1}`),
  );
  return [{ item, parent, path }, ...inner];
}

/**
 * @param {Record<string, unknown>} values
 * @param {string[]} first The order that reads best in a file.
 */
function ordered(values, first) {
  const present = first.filter((name) => Object.hasOwn(values, name));
  return { ...Object.fromEntries(present.map((name) => [name, values[name]])), ...values };
}

export class Draft {
  /** @type {UndoStep[]} */
  #earlier = [];
  /** @type {UndoStep[]} */
  #later = [];
  /** The field that is being typed in, whose letters are undone together. */
  #typing = "";

  /**
   * @param {Entry[]} catalogue
   * @param {StoredDraft} kept
   */
  constructor(catalogue, { key, revision, saved, root, selected }) {
    this.catalogue = catalogue;
    this.key = key;
    this.revision = revision;
    /** The JSON of what is live. */
    this.saved = saved;
    this.root = root;
    this.selected = selected;
    lastId = this.places().reduce((most, { item }) => Math.max(most, item.id), lastId);
  }

  /**
   * @param {Entry[]} catalogue
   * @param {TreeReply} shown
   */
  static of(catalogue, { key, revision, tree, nodes }) {
    const values = Object.fromEntries(Object.entries(tree).filter(([name]) => name !== "do"));
    /** @type {Item} */
    const root = { id: ++lastId, kind: "root", name: key, values, children: [] };
    const holders = new Map([["", root]]);
    for (const { path, name, ports, refusal } of nodes) {
      const item = newNode(catalogue, name, refusal === null ? ports : { ...ports, refusal });
      holders.get(path.replace(/\.?\d+$/, ""))?.children?.push(item);
      holders.set(path, item);
      item.children?.forEach((branch) => holders.set(`${path}.${branch.name}`, branch));
    }
    const draft = new Draft(catalogue, { key, revision, saved: "", root, selected: root.id });
    if (revision) draft.saved = JSON.stringify(draft.tree);
    return draft;
  }

  /** @returns {StoredDraft} */
  get kept() {
    const { key, revision, saved, root, selected } = this;
    return { key, revision, saved, root, selected };
  }

  /** The `[tree.KEY]` table. */
  get tree() {
    return { ...ordered(this.root.values, ["doc", "on", "for"]), do: this.#spellAll(this.root) };
  }

  get isSaved() {
    return this.saved === JSON.stringify(this.tree);
  }

  places() {
    return placesIn(this.root);
  }

  place(id = this.selected) {
    const all = this.places();
    return all.find(({ item }) => item.id === id) ?? all[0];
  }

  /**
   * @param {Item} holder
   * @returns {unknown[]} Its nodes, each in its shortest form.
   */
  #spellAll(holder) {
    return (holder.children ?? []).map((item) => {
      const { refusal, ...ports } = item.values;
      const entry = entryOf(this.catalogue, item.name);
      const all = [...(entry?.inputs ?? []), ...(entry?.outputs ?? [])];
      if (holdsNodes(item)) ports.do = this.#spellList(item);
      for (const branch of item.children?.filter((it) => it.kind === "branch") ?? []) {
        const isNeeded =
          branch.children?.length || all.find((it) => it.name === branch.name)?.required;
        if (isNeeded) ports[branch.name] = this.#spellList(branch);
      }
      const [names, first] = [Object.keys(ports), ports[all[0]?.name]];
      const isPlain = first !== undefined && (!isObject(first) || all[0].name === "do");
      const inOrder = ordered(
        ports,
        all.map((port) => port.name),
      );
      const value =
        names.length === 1 && isPlain ? first : names.length + all.length === 0 || inOrder;
      const isBare = item.name === "check" && refusal === undefined && typeof value === "string";
      return isBare ? value : { [item.name]: value, refusal };
    });
  }

  /** @param {Item} holder A condition of one node needs no list around it. */
  #spellList(holder) {
    const nodes = this.#spellAll(holder);
    return nodes.length === 1 && ["not", "test"].includes(holder.name) ? nodes[0] : nodes;
  }

  #remember(typing = "") {
    if (!typing || typing !== this.#typing) {
      this.#earlier.push({ root: structuredClone(this.root), selected: this.selected });
      this.#earlier.splice(0, this.#earlier.length - MAX_UNDO);
    }
    [this.#later, this.#typing] = [[], typing];
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const [from, to] = way === "undo" ? [this.#earlier, this.#later] : [this.#later, this.#earlier];
    const moment = from.pop();
    if (!moment) throw new Error(`There is nothing to ${way}.`);
    to.push({ root: this.root, selected: this.selected });
    [this.root, this.selected, this.#typing] = [moment.root, moment.selected, ""];
  }

  /**
   * @param {string} name
   * @param {unknown} value Nothing takes it away.
   */
  set(name, value) {
    this.#remember(`${this.selected} ${name}`);
    const { values } = this.place().item;
    if (value === undefined) delete values[name];
    else values[name] = value;
  }

  /** @returns {InsertPosition[]} Where a node can go from the selected one, likeliest first. */
  openings() {
    const { item } = this.place();
    if (item.kind !== "node") return ["inside"];
    if (!holdsNodes(item)) return ["after", "before"];
    return item.children?.length ? ["after", "inside", "before"] : ["inside", "after", "before"];
  }

  /**
   * @param {Item} node
   * @param {InsertPosition} where
   */
  insert(node, where) {
    this.#remember();
    this.#put(node, where, this.place().item);
  }

  /** The selected node, with the list that it is in. */
  node() {
    const { item, parent } = this.place();
    if (item.kind !== "node" || !parent?.children) throw new Error("Select a node first.");
    return { item, parent, list: parent.children, at: parent.children.indexOf(item) };
  }

  remove() {
    const { item, parent, list, at } = this.node();
    this.#remember();
    list.splice(at, 1);
    this.selected = (list[at] ?? list[at - 1] ?? parent).id;
    return item;
  }

  /** @param {"up" | "down" | "out" | "in"} way */
  move(way) {
    const { item, parent, list, at } = this.node();
    const outer = parent.kind === "branch" ? this.place(parent.id).parent : parent;
    const branches = parent.kind === "branch" ? (outer?.children ?? []) : [];
    const [above, next] = [list[at - 1], branches[branches.indexOf(parent) + 1]];
    /** @type {Record<typeof way, [InsertPosition, Item | undefined][]>} */
    const choices = {
      up: [
        ["before", above],
        ["inside", branches[branches.indexOf(parent) - 1]],
      ],
      down: [
        ["after", list[at + 1]],
        ["before", next?.children?.[0]],
        ["inside", next],
      ],
      out: [["after", outer?.kind === "node" ? outer : undefined]],
      in: [["inside", above && holdsNodes(above) ? above : above?.children?.at(-1)]],
    };
    const [where, beside] = choices[way].find(([, it]) => it) ?? [];
    if (!where || !beside) {
      throw new Error(
        way === "in" ? "No node above it holds nodes." : `It can go no further ${way}.`,
      );
    }
    this.#remember();
    list.splice(at, 1);
    this.#put(item, where, beside);
  }

  /**
   * @param {Item} node
   * @param {InsertPosition} where
   * @param {Item} beside
   */
  #put(node, where, beside) {
    const list = (where === "inside" ? beside : this.place(beside.id).parent)?.children ?? [];
    const at = where === "inside" ? list.length : list.indexOf(beside) + Number(where === "after");
    list.splice(at, 0, node);
    this.selected = node.id;
  }
}
