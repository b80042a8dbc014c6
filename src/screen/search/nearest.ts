import { itemAt } from '../../support/collections.js';
import { closestPart } from '../../support/similar.js';
import type { Row } from '../cells/grid.js';
import type { TextNeedle } from './marker.js';

/** Only the end of a long transcript is searched, so that a hint does not take seconds. */
const MOST_ROWS = 20_000;

/** The longest stretch of plain text in a pattern, which is the best guess at what its author expects to see. */
function literalPart(pattern: RegExp): string {
  const plain = pattern.source
    .replace(/\[(?:\\.|[^\]\\])*\]|\{[\d,]*\}|\\[a-zA-Z]/g, '\n')
    .replace(/\\(.)|[$^.*+?()|]/g, (_, char?: string) => char ?? '\n');
  return plain.split('\n').reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** The text on screen that is most like a marker, if any is close. */
export function nearest(rows: readonly Row[], needle: TextNeedle): { row: number; text: string } | undefined {
  const literal = typeof needle === 'string' ? itemAt(needle.trim().split('\n'), 0) : literalPart(needle);
  const wanted = literal.slice(0, 100).toLowerCase();
  let best: { row: number; text: string } | undefined;
  let limit = wanted.length * 0.4;
  for (let row = Math.max(rows.length - MOST_ROWS, 0); row < rows.length; row++) {
    const { text } = itemAt(rows, row);
    if (text === '' || wanted === '') continue;
    const { start, end, distance } = closestPart(wanted, text.toLowerCase());
    if (distance > limit) continue;
    const from = text.lastIndexOf(' ', start) + 1;
    const to = `${text} `.indexOf(' ', Math.max(end - 1, start + 1));
    best = {
      row,
      text: (typeof needle === 'string' ? text.slice(Math.min(from, start), Math.max(to, end)) : text).trim(),
    };
    limit = distance - 1;
  }
  return best;
}
