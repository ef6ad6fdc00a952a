// DG triggers in the world editor and the console.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "./rig/browser.js";
import { run, see, setUp } from "./rig/staff.js";
import { enter, field, make, openThing, push, save } from "./rig/world.js";

const rig = setUp({ stock: ["stdlib", "classic-rpg", "diku", "dg-scripts"] });

test("a builder writes a trigger, attaches it and traces it", async () => {
  const page = await rig.logIn("Bob", "world");
  await make(page, "trigger", { Name: "The echo", Holder: "room", On: "speech" });
  const box = field(page, "DgSource.text");
  await enter(field(page, "DgTrigger.argument"), "hello");
  await enter(box, "* It answers.\n%echo% The cave says %speech%.\nrumble");
  await save(page);
  await see(page, "#parts .warning", "line 3 of the script: there is no command rumble");
  await see(page, ".code-box pre", /^1\s2\s3$/);
  assert.match(await box.evaluate((it) => getComputedStyle(it).fontFamily), /mono/);
  assert.equal(await field(page, "DgTrigger.argument").evaluate((it) => it.localName), "input");
  await assertAccessible(page);

  await openThing(page, "A cave");
  await push(page, "Add DgAttached");
  await push(page, "Add to triggers");
  await enter(field(page, "DgAttached.triggers.0"), { pick: "echo" });
  await save(page);
  await openThing(page, "The echo");
  await see(page, "[aria-label='Where it is used']", "A cave");
  await see(page, "#things [aria-label=Triggers]", "The echo");
  assert.equal(rig.json("@entry show brew:echo").entry.authority, "brew");

  const tools = await rig.logIn("Bob", "console");
  await run(tools, "@trigger trace echo", "You trace brew:echo.");
  const pat = await rig.telnet("Pat");
  rig.ctl("@teleport Pat to brew:cave");
  await pat.ask("say hello", "The cave says hello.");
  await run(tools, "@trigger trace", /line 2, on A cave: wecho\s+The cave says hello.*line 3/s);
});
