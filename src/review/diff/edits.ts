// The changes of one golden, in a form that can be compared with those of another.
import { describeChange, describeRestyle, describeSpan } from '../../golden/changes.js';
import { printStyledLine } from '../../golden/styled-line.js';
import type { Change, Comparison } from '../../grid/compare.js';
import type { Grid } from '../../grid/grid.js';
import { getOrCreate } from '../../support/collections.js';
import { itemAt } from '../../support/required.js';
import { quote } from '../../support/text.js';
import { wordChanges } from './word-changes.js';

/** One change. Two are the same if `what` is, and, for a change of style, the text or the cells too. */
export interface Edit {
  readonly what: string;
  /** The text that changed its style. */
  readonly text: string | undefined;
  /** The cells that changed their style. */
  readonly cells: string | undefined;
  /** Where it is in this golden, unless it is of the whole. */
  readonly row: number | undefined;
}

const plainEdit = (what: string, row?: number): Edit => ({ what, text: undefined, cells: undefined, row });

function describeCursorChange(change: Change, before: Grid, after: Grid): string {
  const from = before.cursor;
  const to = after.cursor;
  if (!from?.visible || !to?.visible || from.shape !== to.shape) return describeChange(change);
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
    case 'style': {
      const what = describeRestyle(change.from, change.to);
      return [{ what, text: quote(change.text, Infinity), cells: describeSpan(change), row: change.row }];
    }
    case 'text': {
      const changes = wordChanges(itemAt(before.rows, change.oldRow), itemAt(after.rows, change.row));
      return changes.map((what) => plainEdit(what, change.row));
    }
    case 'inserted':
      return [loneRowEdit(change, after, change.row)];
    case 'removed':
      return [loneRowEdit(change, before, change.oldRow)];
    case 'cursor':
      return [plainEdit(describeCursorChange(change, before, after))];
    default:
      return [plainEdit(describeChange(change))];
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
  if (first.text === undefined && first.cells === undefined) return first;
  const text = first.text === second.text ? first.text : undefined;
  const cells = first.cells === second.cells ? first.cells : undefined;
  return text === undefined && cells === undefined ? undefined : { ...first, text, cells };
}

/** An edit of many goldens. */
export function describeSharedEdit({ what, text, cells }: Edit): string {
  const subject = text ?? cells;
  return subject === undefined ? what : `${subject}: ${what}`;
}

/** An edit of one golden, with its place. */
export function describeOwnEdit({ what, text, cells, row }: Edit): string {
  if (cells !== undefined) return `${cells} ${text}: ${what}`;
  return row === undefined ? what : `row ${row}: ${what}`;
}

/** A line for each change of one golden. Where a new theme restyles many stretches of blanks alike, they share one. */
export function foldChanges(changes: readonly Change[]): string[] {
  const alike = new Map<string | Change, Change[]>();
  for (const change of changes) {
    const isBlank = change.kind === 'style' && change.text.trim() === '';
    getOrCreate(alike, isBlank ? describeRestyle(change.from, change.to) : change, () => []).push(change);
  }
  return [...alike].flatMap(([restyle, all]) => {
    if (typeof restyle !== 'string' || all.length < 3) return all.map(describeChange);
    const rows = all.flatMap((change) => ('row' in change ? [change.row] : []));
    return [`${all.length} stretches of blanks in rows ${rows[0]}-${rows.at(-1)}: ${restyle}`];
  });
}
