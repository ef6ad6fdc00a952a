// Entries as JSON. Nothing here changes a value in place, so a draft and what it began as can share.

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Data may give one value in place of a list of them.
 * @param {any} value
 * @returns {any[]}
 */
export function listOf(value) {
  return value === undefined || value === null ? [] : [value].flat();
}

/**
 * @param {any} value
 * @param {string[]} path
 * @returns {any}
 */
export function at(value, ...path) {
  return path.reduce(
    (it, key) => (isTable(it) && Object.hasOwn(it, key) ? it[key] : undefined),
    value,
  );
}

/**
 * A copy with one value set, or with `undefined` taken out.
 * @param {any} table
 * @param {string[]} path
 * @param {any} value
 * @returns {Record<string, any>}
 */
export function put(table, [key, ...rest], value) {
  if (value === undefined && at(table, key, ...rest) === undefined)
    return isTable(table) ? table : {};
  const inner = rest.length > 0 ? put(at(table, key), rest, value) : value;
  const copy = { ...(isTable(table) ? table : {}), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy;
}

/** @param {any} value */
export function unlessEmpty(value) {
  return typeof value === "object" && Object.keys(value ?? {}).length === 0 ? undefined : value;
}

/**
 * @param {any} a
 * @param {any} b
 */
export function same(a, b) {
  return differences(a, b).length === 0;
}

/**
 * The dotted paths at which two values differ. A list is one value.
 * @param {any} a
 * @param {any} b
 * @returns {string[]}
 */
export function differences(a, b, path = "") {
  if (isTable(a) && isTable(b)) {
    const inside = (/** @type {string} */ key) => (path ? `${path}.${key}` : key);
    return Object.keys({ ...a, ...b }).flatMap((it) =>
      differences(at(a, it), at(b, it), inside(it)),
    );
  }
  const areLists = Array.isArray(a) && Array.isArray(b) && a.length === b.length;
  return a === b || (areLists && a.every((it, index) => same(it, b[index]))) ? [] : [path];
}

/**
 * Theirs, with each change from `base` to ours. Where both have changed a value, ours stays.
 * @param {any} base
 * @param {any} theirs
 * @param {any} ours
 * @returns {any}
 */
export function merge(base, theirs, ours) {
  if (same(base, ours)) return theirs;
  if (!isTable(theirs) || !isTable(ours)) return ours;
  return Object.keys({ ...theirs, ...ours }).reduce(
    (all, key) => put(all, [key], merge(at(base, key), at(theirs, key), at(ours, key))),
    {},
  );
}

/**
 * A value as people would say it.
 * @param {any} value
 * @returns {string}
 */
export function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join("; ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!isTable(value)) return `${value ?? ""}`;
  return Object.entries(value)
    .map(([key, it]) => `${key}: ${inWords(it)}`)
    .join(", ");
}

/** @type {Record<string, string>} The letters that Unicode does not take apart. */
const PLAIN = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

/**
 * Text as a search compares it: in lower case, and without accents.
 * @param {string} text
 */
export function folded(text) {
  const letters = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
  return [...letters].map((it) => PLAIN[it] ?? it).join("");
}
