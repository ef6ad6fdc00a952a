// The dialog in which a node is found and inserted.

import { byId, element } from "../../dom.js";
import { converse, count } from "../parts.js";
import { Choices } from "./choices.js";

/** @import {Draft, Entry, InsertPosition} from "./draft.js" */

const dialog = byId("catalogue", HTMLDialogElement);
const [search, where] = [byId("node-search", HTMLInputElement), byId("where", HTMLSelectElement)];
const insert = byId("insert-node", HTMLButtonElement);
const choices = new Choices(search, byId("node-list", HTMLElement), () => insert.click());

/**
 * @param {Draft} draft
 * @returns {Promise<{name: string, where: InsertPosition} | undefined>}
 */
export async function chooseNode(draft) {
  const { name } = draft.place().item;
  where.replaceChildren(
    ...draft.openings().map((value) => element("option", { value }, `${value} ${name}`)),
  );
  search.value = "";
  search.oninput = () => list(draft.catalogue);
  list(draft.catalogue);
  const isChosen = (await converse(dialog)) === "insert";
  if (!isChosen || !choices.active) return undefined;
  return { name: choices.active.value, where: /** @type {InsertPosition} */ (where.value) };
}

/** @param {Entry[]} catalogue */
function list(catalogue) {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const start = words.join("_");
  const all = catalogue.map(({ name, pack, doc, inputs, outputs }) => {
    const isShared = catalogue.some((it) => it.name === name && it.pack !== pack);
    const ports = [...inputs, ...outputs].map((port) => port.name).join(", ");
    return {
      value: isShared ? `${pack}:${name}` : name,
      note: `${doc}${ports && ` Ports: ${ports}.`}${pack === "host" ? "" : ` From ${pack}.`}`,
      rank: Number(name === start) + Number(name.startsWith(start)) + Number(name.includes(start)),
    };
  });
  const fitting = all.filter(({ value, note }) =>
    words.every((word) => `${value} ${note}`.toLowerCase().includes(word)),
  );
  choices.show(
    fitting.sort((a, b) => b.rank - a.rank),
    0,
  );
  byId("node-count", HTMLElement).textContent = `${count(fitting.length, "node")}.`;
}
