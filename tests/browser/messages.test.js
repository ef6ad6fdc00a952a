// The client has no build, so this checks its uses of messages. It needs no browser and no game.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { catalogue } from "./rig/catalogues.js";
import { CHECKOUT } from "./rig/game.js";

const english = catalogue("host/language/locales/en/web");
const source = ["", "panels"]
  .map((it) => path.join(CHECKOUT, "host/gateway/client", it))
  .flatMap((folder) => fs.readdirSync(folder).map((it) => path.join(folder, it)))
  .filter((it) => /\.(js|html)$/.test(it))
  .map((it) => fs.readFileSync(it, "utf8"))
  .join("\n");

const found = (pattern, text = source) => [...text.matchAll(pattern)].map((it) => it[1]);
const distinct = (list) => [...new Set(list)].sort();

test("the client uses each English message and no other, and gives each its variables", () => {
  const calls = [...source.matchAll(/\btranslate\(\s*"([^"]+)"(?:,\s*\{([^}]*)\})?/g)];
  const inPage = found(/\{\{([\w.-]+)\}\}/g).filter((it) => !["lang", "language"].includes(it));
  const [lists, families] = [/\bwords\("([^"]+)"/g, /\blabelOf\("([^"]+)"/g].map((it) => found(it));
  const members = [...english.keys()].filter((it) => families.includes(it.split(".")[0]));
  const ownLists = lists.filter((it) => !it.startsWith("host:"));
  const used = [...calls.map((it) => it[1]), ...inPage, ...ownLists, ...members];
  assert.deepEqual(distinct(used), distinct(english.keys()));
  assert.deepEqual(distinct(members.map((it) => it.split(".")[0])), distinct(families));

  for (const [, id, args = ""] of [...calls, ...inPage.map((id) => ["", id])]) {
    const given = found(/(?:^|,)\s*(\w+)/g, args);
    assert.deepEqual(distinct(given), distinct(found(/\$(\w+)/g, english.get(id))), id);
  }
  const hosts = catalogue("host/language/locales/en/host");
  for (const id of lists.filter((it) => !ownLists.includes(it))) {
    assert.ok(hosts.has(id.replace("host:", "")), id);
  }
});

test("German has every message", () => {
  const german = catalogue("host/language/locales/de/web");
  assert.deepEqual(distinct(german.keys()), distinct(english.keys()));
});
