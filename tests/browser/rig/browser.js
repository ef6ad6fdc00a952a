// A real browser, and the checks that every page must pass.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { launchFirefox } from "./firefox.js";
import { PATIENCE_MS } from "./game.js";

export const IS_FIREFOX = process.env.MUDHOST_TEST_BROWSER === "firefox";
export const DESK = { viewport: { width: 1280, height: 760 } };
/** Firefox cannot be told to act as a phone, so there it is only as narrow as one. */
export const PHONE = {
  viewport: { width: 375, height: 700 },
  isMobile: !IS_FIREFOX,
  hasTouch: !IS_FIREFOX,
};

/** The headless shell has no windows of its own to draw, so it needs far less CPU time. */
const PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

function find(programs) {
  const script = programs.map((name) => `command -v ${name}`).join(" || ");
  return `${execFileSync("sh", ["-c", script])}`.trim();
}

/** Starts the system's Chromium or Firefox, or the one that `CHROMIUM` or `FIREFOX` names. */
export function launch() {
  if (IS_FIREFOX) return launchFirefox(process.env.FIREFOX ?? find(["firefox-esr", "firefox"]));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? find(PROGRAMS) });
}

/**
 * Opens a page in a profile of its own. Its `problems` are its script errors, its breaches of the
 * content security policy, and its requests that failed or went elsewhere.
 */
export async function open(browser, url, screen = DESK) {
  const page = await (await browser.newContext(screen)).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(`${error.stack}`));
  page.on("console", (message) => {
    // Tests cut the socket on purpose.
    const isExpected = message.text().startsWith("WebSocket connection to");
    if (["error", "warning"].includes(message.type()) && !isExpected) {
      page.problems.push(message.text());
    }
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) page.problems.push(request.url());
  });
  await page.goto(url);
  return page;
}

/** Runs axe-core's rules, in both themes. They find the same in any browser, so Firefox is spared. */
export async function assertAccessible(page) {
  if (!IS_FIREFOX) await page.evaluate(axe.source);
  for (const colorScheme of IS_FIREFOX ? [] : ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    // Its preloading would fetch the style sheets as scripts do.
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${colorScheme}, ${id}: ${node.html}\n${node.failureSummary}`),
    );
    assert.deepEqual(found, []);
  }
  const overflow = await page.evaluate(() => document.body.scrollWidth - document.body.clientWidth);
  assert.equal(overflow, 0, "the page is wider than the screen");
}
