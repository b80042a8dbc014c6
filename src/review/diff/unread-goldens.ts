// Goldens that a test can check, but that stand where a diff does not read them.
import { findGoldens, findInCode, holdsCode, SOURCE_FILE } from '../../goldens/find.js';
import { INLINE_MATCHER } from '../../goldens/inline-calls.js';
import type { ChangedFile } from './changed-files.js';

interface Unread {
  readonly line: number;
  readonly reason: string;
}

const PROSE_FILE = /\.(?:mdx?|markdown|rst|adoc|html?)$/i;
const HEADER = String.raw`(?:screen \d+x\d+|transcript (?:exit|signal|running))[\w ,]*`;
/** A header that `\n` or a quote ends, the rest of its line, and the strings that go on from there. */
const IN_QUOTES = new RegExp(String.raw`${HEADER}(?:\\[rn]|['"]).*(?:\s*\n[\s+]*['"].*)*`, 'g');

const quotedGoldensOf = (text: string): RegExpExecArray[] =>
  text.includes(INLINE_MATCHER) ? [...text.matchAll(IN_QUOTES)] : [];

/** The inline matcher also takes a golden in quotes, with `\n` between its lines. */
function goldenInPlainString({ path, before, after }: ChangedFile): Unread | undefined {
  if (!SOURCE_FILE.test(path)) return undefined;
  const old = quotedGoldensOf(before);
  const current = quotedGoldensOf(after);
  const changed = current.find(([text], index) => text !== old[index]?.[0]);
  if (!changed && old.length === current.length) return undefined;
  const line = after.slice(0, changed?.index ?? 0).split('\n').length;
  return { line, reason: 'a golden in a plain string has changed. See git diff, and write it as a template' };
}

/** As in a file snapshot of an object. */
function goldenAmongOtherText({ path, before, after }: ChangedFile): Unread | undefined {
  if (holdsCode(path) || PROSE_FILE.test(path)) return undefined;
  if ([before, after].some((text) => findGoldens(path, text).length > 0)) return undefined;
  const old = findInCode(before, false);
  const current = findInCode(after, false);
  const changed = current.find(({ text }, index) => text !== old[index]?.text);
  if (!changed && old.length === current.length) return undefined;
  return { line: changed?.line ?? 1, reason: 'a golden among other text has changed. See git diff' };
}

/** The first change to a golden of this file that a diff will not show. */
export function findUnread(file: ChangedFile): Unread | undefined {
  if (file.unread !== undefined) return { line: 1, reason: file.unread };
  return goldenInPlainString(file) ?? goldenAmongOtherText(file);
}
