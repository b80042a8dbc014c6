// Finds goldens in the text of a file, without running it.
import type { Content } from '../../screen/cells/content.js';
import { IMAGE_LINE_START } from '../../screen/golden/parse-images.js';
import { TRANSCRIPT_HEADER } from '../../screen/golden/parse-transcript.js';
import { type GoldenError, looksLikeGolden, normalizeGolden, parseGolden } from '../../screen/golden/parse.js';
import { extractGolden, isPictureGolden } from '../../screen/golden/picture-text.js';
import { itemAt } from '../../support/collections.js';
import type { Problem } from '../../support/problem.js';
import { mayHoldGolden } from './signs.js';
import { snapKeysByLine } from './snap-entries.js';

/** A golden's text as found in a file. It is parsed only when needed. */
export interface FoundGolden {
  /** Unique in its file, and the same after the golden is updated. Empty for a file that is one golden. */
  readonly name: string;
  /** The test that the golden belongs to, which may have others. In a `.snap` file, the key without its number. */
  readonly owner: string;
  readonly line: number;
  readonly text: string;
}

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/i;
export const isSnapFile = (path: string): boolean => /\.snap$/i.test(path);

const HEADER = /(?:^|[\s`"])(screen (?:v\d+ )?\d[\w ,#-]*)$/i;
const TRANSCRIPT_IN_CODE = new RegExp(`(^|[\\s\`"])(${TRANSCRIPT_HEADER})(\`[;),]*)?$`, 'i');
const CONFLICT = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;
/** `test.only('…'`, or the second call of `test.each(…)('…'`. */
const TEST_TITLE = /(?:(?<![.\w])(?:describe|test|it)(?:\.\w+)*\s*|[)`])\(\s*(['"`])((?:\\.|(?!\1)[^\\])*)\1\s*,/;
/** The end of a golden that is printed as a string, inside an object or as a key. */
const PRINTED_END = /^([└*].*[┘›]|image .*[\da-f]{12})(?:"?,?\s*| => [^›]*)$/;
const LINE_OF_A_SCREEN = new RegExp(`^[ \\t]*(?:[┌│└*]|${IMAGE_LINE_START})`);
const LINE_OF_A_TRANSCRIPT = new RegExp(`^[ \\t]*(?:[│├]|${IMAGE_LINE_START})`);
const MOST_LINE_CHARACTERS = 10_000;

const unescape = (text: string): string => text.replace(/\\([`\\$'"])/g, '$1');

/** Returns a function that finds the `.snap` key that a line is under. Call that function with the lines in order. */
function keysOf(lines: readonly string[]): (index: number) => string {
  const keys = snapKeysByLine(lines);
  let key = 'snapshot';
  return (index) => {
    key = keys.get(index) ?? key;
    return key;
  };
}

/** Like `keysOf`, for the titles of a test and its `describe` blocks. Nesting is inferred from indentation. */
function titlesOf(lines: readonly string[]): (index: number) => string {
  let open: { indent: number; title: string }[] = [];
  return (index) => {
    const line = itemAt(lines, index).slice(0, MOST_LINE_CHARACTERS).trimEnd();
    const title = TEST_TITLE.exec(
      line.endsWith('(') ? line + lines[index + 1]?.slice(0, MOST_LINE_CHARACTERS) : line,
    )?.[2];
    const indent = line.search(/\S/);
    if (title !== undefined) {
      open = [...open.filter((each) => each.indent < indent), { indent, title: unescape(title) }];
    }
    return open.map((each) => each.title).join(' > ') || 'inline';
  };
}

/** The lines of a golden below its header, and the index of its last line that no other golden shares. */
interface Body {
  readonly body: string[];
  readonly lastIndex: number;
}

function readBody(lines: readonly string[], headerIndex: number): Body {
  const body: string[] = [];
  for (let index = headerIndex + 1; ; index++) {
    const line = lines[index] ?? '';
    if (!LINE_OF_A_SCREEN.test(line) && !CONFLICT.test(line)) return { body, lastIndex: index - 1 };
    const unindented = line.replace(/^[ \t]+/, '');
    const inTemplate = /^(?:\\.|[^`\\])*/.exec(unindented)?.[0] ?? '';
    const content = inTemplate.replace(PRINTED_END, '$1');
    body.push(unescape(content));
    const rest = unindented.slice(content.length);
    // In a printed Map, the line goes on with the header of another golden.
    if (rest.startsWith(' => ')) return { body, lastIndex: index - 1 };
    if (rest.trim() !== '') return { body, lastIndex: index };
  }
}

/** The lines of a transcript below its header. `isQuoted` means it was printed as a string and ends in a quote. */
function readTranscriptBody(lines: readonly string[], headerIndex: number, isQuoted: boolean): Body {
  const body: string[] = [];
  let index = headerIndex + 1;
  for (; LINE_OF_A_TRANSCRIPT.test(lines[index] ?? '') || CONFLICT.test(lines[index] ?? ''); index++) {
    const line = itemAt(lines, index).replace(/^[ \t]+/, '');
    const templateEnd = line.replace(/\\./g, '__').indexOf('`');
    body.push(unescape(templateEnd < 0 ? line : line.slice(0, templateEnd)));
    if (templateEnd >= 0) break;
  }
  const last = body.pop();
  if (last !== undefined) body.push(isQuoted ? last.replace(/",?\s*$/, '') : last);
  return { body, lastIndex: headerIndex + body.length };
}

/** The golden whose header is on this line, if there is one. */
function goldenAt(lines: readonly string[], index: number): (Body & { header: string }) | undefined {
  const line = itemAt(lines, index).slice(0, MOST_LINE_CHARACTERS).trimEnd();
  const next = lines[index + 1] ?? '';
  const header = HEADER.exec(line)?.[1];
  if (header && /^\s*(?:[┌│]|={7}|>{7})/.test(next)) return { header, ...readBody(lines, index) };
  const [, opening, transcript, closing] = TRANSCRIPT_IN_CODE.exec(line) ?? [];
  if (transcript === undefined) return undefined;
  if (closing) return opening === '`' ? { header: transcript, body: [], lastIndex: index } : undefined;
  if (!/^\s*(?:[│├└`]|[=<>]{7})/.test(next)) return undefined;
  return { header: transcript, ...readTranscriptBody(lines, index, opening === '"') };
}

/** `use` numbers the goldens under one title, from 1. A `.snap` key already has its own number. */
function nameOf(title: string, use: number, isSnap: boolean): string {
  if (!isSnap) return `${title} ${use}`;
  return use === 1 ? title : `${title} (${use})`;
}

/** The goldens in template strings, each named after the `.snap` key or the test above it. */
export function findInCode(text: string, isSnap: boolean): FoundGolden[] {
  const lines = text.split(/\r\n|\r|\n/);
  const found: FoundGolden[] = [];
  const uses = new Map<string, number>();
  const titleAt = isSnap ? keysOf(lines) : titlesOf(lines);
  for (let index = 0; index < lines.length; index++) {
    const title = titleAt(index);
    const located = goldenAt(lines, index);
    if (!located) continue;
    const { header, body, lastIndex } = located;
    const use = (uses.get(title) ?? 0) + 1;
    uses.set(title, use);
    const golden = normalizeGolden([header, ...body].join('\n'));
    const owner = isSnap ? title.replace(/ \d+$/, '') : title;
    found.push({ name: nameOf(title, use, isSnap), owner, line: index + 1, text: golden });
    index = lastIndex;
  }
  return found;
}

/** A file that is meant to be one golden. */
export function asOneGolden(text: string): FoundGolden {
  return { name: '', owner: '', ...(isPictureGolden(text) ? extractGolden(text) : { line: 1, text }) };
}

/** Whether a file that starts with this text is meant to be one golden, as text or as a picture. */
export const isGoldenFile = (text: string): boolean => looksLikeGolden(text) || isPictureGolden(text);

/** The line of a file's first merge conflict, or 0. */
export const conflictLine = (text: string): number =>
  text.split(/\r\n|\r|\n/).findIndex((line) => /^<{7} /.test(line)) + 1;

/** Whether a file of this name can hold goldens among other text. Any other file counts only if it is one golden. */
export function holdsCode(path: string): boolean {
  return isSnapFile(path) || SOURCE_FILE.test(path);
}

export function findGoldens(path: string, text: string): FoundGolden[] {
  if (isGoldenFile(text)) return [asOneGolden(text)];
  return holdsCode(path) && mayHoldGolden(text) ? findInCode(text, isSnapFile(path)) : [];
}

/** Parses a golden. If it is damaged, adds a problem with its line in the file to `problems`. */
export function readFound(found: FoundGolden, file: string, problems: Problem[]): Content | undefined {
  try {
    return parseGolden(found.text);
  } catch (error) {
    const { line, reason } = error as GoldenError;
    problems.push({ file, line: found.line + line - 1, reason: `the golden is damaged: ${reason}` });
    return undefined;
  }
}
