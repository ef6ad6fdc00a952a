// What a word may be completed to, from the catalogue and the views.

import { exitLabel } from "./room-labels.js";
import { fold, locale } from "./language.js";
import { objects } from "./panels/parts.js";

/** @import {Catalogue, FormPart, Views} from "./protocol.js" */

const THING_LISTS = ["room.things", "inventory.items", "inventory.worn"];
const OPEN_TYPES = ["name", "text", "word"];
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

/**
 * The best come first.
 * @param {string[]} before The words that come before it in the line.
 * @param {boolean} isBegun Whether any of it has been typed.
 * @param {Catalogue} catalogue
 * @param {Views} views
 * @param {string[]} recentText
 * @returns {string[]}
 */
export function completions(before, isBegun, catalogue, views, recentText) {
  const exits = Object.keys(views.room?.exits ?? {}).map((way) => exitLabel(views.room, way));
  if (before.length === 0) return isBegun ? [...exits, ...catalogue.commands] : [];
  const [typed, ...args] = before.map(fold);
  const isWhole = catalogue.commands.map(fold).includes(typed);
  const expected = catalogue.forms
    .filter(({ command }) => (isWhole ? fold(command) === typed : fold(command).startsWith(typed)))
    .flatMap(({ parts }) => partsAfter(parts, args));
  const known = expected.flatMap(({ choices, from }) => [...choices, ...namesIn(from, views)]);
  const isOpen = expected.length === 0 || expected.some(({ type }) => OPEN_TYPES.includes(type));
  if (!isBegun || !isOpen) return known;
  return [...known, ...namesIn(THING_LISTS, views), ...wordsOf([...exits, ...recentText])];
}

/**
 * The parts of a form that the next word may belong to.
 * @param {FormPart[]} parts
 * @param {string[]} words
 */
function partsAfter(parts, words) {
  let places = [0];
  for (const word of words) {
    const fitting = places.filter((at) => at < parts.length && fits(parts[at], word));
    const next = fitting.flatMap((at) => (takesSeveral(parts[at]) ? [at + 1, at] : [at + 1]));
    places = [...new Set(next)].sort((a, b) => b - a);
  }
  return places.flatMap((at) => parts[at] ?? []);
}

/** @param {FormPart} part */
function takesSeveral({ type }) {
  return type === "name" || type === "text";
}

/**
 * @param {FormPart} part
 * @param {string} word
 */
function fits({ name, type, choices }, word) {
  if (type === "choice")
    return choices.map(fold).some((it) => (name ? it.startsWith(word) : it === word));
  return type === "integer" || type === "number" ? /^[-+.]?\d/.test(word) : true;
}

/**
 * @param {string[]} lists Each as `view.field`.
 * @param {Views} views
 */
function namesIn(lists, views) {
  const found = lists.map((path) => path.split(".").reduce((value, key) => value?.[key], views));
  // The last word of a name is most often its noun.
  return found.flatMap(objects).flatMap((thing) => wordsOf([`${thing.name}`]).reverse());
}

/** @param {string[]} texts */
function wordsOf(texts) {
  const runs = texts.flatMap((text) => text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}-]+/gu) ?? []);
  const segmenter = new Intl.Segmenter(locale, { granularity: "word" });
  return runs.flatMap((run) => {
    if (!UNSPACED.test(run)) return run.length > 2 ? [run] : [];
    return [...[...segmenter.segment(run)].map(({ segment }) => segment), run];
  });
}
