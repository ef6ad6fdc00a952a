// The checkout's Fluent files, read just well enough to compare them.

import fs from "node:fs";
import path from "node:path";

import { CHECKOUT } from "./game.js";

/** The text of each message and attribute in a folder's files, by its key. */
export function catalogue(folder) {
  const files = fs.readdirSync(path.join(CHECKOUT, folder)).filter((it) => it.endsWith(".ftl"));
  const texts = files.map((it) => fs.readFileSync(path.join(CHECKOUT, folder, it), "utf8"));
  const messages = new Map();
  let [id, key] = ["", ""];
  for (const line of texts.flatMap((it) => it.split("\n")).filter((it) => !it.startsWith("#"))) {
    const [, message, attribute, text = line] =
      /^(?:([\w-]+)|\s+(\.[\w-]+)) *=(.*)/.exec(line) ?? [];
    if (message) id = key = message;
    else if (attribute) key = id + attribute;
    messages.set(key, `${messages.get(key) ?? ""} ${text}`.trim());
  }
  return new Map([...messages].filter(([, text]) => text));
}
