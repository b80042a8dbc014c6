// The inline matcher also takes a golden in quotes, with `\n` between its lines. A diff reads only templates.
import { SOURCE_FILE } from '../../goldens/find.js';
import { INLINE_MATCHER } from '../../goldens/inline-calls.js';
import type { ChangedFile } from './changed-files.js';

const HEADER = String.raw`(?:screen \d+x\d+|transcript (?:exit|signal|running))[\w ,]*`;
/** A header that `\n` or a quote ends, the rest of its line, and the strings that go on from there. */
const IN_QUOTES = new RegExp(String.raw`${HEADER}(?:\\[rn]|['"]).*(?:\s*\n[\s+]*['"].*)*`, 'g');

const quotedGoldensOf = (text: string): RegExpExecArray[] =>
  text.includes(INLINE_MATCHER) ? [...text.matchAll(IN_QUOTES)] : [];

/** The first such golden of a test file that has changed, come or gone. */
export function goldenInPlainString({
  path,
  before,
  after,
}: ChangedFile): { line: number; reason: string } | undefined {
  if (!SOURCE_FILE.test(path)) return undefined;
  const old = quotedGoldensOf(before);
  const current = quotedGoldensOf(after);
  const changed = current.find(([text], index) => text !== old[index]?.[0]);
  if (!changed && old.length === current.length) return undefined;
  const line = after.slice(0, changed?.index ?? 0).split('\n').length;
  return { line, reason: 'a golden in a plain string has changed. See git diff, and write it as a template' };
}
