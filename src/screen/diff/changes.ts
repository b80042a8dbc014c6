import { codePointName, codePointOf, count, quote, trimBlanks } from '../../support/text.js';
import type { Grid, Span } from '../cells/grid.js';
import { FLAGS, namesTarget, type Style } from '../cells/style.js';
import { drawPicture } from '../render/picture.js';
import type { Change, Comparison } from './change.js';

/** `row 3, cols 2-7`. */
export function describeSpan({ row, col, width }: Span): string {
  return `row ${row}, ${width === 1 ? `col ${col}` : `cols ${col}-${col + width - 1}`}`;
}

/** `fg green → red, bold added`. */
export function describeRestyle(from: Style, to: Style): string {
  const parts = (['fg', 'bg'] as const)
    .filter((side) => from[side] !== to[side])
    .map((side) => `${side} ${from[side]} → ${to[side]}`);
  for (const flag of FLAGS) if (from[flag] !== to[flag]) parts.push(`${flag} ${to[flag] ? 'added' : 'removed'}`);
  if (from.underline && to.underline && from.underlineStyle !== to.underlineStyle) {
    parts.push(`underline ${from.underlineStyle} → ${to.underlineStyle}`);
  }
  if ((from.link === null) !== (to.link === null)) parts.push(`link ${to.link === null ? 'removed' : 'added'}`);
  if (namesTarget(from) && namesTarget(to) && from.link !== to.link) {
    parts.push(`link ${quote(from.link ?? '')} → ${quote(to.link ?? '')}`);
  } else if (from.link !== null && to.link !== null && namesTarget(from) !== namesTarget(to)) {
    parts.push(`link target ${namesTarget(to) ? 'now' : 'no longer'} kept`);
  }
  return parts.join(', ');
}

/** Names the first characters that differ by code point, unless both are ASCII and so cannot be mistaken. */
export function lookalikeNote(from: string, to: string): string {
  const a = Array.from(from);
  const b = Array.from(to);
  while (a.length > 0 && a[0] === b[0]) {
    a.shift();
    b.shift();
  }
  while (a.length > 0 && a.at(-1) === b.at(-1)) {
    a.pop();
    b.pop();
  }
  const isSameLength = a.length === b.length;
  if (Math.max(a.length, b.length) > 3 && !isSameLength) return '';
  const differs = (_: string, index: number): boolean => !isSameLength || a[index] !== b[index];
  const left = a.filter(differs);
  const right = b.filter(differs);
  if (left.length > 3 || !/[^ -~]/.test(left.join('') + right.join(''))) return '';
  const names = (chars: string[]): string =>
    chars.map((char) => codePointName(codePointOf(char))).join(' ') || 'nothing';
  return ` (${names(left)} → ${names(right)})`;
}

export const styleNote = ({ styles }: { styles: string }): string =>
  styles && ` [${styles.length > 200 ? `${styles.slice(0, 200)}…` : styles}]`;

function describe(change: Change, mostCharacters?: number): string {
  switch (change.kind) {
    case 'image':
      return change.words;
    case 'inserted':
      return `row ${change.row} inserted: ${quote(change.text, mostCharacters)}${styleNote(change)}`;
    case 'removed':
      return `row ${change.oldRow} removed: ${quote(change.text, mostCharacters)}${styleNote(change)}`;
    case 'text': {
      const texts = `${quote(trimBlanks(change.from), mostCharacters)} → ${quote(trimBlanks(change.to), mostCharacters)}`;
      return `${describeSpan(change)}: ${texts}${lookalikeNote(change.from, change.to)}${styleNote(change)}`;
    }
    case 'style':
      return `${describeSpan(change)} ${quote(change.text, mostCharacters)}: ${describeRestyle(change.from, change.to)}`;
    default:
      return `${change.kind} ${change.from} → ${change.to}`;
  }
}

/** For a message, in which long text is cut. */
export const describeChange = (change: Change): string => describe(change);

export const describeWholeChange = (change: Change): string => describe(change, Infinity);

const MOST_CHANGES = 12;

/** One line a change, up to a readable number. */
export function listChanges(changes: readonly Change[]): string[] {
  const lines = changes.slice(0, MOST_CHANGES).map(describeChange);
  return changes.length > MOST_CHANGES
    ? [...lines, `and ${count(changes.length - MOST_CHANGES, 'more change')}`]
    : lines;
}

/** Both screens under their labels, with the changed cells marked. */
export function drawChanges(
  grids: readonly [Grid, Grid],
  comparison: Comparison,
  labels: readonly [string, string],
  color: boolean,
): string {
  const before = drawPicture(grids[0], { color, marks: comparison.before });
  const after = drawPicture(grids[1], { color, marks: comparison.after });
  return `${labels[0]}:\n${before}\n\n${labels[1]}:\n${after}`;
}
