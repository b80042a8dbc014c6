// What a program printed as it ended, read from its raw output. A screen may have wrapped, cut or dropped that text.
import stripAnsi from 'strip-ansi';

/** A paint moves the cursor, erases, or switches screens. A message does none of that. */
const PAINTING = /\x1b\[[\d;]*[@A-HJKLMPSTX`dfr]|\x1b\[\?(?:25|47|1047|1049|2026)[hl]|\x1b[78Mc]/;
/** What strip-ansi leaves: keypad modes, character sets, keyboard protocols and control characters. */
const OTHER_CODES = /\x1b(?:[=>]|[()].|\[[<>=?][\d;]*[a-z])|[\0-\x08\x0b-\x1a\x1c-\x1f]/g;
const LAST_CHARACTERS = 64_000;
/** In a narrower window, a program that wraps its own report breaks it within words. */
export const NARROWEST_READABLE_COLS = 13;

/** How the runtimes of Rust, Go, Python, Node, Java, Ruby, C and C++ report a bug. */
const SIGNS_OF_CRASH: readonly RegExp[] = [
  /panicked at|has overflowed its stack/,
  /^(?:panic|fatal error): |Caught panic|^goroutine \d+ \[/m,
  /Traceback \(most recent call last\)/,
  /^\s+(?:at|from) .+:\d+/m,
  /^[\w.]+(?:Error|Exception)\b.*:/m,
  /Assertion .*failed|terminate called|Segmentation fault|core dumped/,
  /\b(?:malloc|free|realloc|munmap_chunk)\(\): |double free|corrupted (?:size|double-linked)|\*\*\* .+ detected \*\*\*/,
];

const LEAVES_FULL_SCREEN = /\x1b\[\?(?:47|1047|1049)l/;
const START_OF_A_REPORT = /Traceback \(most recent call last\)|Caught panic|panicked at/;

/** Whether a program has left its full screen to report a crash. Textual and Bubble Tea may then still exit with 0. */
export function leavesScreenToReportCrash(output: string): boolean {
  const [, ...afterLeaving] = output.split(LEAVES_FULL_SCREEN);
  return afterLeaving.some((piece) => START_OF_A_REPORT.test(plainTextOf(piece)));
}

export const looksLikeCrash = (text: string): boolean => SIGNS_OF_CRASH.some((sign) => sign.test(text));

const NAMES_AN_ERROR = /^[\w.]*(?:Error|Exception)\b.*:|^(?:panic|fatal error): /;

/** The line of a report that names its error. Of a chain of errors, Python prints the one that ended the program last. */
export const errorLineIn = (report: readonly string[]): string | undefined =>
  report.findLast((line) => NAMES_AN_ERROR.test(line));

const isReport = (piece: string): boolean => piece.includes('\n') && looksLikeCrash(piece);

function plainTextOf(piece: string): string {
  return stripAnsi(piece.replace(OTHER_CODES, '')).replaceAll('\x1b', '');
}

/** Undoes the wrapping that a program has done itself, also within a box. `gap` follows a line that is not full. */
export function joinFullLines(lines: readonly string[], cols: number, gap: string): string[] {
  const pieces = lines.map((line) => {
    if (/^[\u2500-\u257f]+$/.test(line)) return '\n';
    const text = /^[│┃║] ?(.*?) ?[│┃║]$/.exec(line)?.[1] ?? line;
    return line.length >= cols ? text : text + gap;
  });
  return pieces.join('').split('\n');
}

function unwrapped(piece: string, cols: number): string {
  const lines = piece.split('\n');
  const isWrapped = cols < NARROWEST_READABLE_COLS && lines.length > 2 && lines.every((line) => line.length <= cols);
  if (!isWrapped || !lines.some((line) => line.length === cols)) return piece;
  return `${joinFullLines(lines, cols, ' ').join('\n').replace(/ +/g, ' ')}\n`;
}

/** The last report of a crash, or else a message that ends the output. Without either, there are no lines. */
export function lastWordsIn(output: string, cols: number): string[] {
  const pieces = output
    .slice(-LAST_CHARACTERS)
    .split(PAINTING)
    .map((piece) => unwrapped(plainTextOf(piece), cols))
    .filter((piece) => piece.trim() !== '');
  const lastReport = pieces.findLastIndex(isReport);
  // A program may restore its terminal in the middle of a report.
  const start =
    lastReport < 0 ? -1 : pieces.findLastIndex((piece, index) => index < lastReport && !isReport(piece)) + 1;
  const message = pieces.slice(start).filter((piece) => /\S.*\n/.test(piece));
  const text = message.join('').trim();
  return text === '' ? [] : text.split('\n').map((line) => line.replaceAll('\t', '    ').trimEnd());
}
