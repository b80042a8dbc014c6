// The entries of a `.snap` file, as ranges of its text.
import type { SourceRange } from './inline-calls.js';

/** The range holds the line break that ends the entry. */
export interface SnapEntry extends SourceRange {
  readonly key: string;
  readonly value: string;
}

const TEMPLATE = '`([^`\\\\]*(?:\\\\[^][^`\\\\]*)*)`';
const ENTRY = new RegExp(`(?<=^\ufeff?)exports\\[${TEMPLATE}\\] = ${TEMPLATE};(?:\\r?\\n)?`, 'gm');

const unescape = (text: string): string => text.replace(/\\([`\\$])/g, '$1');

export function snapEntriesOf(text: string): SnapEntry[] {
  return Array.from(text.matchAll(ENTRY), ({ 0: whole, 1: key = '', 2: value = '', index: start }) => ({
    start,
    end: start + whole.length,
    key: unescape(key),
    value: unescape(value),
  }));
}
