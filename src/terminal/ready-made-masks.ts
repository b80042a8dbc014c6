// The ready-made masks. Goldens depend on what these match, so change a released pattern only where it matched just
// part of a value.
import { existsSync, realpathSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { dirname, resolve, win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ReplaceMask } from '../screen/masks/mask.js';
import { WORD_WRAP } from '../screen/search/wrapped-text.js';
import { escapeRegExp } from '../support/text.js';
import { rule } from '../support/validate.js';

function readyMade(source: string, replace: string, flags: string = ''): ReplaceMask {
  return Object.freeze({ pattern: new RegExp(source, flags), replace, flow: true, fixGaps: true });
}

const IN_THOUSANDS = String.raw`\d{1,3}(?:[,._'\u00a0\u202f]\d{3})+(?:[.,]\d+)?`;
const NUMBER = String.raw`(?:${IN_THOUSANDS}|\d+(?:[.,]\d+)?(?:e[-+]?\d+)?|\.\d+) ?`;
const DAYS = `${NUMBER}(?:days?|d),? ?`;
const HOURS = `(?:${DAYS})?${NUMBER}(?:hours?|hrs?|h)`;
const MINUTES = `${NUMBER}(?:minutes?|mins?|m)`;
const SECONDS = `${NUMBER}(?:(?:milli|micro|nano)?seconds?|secs?|[mµμun]?s)`;
const DURATION = String.raw`<?(?<![\w.])(?:(?:${HOURS} ?)?(?:${MINUTES} ?)?${SECONDS}|(?:${HOURS} ?)?${MINUTES}|${HOURS})\b`;

const CLOCK = String.raw`[0-2]?\d:[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?`;
const TIME = String.raw`(?:(?<![\w.:])|(?<=[\d>]T))${CLOCK}(?:[ \u202f]?[AaPp](?:[Mm]\b|\.[Mm]\.)|Z\b|[+-]\d\d:?\d\d)?(?!:?\d)`;

const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)';
const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const IN_DIGITS = String.raw`\d{4}-\d\d-\d\d|\d{4}/\d\d?/\d\d?|\d\d?/\d\d?/(?:\d\d){1,2}|\d\d?\.\d\d?\.\d{4}`;
const DAY = String.raw`\d\d?(?:(?:st|nd|rd|th)\b)?`;
// `ls -l` pads a year to the width of a time.
const YEAR = String.raw`(?:,? \d{4}|,? {2}(?:19|20)\d\d)`;
// A number before a month may be a file's size, so with the day first, the year must follow.
const IN_WORDS = String.raw`(?:${WEEKDAY},? +)?(?:${MONTH} +${DAY}(?:${YEAR})?|${DAY} ${MONTH}${YEAR})`;
const YEAR_AFTER_TIME = String.raw`\d{4}(?<=${MONTH} {1,2}\d\d? \d\d:\d\d:\d\d (?:[A-Z]{3,5} )?\d{4})`;
const DATE = String.raw`(?<![\w.])(?:${IN_DIGITS}|${IN_WORDS}|${YEAR_AFTER_TIME})(?!\d)`;

// Any word may follow a version in a file's name, so only the usual labels count as a part of it.
const LABEL = '(?:alpha|beta|rc|dev|pre|preview|next|canary|nightly|SNAPSHOT)';
const PRERELEASE = String.raw`-(?:${LABEL}\d*|\d+)(?:\.\d+)*\b(?:[.-](?:${LABEL}\d*|g?(?=[a-f]*\d)[\da-f]{7,40})(?:\.\d+)*\b)*`;
// Python writes `1.2.3rc1.dev0`, and OpenSSH `9.2.1p1`.
const ATTACHED = String.raw`(?:(?:a|b|p|${LABEL})\d+\b)?(?:\.(?:post|dev)\d+\b)*`;
const BUILD = String.raw`\+[\dA-Za-z]+(?:\.\d+)*`;
const SUFFIX = `(?:${PRERELEASE}|${ATTACHED})(?:${BUILD})?`;
const THREE_PARTS = String.raw`(?:(?<![\w.])|(?<=\bv))\d+\.\d+\.\d+`;
const VERSION = String.raw`(?:${THREE_PARTS}|(?<=\bv)\d+\.\d+)(?!\.?\d)${SUFFIX}`;

const UUID = String.raw`(?<![\da-fA-F])[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}(?![\da-fA-F])`;

const HOST = String.raw`localhost|\d\.\d{1,3}\.\d{1,3}\.\d{1,3}|\[[\da-f:]{2,39}\]|::|://[\w.-]{1,253}`;
const PORT = String.raw`(?<=(?:${HOST}):|\b(?:[Pp]ort|PORT)[:= ] {0,40})\d{1,5}\b`;

// Adjacent Braille cells are a chart, not a spinner.
const FRAME = '[⠁-⣿◐-◓◴-◷◜-◡✶-✺]';
const SPINNER = `(?<![⠀-⣿]|${FRAME})${FRAME}(?![⠀-⣿]|${FRAME})`;

const PLACE = String.raw`[A-Za-z>\]]:\d+(?::\d+\)?|\))|\((?:<anonymous>|index \d+|native|Native Method|Unknown Source)\)`;
const CALL = String.raw`at [^\n│]{1,500}?(?:${PLACE})(?= *(?:[│┃║|{]|$))`;
const OMISSION = String.raw`\.\.\. \d+ (?:more|lines matching cause stack trace \.\.\.)|\[Previous line repeated \d+ more times?\]`;

/**
 * Python indents source lines further than their `File` line, but not the exception. `indent` names a capture group.
 */
function stackFrame(indent: string): string {
  const file = String.raw`(?<=(?:^|[│┃║|])(?<${indent}> {0,40}))File "[^"\n]{1,500}", line \d+(?:, in \S+)?`;
  const sourceLine = String.raw`[ │┃║|]*\n(?: *[│┃║|])?\k<${indent}> {2}[^\n│]*[^\s│|]`;
  return `(?:${CALL}|${file}(?:${sourceLine})*|${OMISSION})`;
}

const STACK = String.raw`\b(?=at |File )(?<=(?:^|[│┃║|]) {0,40})${stackFrame('first')}(?:${WORD_WRAP}${stackFrame('next')})*`;

const isWindowsPath = (text: string): boolean => /^(?:[A-Za-z]:|\\)\\/.test(text);

/**
 * The ways to write a folder's path, longest first: as given, with symlinks resolved, as in a URL, and as in a quoted
 * string on Windows.
 */
function spellingsOf(folder: string): string[] {
  const absolute = isWindowsPath(folder) ? win32.resolve(folder) : resolve(folder);
  const paths = existsSync(absolute) ? [absolute, realpathSync(absolute)] : [absolute];
  const spellings = paths.flatMap((path) => [path, path.replaceAll('\\', '/'), pathToFileURL(path).pathname]);
  const quoted = paths.filter(isWindowsPath).map((path) => path.replaceAll('\\', '\\\\'));
  return [...new Set([...spellings, ...quoted])].sort((a, b) => b.length - a.length);
}

const assertFolder = rule(
  'the path of a folder below the root',
  (value) => typeof value === 'string' && value !== '' && dirname(resolve(value)) !== resolve(value),
);

const assertName = rule('a word', (value) => typeof value === 'string' && /^[^\s\p{Cc}]+$/u.test(value));

/** A slash after one of these continues another path. A flag such as `-I` does not count. */
const END_OF_A_NAME = String.raw`[\p{L}\p{N}_.~*)\]}-]|<\w+>`;
const PATH_START = String.raw`(?:(?<!${END_OF_A_NAME}|\w:/)|(?<=(?:^|\s)-[A-Za-z]|file:/))`;
const PATH_END = String.raw`(?![\p{L}\p{N}_-]|[.@+]\w)`;

const WINDOWS_NAME = String.raw`[^\s\\/:*?"'<>|]{1,255}`;

/** Each separator in the rest of a path that starts with one of the folders. */
function backslashesAfter(folders: string): RegExp {
  return new RegExp(String.raw`(?=\\)(?<=(?:${folders})(?:[\\/]{1,2}${WINDOWS_NAME}){0,99})\\{1,2}`, 'u');
}

function folderMask(start: string, folder: string, name: string): ReplaceMask {
  const spellings = spellingsOf(folder);
  const folders = spellings.map(escapeRegExp).join('|');
  const mask = readyMade(`${start}(?:${folders})${PATH_END}`, /^<.*>$/.test(name) ? name : `<${name}>`, 'u');
  return spellings.some(isWindowsPath) ? Object.freeze({ ...mask, backslashes: backslashesAfter(folders) }) : mask;
}

/** @internal As `masks.path`, for a folder whose random name cannot be a part of another path. */
export const tempFolderMask = (folder: string, name: string): ReplaceMask => folderMask('', folder, name);

function path(folder: string, name: string): ReplaceMask {
  assertFolder(folder, 'masks.path: the folder');
  assertName(name, 'masks.path: the name');
  return folderMask(PATH_START, folder, name);
}

/** For a user with no name, programs show the uid. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}

/** A name is often in a status bar whose other end is right-aligned, so the widest gap absorbs the change in length. */
function nameMask(names: readonly string[], replace: string): ReplaceMask {
  const spellings = names.map(escapeRegExp).join('|');
  return {
    pattern: new RegExp(String.raw`(?<![\p{L}\p{N}_.<-])(?:${spellings})(?![\p{L}\p{N}_-]|\.\w)`, 'u'),
    replace,
    gap: 'widest',
  };
}

/** Masks for common values. A golden is the same for a value of any length: in text, a padded column or a box. */
export interface Masks {
  /** `7ms`, `1.25 s` and `1m 30s` become `<duration>`. */
  readonly duration: ReplaceMask;
  /** `9:05`, `09:05:59.123Z` and `9:05 PM` become `<time>`. */
  readonly time: ReplaceMask;
  /** `2026-01-31`, `1/31/2026` and `Sat Jan 31 2026` become `<date>`. */
  readonly date: ReplaceMask;
  /** `1.2.3` and `10.0.0-beta.1` become `<version>`. */
  readonly version: ReplaceMask;
  /** A UUID becomes `<uuid>`. */
  readonly uuid: ReplaceMask;
  /** The number in `localhost:5173` and in `port 80` becomes `<port>`. */
  readonly port: ReplaceMask;
  /** One frame of a spinner of dots, circles, arcs or stars becomes `<spinner>`. */
  readonly spinner: ReplaceMask;
  /** All frames of a stack trace from Node, Python or Java become one `<stack>`. */
  readonly stack: ReplaceMask;
  /** The name of the user who runs the tests becomes `<user>`, wherever it appears as a word. */
  readonly user: ReplaceMask;
  /** The name of this machine, whole or up to its first dot, becomes `<host>`. */
  readonly host: ReplaceMask;
  /** A folder's absolute path becomes `<name>`, also at the start of a longer path, whose `\` then become `/`. */
  readonly path: (folder: string, name: string) => ReplaceMask;
}

/**
 * The ready-made masks.
 *
 * @example
 * await expect(run.transcript).toMatchScreenSnapshot({ mask: [masks.duration, masks.path(process.cwd(), 'root')] });
 */
export const masks: Masks = Object.freeze({
  duration: readyMade(DURATION, '<duration>'),
  time: readyMade(TIME, '<time>'),
  date: readyMade(DATE, '<date>'),
  version: readyMade(VERSION, '<version>'),
  uuid: readyMade(UUID, '<uuid>'),
  port: readyMade(PORT, '<port>'),
  spinner: readyMade(SPINNER, '<spinner>'),
  stack: readyMade(STACK, '<stack>'),
  get user() {
    return nameMask([userName()], '<user>');
  },
  get host() {
    return nameMask([hostname(), hostname().replace(/\..*/, '')], '<host>');
  },
  path,
});
