/** The first code point of a text, or 0 for an empty one. */
export const codePointOf = (char: string): number => char.codePointAt(0) ?? 0;

/** `U+00A0` for a code point. */
export function codePointName(code: number): string {
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Escapes the characters that could control a terminal, break a line or reorder it. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, (char) => {
    const short = { '\n': '\\n', '\r': '\\r', '\t': '\\t' }[char];
    const code = char.charCodeAt(0).toString(16);
    return short ?? (code.length <= 2 ? `\\x${code.padStart(2, '0')}` : `\\u${code.padStart(4, '0')}`);
  });
}

/** Quotes text for a message, escapes its control characters, and truncates it if it is long. */
export function quote(text: string, limit: number = 120): string {
  if (text.length <= limit) return `"${visible(text)}"`;
  return `"${visible(text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, ''))}…" (${text.length} characters)`;
}

/** `1 row`, `2 rows`. */
export function count(n: number, noun: string, plural: string = `${noun}s`): string {
  return `${n} ${n === 1 ? noun : plural}`;
}

/** Drops trailing spaces only: `trimEnd` would also take no-break and ideographic spaces, which are content. */
export function trimBlanks(text: string): string {
  let end = text.length;
  while (end > 0 && text.charCodeAt(end - 1) === 32) end--;
  return text.slice(0, end);
}

/** A command line as a person would type it. */
export function commandLine(command: string, args: readonly string[]): string {
  return [command, ...args].map((word) => (/^[\w./:=@%+,-]+$/.test(word) ? word : quote(word, 60))).join(' ');
}

/** Removes the indentation that all lines with text share. */
export function dedent(lines: readonly string[]): string[] {
  let margin = Infinity;
  for (const line of lines) {
    const indent = line.search(/[^ \t]/);
    if (indent >= 0) margin = Math.min(margin, indent);
  }
  return lines.map((line) => line.slice(margin));
}

/** Joins the non-empty blocks of a message with blank lines. */
export function paragraphs(...blocks: readonly (string | readonly string[])[]): string {
  return blocks
    .map((block) => (typeof block === 'string' ? block : block.join('\n')))
    .filter(Boolean)
    .join('\n\n');
}

/** Escapes text so that a RegExp matches it literally. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** Quotes one word for a POSIX shell. */
export const forShell = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
