// The pages as a real game serves them: over TLS, with bad builds dropped in, and when it stops.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESK, assertAccessible } from "./rig/browser.js";
import { library } from "./rig/game.js";
import * as player from "./rig/player.js";
import { PASSWORD, logIn, run, see, setUp } from "./rig/staff.js";

const rig = setUp({ hangSeconds: 4, hasTls: true });
const SECURE = { ...DESK, ignoreHTTPSErrors: true };

test("over TLS, the admin page shows a missing migration, a panic and a hang, and play goes on", async () => {
  const drop = (example) => rig.game.write("packs/libkiln.so", library("kiln", example));
  const pack = () => rig.json("@packs").find(({ name }) => name === "kiln");
  const page = await rig.open("admin", SECURE, rig.game.secureUrl);
  const socket = page.waitForEvent("websocket");
  await logIn(page, "Ada");
  assert.match((await socket).url(), /^wss:/);
  const [game] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Play" }).click(),
  ]);
  await see(game, "#prompt", "Name:");
  await player.type(game, `connect Pat ${PASSWORD}`);
  drop();
  await see(page, "#players", "Pat");
  await see(page, "#packs [data-key=kiln] .badge", /^active$/);
  const { build } = pack();
  await player.type(game, "stoke");
  await player.see(game, "The heat is 1.");

  const builds = [
    ["kiln_unmigrated", /kiln: build \w+: .*Heat.*migrat/s],
    ["kiln_panics", /kiln: build \w+ was rolled back because kiln kept faulting/],
    ["kiln_hangs", /kiln: build \w+ was stopped .*hung for more than 4 s/],
  ];
  for (const [at, [example, report]] of builds.entries()) {
    drop(example);
    await see(page, "#troubles .problem", report);
    await see(page, "#packs [data-key=kiln] .badge", "active, in trouble");
    await see(page, "#packs [data-key=kiln] summary", build.slice(0, 8));
    await player.type(game, "stoke");
    await player.see(game, `The heat is ${at + 2}.`);
  }
  await see(page, "#troubles", /the <b>pot<\/b> has cracked.*kiln_panics\.rs:\d+/);
  await assertAccessible(page);
  drop();
  await see(page, "#packs [data-key=kiln] .badge", /^active$/);
});

test("a stopped game leaves the login form, which works when the game is back", async () => {
  // The page must find the game where it was.
  const { port } = rig.game;
  const page = await rig.logIn("Bob", "console");
  await run(page, "@examine brew:cave", "A cave");
  await rig.game.stop();
  await see(page, "#login-problem", /\w/);
  assert.doesNotMatch(await page.content(), /A cave/);
  await logIn(page, "Bob");
  await see(page, "#status", "The game does not answer");
  await rig.game.start(port);
  await page.locator("#command:focus").waitFor();
  await run(page, "@examine brew:field", "A field");
});
