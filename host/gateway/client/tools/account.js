// What the browser keeps for the account that is logged in. No other account is given any of it.

import { load, save } from "../storage.js";

/** @typedef {{name: string, work: Record<string, unknown>}} Kept */

/** @type {Kept} */
let kept = load("sessionStorage", "tool-account", { name: "", work: {} });

export function accountName() {
  return kept.name;
}

/** @param {string} name Of the account that has just logged in. Another's work is dropped. */
export function useAccount(name) {
  if (name !== kept.name) replace({ name, work: {} });
}

export function forgetAccount() {
  useAccount("");
}

/**
 * Keeps unfinished work through a reload or a lost session, until the account logs out, another
 * logs in, or the tab closes.
 * @param {string} key
 * @param {unknown} value Nothing takes it away.
 */
export function keepWork(key, value) {
  if (kept.name) replace({ ...kept, work: { ...kept.work, [key]: value } });
}

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function keptWork(key, fallback) {
  return /** @type {T} */ (structuredClone(kept.work[key])) ?? fallback;
}

/**
 * The key in `localStorage` of a setting of this account's.
 * @param {string} setting
 */
export function settingKey(setting) {
  const key = `${setting}.${kept.name.toLowerCase()}`;
  // Version 1.0 kept one for the whole browser. The first account to ask takes it over.
  const shared = load("localStorage", setting, null);
  if (shared) {
    save("localStorage", key, shared);
    save("localStorage", setting, null);
  }
  return key;
}

/** @param {Kept} fresh */
function replace(fresh) {
  kept = fresh;
  save("sessionStorage", "tool-account", kept);
}
