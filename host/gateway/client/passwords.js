// Which part of a typed line may be a password, and so is neither shown nor kept.

import { fold, words } from "./language.js";

export const MASK = "••••••";

/** The server takes the first two however the owner rewords them. */
const LOGIN_WORDS = [
  "connect",
  "create",
  ...words("host:input-login-connect"),
  ...words("host:input-login-create"),
];
const PASSWORD_WORDS = words("host:command-password.words");
const SLIPS = words("input-password-slips");
/** More slips for `password` than a list could hold. That word works in every language. */
const ENGLISH_SLIP = /^p[as]{2,}[word]*$/;
/** Fewer letters are as likely to start another command. */
const SHORTEST_ABBREVIATION = 4;

const WORD_AND_NAME = /^(\s*(\S+)\s+\S+\s+)\S/;
const FIRST_WORD = /^(\s*(?:@json\s+)?(\S+)\s*)/i;

/**
 * Whether the line seems meant to change a password.
 * @param {string} line
 * @param {string[]} commands The game's, which may have a `pass` of its own.
 */
export function isAboutPassword(line, commands) {
  const typed = fold(FIRST_WORD.exec(line)?.[2] ?? "");
  const word = typed.replace(/^@/, "");
  if (word === "password" || PASSWORD_WORDS.includes(word)) return true;
  const isShortened =
    word.length >= SHORTEST_ABBREVIATION && PASSWORD_WORDS.some((it) => it.startsWith(word));
  const isSlip = isShortened || SLIPS.includes(word) || ENGLISH_SLIP.test(word);
  return isSlip && !commands.some((it) => fold(it) === typed);
}

/**
 * What comes before the password, if the line is a whole login.
 * @param {string} line
 */
function loginStart(line) {
  const [, start, word = ""] = WORD_AND_NAME.exec(line) ?? [];
  return LOGIN_WORDS.includes(fold(word)) ? start : undefined;
}

/**
 * The line with a mask for whatever follows its first word, or the name in a login.
 * @param {string} line
 */
export function maskArguments(line) {
  const start = loginStart(line) ?? FIRST_WORD.exec(line)?.[1] ?? line;
  return start === line ? line : start + MASK;
}

/**
 * The line as it may be shown in play.
 * @param {string} line
 * @param {string[]} [commands]
 */
export function withoutPassword(line, commands = []) {
  return loginStart(line) || isAboutPassword(line, commands) ? maskArguments(line) : line;
}
