// Retakes docs/world-editor.png: the zone that its page builds.

import path from "node:path";

import { launch, open } from "./rig/browser.js";
import { CHECKOUT, Game } from "./rig/game.js";
import { PASSWORD, logIn } from "./rig/staff.js";
import { Telnet } from "./rig/telnet.js";
import { buildMill, enter, openThing } from "./rig/world.js";

const game = new Game();
let browser;
try {
  game.addStock("stdlib", "classic-rpg");
  await game.start();
  await new Telnet(game).ask(`create Mia ${PASSWORD}\r\nquit`, "Goodbye");
  for (const line of ["@zone new mill", "@role Mia builder", "@grant Mia zone mill:zone"]) {
    game.run(["ctl", line]);
  }
  browser = await launch();
  const screen = { viewport: { width: 1360, height: 820 }, colorScheme: "light" };
  const page = await open(browser, `${game.url}tools/#world`, screen);
  await logIn(page, "Mia");
  await buildMill(page);
  await openThing(page, "The mill yard");
  await enter(page.locator("#thing-search"), "");
  await page.screenshot({ path: path.join(CHECKOUT, "docs/world-editor.png") });
} finally {
  await browser?.close();
  await game.remove();
}
