import { invalid } from './validate.js';

/** Blanks, text in single quotes, text in double quotes, an escaped character, or plain text. */
const PIECE = /([ \t]+)|'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)|([^ \t'"\\]+)/gsy;
const ESCAPE_IN_DOUBLE_QUOTES = /\\([$`"\\])/g;

/** Splits a line into words as a POSIX shell does, and drops a comment. Nothing is expanded, and nothing is an operator. */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  let isInWord = false;
  let end = 0;
  for (const [piece, blanks, singleQuoted, doubleQuoted, escaped, plain] of line.matchAll(PIECE)) {
    if (!isInWord && plain?.startsWith('#')) return words;
    const text = singleQuoted ?? doubleQuoted?.replace(ESCAPE_IN_DOUBLE_QUOTES, '$1') ?? escaped ?? plain;
    if (text !== undefined) words.push(isInWord ? words.pop() + text : text);
    isInWord = blanks === undefined;
    end += piece.length;
  }
  if (end === line.length) return words;
  if (line[end] === '\\') throw invalid('It ends in a backslash, but a command cannot go on in the next line.');
  throw invalid(`The quote ${line[end]} in column ${end + 1} is not closed on that line.`);
}
