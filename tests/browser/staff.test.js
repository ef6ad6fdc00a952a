// The console and the admin page, and who may use the staff's tools.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible } from "./rig/browser.js";
import { Cable } from "./rig/cable.js";
import { library, waitFor } from "./rig/game.js";
import { hamlet } from "./rig/hamlet.js";
import { button } from "./rig/player.js";
import {
  PASSWORD,
  hear,
  logIn,
  press,
  run,
  see,
  setUp,
  slowDoubleClick,
  tabTo,
} from "./rig/staff.js";

const rig = setUp();

/** Sends lines in a tool session of its own, and returns all that the game sends. */
function converse(page, lines) {
  return page.evaluate(
    (lines) =>
      new Promise((resolve) => {
        const [socket, heard] = [new WebSocket(`ws://${location.host}/ws`), []];
        const send = (message) => socket.send(JSON.stringify(message));
        socket.onopen = () => {
          send({ type: "hello", version: 1, tool: true });
          [...lines, "quit"].forEach((text, at) => send({ type: "line", id: at + 1, text }));
        };
        socket.onmessage = ({ data }) => heard.push(...JSON.parse(data));
        socket.onclose = () => resolve(heard);
      }),
    lines,
  );
}

test("the console finds and selects, and hot-keys act on the selection", async () => {
  const page = await rig.logIn("Bob", "console");
  await tabTo(page, "#terms", "Shift+Tab");
  await page.keyboard.type("is=toad sort=entity\n");
  await hear(page, "Found 2 things");
  await press(page, "Tab", "Tab", "Enter");
  await see(page, "#selected", "2 things");
  await see(page, "#examined tr:has-text('Description.name')", "brew:toad");
  await press(page, "Alt+t");
  await page.keyboard.type("warty\n");
  await see(page, "#examined", "warty");
  assert.equal(rig.json("@find tag=warty").count, 2);
  await assertAccessible(page);

  await page.locator("#found button", { hasText: "big-toad" }).click();
  await see(page, "#selected", "1 thing");
  await button(page, "Change Health.max").click();
  await page.keyboard.type("0\n");
  await see(page, "#examined tr:has-text('Health.max')", "90");

  await button(page, "Hot-keys").click();
  await tabTo(page, "#bind-key");
  await press(page, "F2", "Tab");
  await page.keyboard.type("@tag it -warty\n");
  await assertAccessible(page);
  await press(page, "Escape", "F2");
  await waitFor("the tag to go", () => rig.json("@find tag=warty").count === 1);
  await page.setViewportSize(PHONE.viewport);
  await assertAccessible(page);
});

test("a tool leaves its account's player alone, and cannot play", async () => {
  const bob = await rig.telnet("Bob");
  await bob.ask("@describe brew:field", ".");
  const page = await rig.logIn("Bob", "console");
  await run(page, "@examine brew:cave", "A cave");
  await run(page, "say from the tool", "Only the staff's commands");
  const said = await bob.ask("Grass.\r\n.\r\nsay still here", "still here");
  assert.doesNotMatch(said, /A cave|from the tool/);
  assert.match(rig.ctl("@examine brew:field"), /Description.long = "Grass."/);
});

test("a tool's session outlasts a dropped link, but not a kick or logging out", async () => {
  await rig.telnet("Tom", "create");
  rig.ctl("@role Tom builder");
  const cable = await Cable.to(rig.game.port);
  try {
    const page = await rig.open("console", undefined, cable.url);
    await logIn(page, "Tom", "not the password");
    await see(page, "#login-problem", "Wrong name or password.");
    await assertAccessible(page);
    await page.locator("#password").fill(PASSWORD);
    await press(page, "Enter");
    await page.locator("#command:focus").waitFor();
    cable.cut();
    await see(page, "#status", "Reconnecting");
    await page.keyboard.type("@examine brew:cave\n");
    cable.mend();
    await see(page, "#answers", "A cave");

    rig.ctl("@kick Tom Enough.");
    await see(page, "#login-problem", "kicked out: Enough.");
    await logIn(page, "Bob");
    await button(page, "Log out").click();
    await page.locator("#login").waitFor();
  } finally {
    cable.close();
  }
});

test("a ninth tab logs out the first, and a ban logs out the rest", async () => {
  await (await rig.telnet("Una", "create")).ask("quit", "Goodbye");
  rig.ctl("@role Una builder");
  const first = await rig.logIn("Una", "console");
  const second = await rig.logIn("Una", "console");
  await second.evaluate((text) => {
    for (let more = 0; more < 7; more++) {
      const socket = new WebSocket(`ws://${location.host}/ws`);
      const messages = [
        { type: "hello", version: 1, tool: true },
        { type: "line", id: 1, text },
      ];
      socket.onopen = () => messages.forEach((it) => socket.send(JSON.stringify(it)));
    }
  }, `connect Una ${PASSWORD}`);
  await see(first, "#login-problem", "too many other tools");
  await run(second, "@examine brew:cave", "A cave");
  rig.ctl("@ban account Una Spite.");
  await see(second, "#login-problem", "Spite.");
});

test("the console keeps no password, and a change of password logs it out", async () => {
  const vic = await rig.telnet("Vic", "create");
  rig.ctl("@role Vic builder");
  const page = await rig.logIn("Vic", "console");
  await run(page, "@passwd Pat herring1", "no command");
  await press(page, "ArrowUp");
  assert.doesNotMatch((await page.content()) + (await page.inputValue("#command")), /herring/);
  await vic.ask(`password\r\n${PASSWORD}\r\nherring2\r\nherring2`, "is changed");
  await see(page, "#login-problem", "password has been changed");
});

test("the admin page shows packs, refusals, tick times, players and the log, and rolls back", async () => {
  const pack = () => rig.json("@packs").find(({ name }) => name === "hamlet");
  const page = await rig.logIn("Ada", "admin");
  await page.getByRole("img", { name: "brew needs stdlib" }).waitFor();
  await page.locator("#plot tr", { hasText: "stdlib" }).getByRole("img").waitFor();
  await rig.telnet("Pat");
  await see(page, "#players", "Pat");
  await see(page, "#server-log", "Ada opened a tool");

  rig.game.write("packs/libhamlet.so", hamlet(4));
  const oldest = await waitFor("a build", () => pack()?.build);
  rig.game.write("packs/libhamlet.so", hamlet(1));
  const first = await waitFor("another", () => pack().build !== oldest && pack().build);
  rig.game.write("packs/libhamlet.so", hamlet(2));
  const second = await waitFor("another", () => pack().build !== first && pack().build);
  await see(page, "#packs", second.slice(0, 8));
  await slowDoubleClick(button(page, "Roll back hamlet"), () =>
    see(page, "#packs .badge", "active, rolled back"),
  );
  assert.equal(pack().build, first);
  assert.equal(await page.locator("#troubles .problem, #packs [data-mood=bad]").count(), 0);
  await button(page, "Reload hamlet").click();
  await hear(page, "Running: hamlet");
  assert.equal(pack().build, second);
  assert.deepEqual(
    rig.json("@audit 5 Ada rollback").map(({ line }) => line),
    [`@rollback hamlet@${first}`],
  );

  rig.game.write("packs/libhamlet.so", library("hamlet").subarray(0, 5000));
  const refusal = await waitFor("a refusal", () => pack().error);
  await see(page, "#troubles .problem", refusal.split("\n")[0]);
  await page.locator("#packs summary", { hasText: "hamlet" }).click();
  await assertAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await assertAccessible(page);
});

test("every page, and every staff command, is refused to a player and to a stranger", async () => {
  const pages = { console: "builders", trees: "builders", admin: "for admins" };
  for (const [tool, words] of Object.entries(pages)) {
    const page = await rig.logIn("Pat", tool);
    await see(page, "#refusal", words);
    assert.equal(await page.locator(".page:visible").count(), 0);
  }
  await see(await rig.logIn("Bob", "admin"), "#refusal", "for admins");

  const page = await rig.open("admin");
  await page.locator("#login").waitFor();
  const replies = async (name, lines) => {
    const heard = await converse(page, [`connect ${name} ${PASSWORD}`, ...lines]);
    return heard
      .filter((it) => it.name === "reply")
      .slice(1)
      .map((it) => it.data);
  };
  const [help] = await replies("Ada", ["help"]);
  const commands = [...new Set(help.text.match(/@[a-z]+/g))];
  for (const used of ["@packs", "@reload", "@rollback", "@systems", "@users", "@log", "@tree"]) {
    assert.ok(commands.includes(used), `${used} is not in ${help.text}`);
  }
  const lines = commands.flatMap((command) => [command, `@json ${command}`]);
  const refused = await replies("Pat", lines);
  assert.deepEqual(
    refused.map(({ id, ok }) => [id, ok]),
    lines.map((_, at) => [at + 2, false]),
  );
  const denied = rig.json("@audit 1000 Pat denied").map(({ line }) => line);
  assert.deepEqual(
    lines.filter((line) => !denied.includes(line)),
    [],
  );

  const forAdmins = ["@packs", "@systems", "@users", "@log", "@tick"].map((it) => `@json ${it}`);
  for (const [name, ok] of [
    ["Ada", true],
    ["Bob", false],
  ]) {
    assert.deepEqual(
      (await replies(name, forAdmins)).map((it) => it.ok),
      forAdmins.map(() => ok),
    );
  }

  const audited = () =>
    rig
      .json("@audit 1000")
      .filter(({ actor }) => actor !== "(ctl)")
      .at(-1);
  const before = audited();
  const heard = await converse(page, lines);
  assert.deepEqual(
    heard.filter(({ type }) => type === "event"),
    [],
  );
  assert.deepEqual(audited(), before);
});
