// The changes of one golden, in a form that can be compared with those of another.
import { charAt, type Grid, type Span } from '../../../screen/cells/grid.js';
import type { Change, Comparison } from '../../../screen/diff/change.js';
import { describeRestyle, describeSpan, describeWholeChange } from '../../../screen/diff/changes.js';
import { printStyledLine } from '../../../screen/golden/styled-line.js';
import { getOrCreate } from '../../../support/collections.js';
import { itemAt } from '../../../support/required.js';
import { quote } from '../../../support/text.js';
import { type WordChange, wordChanges } from './word-changes.js';

/** One change. Two are the same if `what` is, and if they have a subject in common or need none. */
export interface Edit {
  readonly what: string;
  /** Ways to say what it happened to, each of them enough to find it. The best comes first. */
  readonly subjects: readonly string[];
  /** The line for it in its own golden. */
  readonly ownLine: string;
}

const plainEdit = (what: string, row?: number): Edit => ({
  what,
  subjects: [],
  ownLine: row === undefined ? what : `row ${row}: ${what}`,
});

/** A phrase ends at a gap of two blanks or more, or with its row. */
function isWholePhrase({ row, col, width, text }: Span & { text: string }, grid: Grid): boolean {
  const isGapAt = (at: number): boolean => charAt(itemAt(grid.rows, row), at) === ' ';
  return !/^ | $| {2}/.test(text) && isGapAt(col + width) && isGapAt(col + width + 1);
}

function styleEdit(change: Extract<Change, { kind: 'style' }>, after: Grid): Edit {
  const subjects = [quote(change.text, Infinity), describeSpan(change)];
  if (isWholePhrase(change, after)) subjects.push(`row ${change.row}, the phrase from col ${change.col}`);
  return { what: describeRestyle(change.from, change.to), subjects, ownLine: describeWholeChange(change) };
}

function wordEdit({ what, label, repeat }: WordChange, row: number): Edit {
  const byLabel = label === undefined ? 'at the start of a row' : `after ${quote(label, Infinity)}`;
  const byRow = repeat === 0 ? `row ${row}` : `row ${row}, occurrence ${repeat + 1}`;
  return { what, subjects: [byLabel, byRow], ownLine: `row ${row}, ${byLabel}: ${what}` };
}

function describeCursorChange(change: Change, before: Grid, after: Grid): string {
  const from = before.cursor;
  const to = after.cursor;
  if (!from?.visible || !to?.visible || from.shape !== to.shape) return describeWholeChange(change);
  const ways: string[] = [];
  if (to.row !== from.row) ways.push(`${to.row > from.row ? 'down' : 'up'} by ${Math.abs(to.row - from.row)}`);
  if (to.col !== from.col) ways.push(`${to.col > from.col ? 'right' : 'left'} by ${Math.abs(to.col - from.col)}`);
  return `cursor moved ${ways.join(' and ')}`;
}

function loneRowEdit(change: Extract<Change, { kind: 'inserted' | 'removed' }>, grid: Grid, row: number): Edit {
  const line = printStyledLine(itemAt(grid.rows, row), 'last text');
  const stream = /^in \w+/.exec(change.styles)?.[0];
  return plainEdit(['row', change.kind, stream].filter(Boolean).join(' ') + `: ${quote(line, Infinity)}`, row);
}

function editsOfChange(change: Change, before: Grid, after: Grid): Edit[] {
  switch (change.kind) {
    case 'style':
      return [styleEdit(change, after)];
    case 'text': {
      const changes = wordChanges(itemAt(before.rows, change.oldRow), itemAt(after.rows, change.row));
      return changes.map((each) => wordEdit(each, change.row));
    }
    case 'inserted':
      return [loneRowEdit(change, after, change.row)];
    case 'removed':
      return [loneRowEdit(change, before, change.oldRow)];
    case 'cursor':
      return [plainEdit(describeCursorChange(change, before, after))];
    default:
      return [plainEdit(describeWholeChange(change))];
  }
}

/** The edits from one grid to another, from the top down. */
export function editsOf(before: Grid, after: Grid, { changes }: Comparison): Edit[] {
  // Comparing the words of a row finds its changes of style too.
  const rewordedRows = new Set(changes.flatMap((change) => (change.kind === 'text' ? [change.row] : [])));
  return changes
    .filter((change) => change.kind !== 'style' || !rewordedRows.has(change.row))
    .flatMap((change) => editsOfChange(change, before, after));
}

/** What two edits have in common, if that tells the whole of each. */
export function commonEdit(first: Edit, second: Edit): Edit | undefined {
  if (first.what !== second.what) return undefined;
  const subjects = first.subjects.filter((subject) => second.subjects.includes(subject));
  return subjects.length > 0 || first.subjects.length === 0 ? { ...first, subjects } : undefined;
}

/** An edit of many goldens. */
export function describeSharedEdit({ what, subjects: [subject] }: Edit): string {
  return subject === undefined ? what : `${subject}: ${what}`;
}

/** A line for each change of one golden. Where a new theme restyles many stretches of blanks alike, they share one. */
export function foldChanges(changes: readonly Change[]): string[] {
  const alike = new Map<string | Change, Change[]>();
  for (const change of changes) {
    const isBlank = change.kind === 'style' && change.text.trim() === '';
    getOrCreate(alike, isBlank ? describeRestyle(change.from, change.to) : change, () => []).push(change);
  }
  return [...alike].flatMap(([restyle, all]) => {
    if (typeof restyle !== 'string' || all.length < 3) return all.map(describeWholeChange);
    const rows = all.flatMap((change) => ('row' in change ? [change.row] : []));
    return [`${all.length} stretches of blanks in rows ${rows[0]}-${rows.at(-1)}: ${restyle}`];
  });
}
