// Finds goldens that a test can check, but that are stored where a diff does not read them.
import { findGoldens, findInCode, type FoundGolden, holdsCode, SOURCE_FILE } from '../../../goldens/storage/find.js';
import { INLINE_MATCHER } from '../../../goldens/storage/inline-calls.js';
import type { ChangedFile } from './changed-files.js';

interface Unread {
  readonly line: number;
  readonly reason: string;
}

export const PROSE_FILE = /\.(?:mdx?|markdown|rst|adoc|html?)$/i;
const HEADER = String.raw`(?:screen (?:v\d+ )?\d+x\d+|transcript (?:v\d+ )?(?:exit|signal|running))[\w ,#-]*`;
/** Matches a header that ends in `\n` or a quote, the rest of its line, and the strings that continue it. */
const IN_QUOTES = new RegExp(String.raw`${HEADER}(?:\\[rn]|['"]).*(?:\s*\n[\s+]*['"].*)*`, 'g');

type Located = Pick<FoundGolden, 'line' | 'text'>;

/** The inline matcher also takes a golden in quotes, with `\n` between its lines. */
function goldensInQuotes(source: string): Located[] {
  if (!source.includes(INLINE_MATCHER)) return [];
  const lineAt = (index: number): number => source.slice(0, index).split('\n').length;
  return Array.from(source.matchAll(IN_QUOTES), ({ 0: text, index }) => ({ text, line: lineAt(index) }));
}

function firstChange(
  { before, after }: ChangedFile,
  find: (text: string) => Located[],
  reason: string,
): Unread | undefined {
  const old = find(before);
  const current = find(after);
  const changed = current.find(({ text }, index) => text !== old[index]?.text);
  if (!changed && old.length === current.length) return undefined;
  return { line: changed?.line ?? 1, reason };
}

function goldenInPlainString(file: ChangedFile): Unread | undefined {
  if (!SOURCE_FILE.test(file.path)) return undefined;
  const reason = 'a golden in a plain string has changed. See git diff, and write it as a template';
  return firstChange(file, goldensInQuotes, reason);
}

/** Finds a changed golden inside other text, as in a file snapshot of an object. */
function goldenAmongOtherText(file: ChangedFile): Unread | undefined {
  const { path, before, after } = file;
  if (holdsCode(path) || PROSE_FILE.test(path)) return undefined;
  if ([before, after].some((text) => findGoldens(path, text).length > 0)) return undefined;
  return firstChange(file, (text) => findInCode(text, false), 'a golden among other text has changed. See git diff');
}

/** The first change to a golden of this file that a diff will not show. */
export function findUnread(file: ChangedFile): Unread | undefined {
  if (file.unread !== undefined) return { line: 1, reason: file.unread };
  return goldenInPlainString(file) ?? goldenAmongOtherText(file);
}
