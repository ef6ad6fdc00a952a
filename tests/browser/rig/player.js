// Playing in the web client.

import { waitFor } from "./game.js";

/** A touch where the page has a touch screen, and otherwise a click. */
export async function tap(locator) {
  const hasTouch = await locator.page().evaluate(() => navigator.maxTouchPoints > 0);
  await (hasTouch ? locator.tap() : locator.click());
}

/**
 * Presses a button until its echo appears, or whatever else is to. A test is quick enough for two
 * presses in one place to count as a double click.
 */
export async function press(locator, effect = "#log .echo") {
  const effects = locator.page().locator(effect);
  const before = await effects.count();
  await waitFor("a press to count", async () => {
    await tap(locator);
    return (await effects.count()) > before;
  });
}

export async function type(page, line) {
  await page.locator("#command").fill(line);
  await page.keyboard.press("Enter");
}

/** Waits for the game to have said this. */
export async function see(page, text) {
  await page
    .locator("#log > :not(.echo)", { hasText: text })
    .first()
    .waitFor({ state: "attached" });
}

export async function create(page, name) {
  await page.locator("#prompt", { hasText: "Name:" }).waitFor();
  await type(page, `create ${name} swordfish`);
  await page.locator("#prompt", { hasText: "Name:" }).waitFor({ state: "detached" });
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function panel(page, name) {
  return page.getByRole("group", { name, exact: true });
}

/** The id, or else the label or text, of what has the focus. */
export function focused(page) {
  return page.evaluate(() => {
    const { id, ariaLabel, textContent } = document.activeElement;
    return id || ariaLabel || textContent;
  });
}
