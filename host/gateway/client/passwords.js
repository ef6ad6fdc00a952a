// Which part of a typed line may be a password, and so is neither shown nor kept.

export const MASK = "••••••";

const LOGIN = /^(\s*(?:connect|create)\s+\S+\s+)\S/i;
const FIRST_WORD = /^(\s*(?:@json\s+)?(\S+)\s*)/i;
/** `password`, and what people type for it: `pass`, `pasword`, `@passwd`, `pw`. */
const PASSWORD_WORD = /^@?(?:p[as]{2,}[word]*|pwd?)$/;

/**
 * Whether the line seems meant to change a password.
 * @param {string} line
 * @param {string[]} commands The game's, which may have a `pass` of its own.
 */
export function isAboutPassword(line, commands) {
  const word = FIRST_WORD.exec(line)?.[2].toLowerCase() ?? "";
  return PASSWORD_WORD.test(word) && (word.endsWith("password") || !commands.includes(word));
}

/**
 * The line with a mask for whatever follows its first word, or the name in a login.
 * @param {string} line
 */
export function maskArguments(line) {
  const start = (LOGIN.exec(line) ?? FIRST_WORD.exec(line))?.[1] ?? line;
  return start === line ? line : start + MASK;
}

/**
 * The line as it may be shown in play.
 * @param {string} line
 * @param {string[]} [commands]
 */
export function withoutPassword(line, commands = []) {
  return LOGIN.test(line) || isAboutPassword(line, commands) ? maskArguments(line) : line;
}
