// The `web` catalogue in the game's language. The server formats it, and puts it in the page.

/**
 * @typedef {[text: string, counts: number[]][]} Plurals A message with a `$count`: each wording,
 *   and some of the counts that have it.
 * @typedef {object} Language
 * @property {Record<string, string | Plurals>} messages Their variables are left as `{$name}`.
 * @property {Record<string, string[]>} words Lists in the game's language, and then in English.
 */

/** @type {Language} */
const language = JSON.parse(document.getElementById("language")?.getAttribute("content") ?? "");
const messages = new Map(Object.entries(language.messages));
export const locale = knownLocale(document.documentElement.lang);
const pluralRules = new Intl.PluralRules(locale);

/** What Unicode does not take apart. */
const LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", æ: "ae", œ: "oe", þ: "th", "’": "'" };
const PLAIN_LETTERS = new Map([...Object.entries(LETTERS), ["ς", "σ"]]);

/**
 * @param {string} id
 * @param {Record<string, string | number>} [args] They stay text, whatever is in them.
 */
export function translate(id, args = {}) {
  const message = messages.get(id) ?? id;
  const text = typeof message === "string" ? message : forCount(message, Number(args.count));
  return text.replace(/\{\$(\w+)\}/g, (_, name) =>
    name === "count" ? args.count.toLocaleString(locale) : `${args[name] ?? ""}`,
  );
}

/**
 * What players are shown for a program's word, if the catalogue has it as an attribute of `id`.
 * @param {string} id
 * @param {string} word
 */
export function labelOf(id, word) {
  return messages.has(`${id}.${word}`) ? translate(`${id}.${word}`) : undefined;
}

/**
 * One of the lists, folded.
 * @param {string} id
 */
export function words(id) {
  return (language.words[id] ?? []).map(fold);
}

/**
 * The spelling in which words are compared, as by the server's `fold`.
 * @param {string} text
 */
export function fold(text) {
  const lower = text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  const bare = lower.replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS.get(letter) ?? letter).normalize("NFC");
}

/**
 * A count that is not listed takes the wording of the largest in its plural category, since a small
 * one may have a wording of its own.
 * @param {Plurals} plurals
 * @param {number} count
 */
function forCount(plurals, count) {
  const exact = plurals.find(([, counts]) => counts.includes(count));
  if (exact) return exact[0];
  const samples = plurals.flatMap(([text, counts]) => counts.map((sample) => ({ text, sample })));
  samples.sort((a, b) => b.sample - a.sample);
  const category = pluralRules.select(count);
  return (samples.find(({ sample }) => pluralRules.select(sample) === category) ?? samples[0]).text;
}

/**
 * An owner may make up a code that `Intl` refuses.
 * @param {string} tag
 */
function knownLocale(tag) {
  try {
    return new Intl.Locale(tag).baseName;
  } catch {
    return "en";
  }
}
