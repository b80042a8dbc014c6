// Finds goldens in the text of a file, without running it.
import { type GoldenError, looksLikeGolden, normalizeGolden, parseGolden } from '../format/golden-parse.js';
import type { Grid } from '../grid/grid.js';
import type { Problem } from './cast.js';

/** A golden as it stands in a file. It is parsed only when it is needed. */
export interface Found {
  /** Unique in its file, and the same after the golden is updated. Empty for a file that is one golden. */
  readonly name: string;
  readonly line: number;
  readonly text: string;
}

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/i;
const SNAP_FILE = /\.snap$/i;

const HEADER = /(?:^|[\s`])(screen (?:v\d+ )?\d[\w ,]*)$/i;
const CONFLICT = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;
const SNAP_KEY = /^\ufeff?exports\[`((?:\\.|[^`\\])*)`\] = /;
const TEST_TITLE = /\b(?:test|it)(?:\.\w+)*\s*\(\s*(['"`])((?:\\.|(?!\1)[^\\])*)\1/;

const unescape = (text: string): string => text.replace(/\\([`\\$'"])/g, '$1');

/** The goldens in template strings, each named after the `.snap` key or the test above it. */
function findInCode(text: string, isSnap: boolean): Found[] {
  const lines = text.split(/\r\n|\r|\n/);
  const found: Found[] = [];
  const uses = new Map<string, number>();
  let title = isSnap ? 'snapshot' : 'inline';
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!.slice(0, 10_000).trimEnd();
    const name = isSnap ? SNAP_KEY.exec(line)?.[1] : TEST_TITLE.exec(line)?.[2];
    if (name !== undefined) title = unescape(name);
    const header = HEADER.exec(line)?.[1];
    if (!header || !/^\s*(?:┌|={7}|>{7})/.test(lines[index + 1] ?? '')) continue;
    const [body, start] = [[header], index];
    while (/^[ \t]*[┌│└*]/.test(lines[index + 1] ?? '') || CONFLICT.test(lines[index + 1] ?? '')) {
      const row = lines[++index]!.replace(/^[ \t]+/, '');
      const inside = /^(?:\\.|[^`\\])*/.exec(row)![0];
      // Inside a printed object, a comma follows the last line.
      body.push(unescape(inside).replace(/([┘›]),\s*$/, '$1'));
      if (inside !== row) break;
    }
    const use = uses.set(title, (uses.get(title) ?? 0) + 1).get(title)!;
    found.push({
      name: isSnap && use === 1 ? title : `${title} ${isSnap ? `(${use})` : use}`,
      line: start + 1,
      text: normalizeGolden(body.join('\n')),
    });
  }
  return found;
}

/** Whether a file of this name can hold goldens among other text. Any other file counts only if it is one golden. */
export function holdsCode(path: string): boolean {
  return SNAP_FILE.test(path) || SOURCE_FILE.test(path);
}

export function findGoldens(path: string, text: string): Found[] {
  if (looksLikeGolden(text)) return [{ name: '', line: 1, text }];
  return holdsCode(path) && text.includes('┌─') ? findInCode(text, SNAP_FILE.test(path)) : [];
}

/** The grid of a golden. If it is damaged, that goes into `problems`, with the line in its file. */
export function readFound(found: Found, file: string, problems: Problem[]): Grid | undefined {
  try {
    return parseGolden(found.text);
  } catch (error) {
    const { line, reason } = error as GoldenError;
    problems.push({ file, line: found.line + line - 1, reason: `the golden is damaged: ${reason}` });
    return undefined;
  }
}
