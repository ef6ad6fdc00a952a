// What the browser keeps. It may refuse, or be full, and the game goes on without.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @template T
 * @param {Area} area
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function load(area, key, fallback) {
  try {
    return JSON.parse(window[area].getItem(`mudhost.${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * Changes what is kept now, which another tab may have changed since this one read it.
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @param {(kept: T) => T} change
 */
export function amend(key, fallback, change) {
  const changed = change(load("localStorage", key, fallback));
  save("localStorage", key, changed);
  return changed;
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value
 */
export function save(area, key, value) {
  try {
    window[area].setItem(`mudhost.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn(`The browser did not keep the ${key}.`, error);
  }
}
