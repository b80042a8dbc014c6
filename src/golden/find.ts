// Finds goldens in the text of a file, without running it.
import type { Grid } from '../grid/grid.js';
import type { Problem } from '../support/problem.js';
import { looksLikeGolden, normalizeGolden, parseGolden, type GoldenError } from './parse.js';

/** A golden as it stands in a file. It is parsed only when it is needed. */
export interface FoundGolden {
  /** Unique in its file, and the same after the golden is updated. Empty for a file that is one golden. */
  readonly name: string;
  /** The name without its number: the key or the test that holds it, perhaps among others. */
  readonly owner: string;
  readonly line: number;
  readonly text: string;
}

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/i;
const SNAP_FILE = /\.snap$/i;

const HEADER = /(?:^|[\s`"])(screen (?:v\d+ )?\d[\w ,]*)$/i;
const CONFLICT = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;
const SNAP_KEY = /^\ufeff?exports\[`((?:\\.|[^`\\])*)`\] = /;
/** `test.only('…'`, or the second call of `test.each(…)('…'`. */
const TEST_TITLE = /(?:(?<![.\w])(?:describe|test|it)(?:\.\w+)*\s*|[)`])\(\s*(['"`])((?:\\.|(?!\1)[^\\])*)\1\s*,/;
/** The end of a golden that is printed as a string, inside an object or as a key. */
const PRINTED_END = /^([└*].*[┘›])(?:"?,?\s*| => [^›]*)$/;
const LONGEST_LINE = 10_000;

const unescape = (text: string): string => text.replace(/\\([`\\$'"])/g, '$1');

/** Gives the `.snap` key that each line is under. It must be told of the lines in order. */
function keysOf(lines: readonly string[]): (index: number) => string {
  let key = 'snapshot';
  return (index) => {
    if (/^\ufeff?exports\[`/.test(lines[index]!)) {
      // A key holds the test's name, which may have several lines.
      const text = lines
        .slice(index, index + 20)
        .map((line) => line.slice(0, LONGEST_LINE))
        .join('\n');
      key = unescape(SNAP_KEY.exec(text)?.[1] ?? 'snapshot');
    }
    return key;
  };
}

/** As `keysOf`, for the titles of the test and its groups, which indentation nests. */
function titlesOf(lines: readonly string[]): (index: number) => string {
  let open: { indent: number; title: string }[] = [];
  return (index) => {
    const line = lines[index]!.slice(0, LONGEST_LINE).trimEnd();
    const title = TEST_TITLE.exec(line.endsWith('(') ? line + lines[index + 1]?.slice(0, LONGEST_LINE) : line)?.[2];
    const indent = line.search(/\S/);
    if (title !== undefined)
      open = [...open.filter((each) => each.indent < indent), { indent, title: unescape(title) }];
    return open.map((each) => each.title).join(' > ') || 'inline';
  };
}

/** The goldens in template strings, each named after the `.snap` key or the test above it. */
function findInCode(text: string, isSnap: boolean): FoundGolden[] {
  const lines = text.split(/\r\n|\r|\n/);
  const found: FoundGolden[] = [];
  const uses = new Map<string, number>();
  const ownerAt = isSnap ? keysOf(lines) : titlesOf(lines);
  for (let index = 0; index < lines.length; index++) {
    const owner = ownerAt(index);
    const header = HEADER.exec(lines[index]!.slice(0, LONGEST_LINE).trimEnd())?.[1];
    if (!header || !/^\s*(?:[┌│]|={7}|>{7})/.test(lines[index + 1] ?? '')) continue;
    const body = [header];
    const start = index;
    while (/^[ \t]*[┌│└*]/.test(lines[index + 1] ?? '') || CONFLICT.test(lines[index + 1] ?? '')) {
      const row = lines[++index]!.replace(/^[ \t]+/, '');
      const inside = /^(?:\\.|[^`\\])*/.exec(row)![0];
      const bare = inside.replace(PRINTED_END, '$1');
      body.push(unescape(bare));
      // The line may go on with the header of another golden.
      if (row.startsWith(' => ', bare.length)) index--;
      if (row.slice(bare.length).trim() !== '') break;
    }
    const use = uses.set(owner, (uses.get(owner) ?? 0) + 1).get(owner)!;
    found.push({
      name: isSnap && use === 1 ? owner : `${owner} ${isSnap ? `(${use})` : use}`,
      owner,
      line: start + 1,
      text: normalizeGolden(body.join('\n')),
    });
  }
  return found;
}

/** A file that is meant to be one golden. */
export const asOneGolden = (text: string): FoundGolden => ({ name: '', owner: '', line: 1, text });

/** The line of a file's first merge conflict, or 0. */
export const conflictLine = (text: string): number =>
  text.split(/\r\n|\r|\n/).findIndex((line) => /^<{7} /.test(line)) + 1;

/** Whether a file of this name can hold goldens among other text. Any other file counts only if it is one golden. */
export function holdsCode(path: string): boolean {
  return SNAP_FILE.test(path) || SOURCE_FILE.test(path);
}

export function findGoldens(path: string, text: string): FoundGolden[] {
  if (looksLikeGolden(text)) return [asOneGolden(text)];
  return holdsCode(path) && text.includes('─') ? findInCode(text, SNAP_FILE.test(path)) : [];
}

/** The grid of a golden. If it is damaged, that goes into `problems`, with the line in its file. */
export function readFound(found: FoundGolden, file: string, problems: Problem[]): Grid | undefined {
  try {
    return parseGolden(found.text);
  } catch (error) {
    const { line, reason } = error as GoldenError;
    problems.push({ file, line: found.line + line - 1, reason: `the golden is damaged: ${reason}` });
    return undefined;
  }
}
