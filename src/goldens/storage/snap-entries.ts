// The entries of a `.snap` file, as ranges of its text.
import type { SourceRange } from './inline-calls.js';

/** The range includes the line break that ends the entry. */
export interface SnapEntry extends SourceRange {
  readonly key: string;
  readonly value: string;
}

const TEMPLATE = '`([^`\\\\]*(?:\\\\[^][^`\\\\]*)*)`';
const KEY = `(?<=^\ufeff?)exports\\[${TEMPLATE}\\] = `;
const ENTRY = new RegExp(`${KEY}${TEMPLATE};(?:\\r?\\n)?`, 'gm');

const unescape = (text: string): string => text.replace(/\\([`\\$])/g, '$1');

export function snapEntriesOf(text: string): SnapEntry[] {
  return Array.from(text.matchAll(ENTRY), ({ 0: whole, 1: key = '', 2: value = '', index: start }) => ({
    start,
    end: start + whole.length,
    key: unescape(key),
    value: unescape(value),
  }));
}

/** The key of each entry by the index of its first line, even where a merge conflict has damaged the value. */
export function snapKeysByLine(lines: readonly string[]): Map<number, string> {
  const keys = new Map<number, string>();
  const text = lines.join('\n');
  let line = 0;
  let counted = 0;
  for (const { 1: key = '', index } of text.matchAll(new RegExp(KEY, 'gm'))) {
    line += text.slice(counted, index).split('\n').length - 1;
    counted = index;
    keys.set(line, unescape(key));
  }
  return keys;
}
