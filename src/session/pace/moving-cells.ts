// The part of a failure message that describes a screen that never stopped changing.
import { type Content, layOut, rowsOf } from '../../screen/cells/content.js';
import { type Span, spansWhere, textOfSpan } from '../../screen/cells/grid.js';
import { cursorWords, sameCell } from '../../screen/cells/look.js';
import { type Change, describeSpan } from '../../screen/diff/change.js';
import { listChanges, marksOf } from '../../screen/diff/describe.js';
import { diffImages } from '../../screen/diff/diff-images.js';
import { diff } from '../../screen/diff/diff.js';
import { itemAt } from '../../support/collections.js';
import { count, quote } from '../../support/text.js';

/** The cells that change in a sequence of views. */
export function movingCells(views: readonly Content[]): Span[] {
  const last = views.at(-1);
  if (!last) return [];
  if (last.kind === 'transcript') return marksOf(diff(views.at(-2) ?? last, last), 'after');
  const alike = views.map(layOut).filter((view) => view.cols === last.cols && view.rows.length === last.rows.length);
  return last.rows.flatMap((cells, row) => {
    const moves = (col: number): boolean =>
      col >= 0 && col < last.cols && alike.some((view) => !sameCell(itemAt(view.rows, row), cells, col));
    // Mark a wide character whole, and a phrase too, although a space in it cannot show a new colour.
    const continuesMove = (col: number): boolean =>
      cells.chars[col] === '' || (cells.chars[col] === ' ' && moves(col + 1));
    return spansWhere(row, last.cols, (col) => moves(col) || (moves(col - 1) && continuesMove(col)));
  });
}

/** Names what keeps changing, and a mask for it. */
export function explainMoving(views: readonly Content[]): string[] {
  const [before, last] = views.slice(-2);
  const indented = (changes: readonly Change[]): string[] => listChanges(changes).map((line) => `  ${line}`);
  if (before && last?.kind === 'transcript') {
    const changes = indented(diff(before, last));
    return ['The transcript never settled. This changed last:', ...changes, 'Mask what moves, or wait for the exit.'];
  }
  const spans = movingCells(views);
  const imageChanges = before && last ? diffImages(rowsOf(before), rowsOf(last)) : [];
  if (spans.length === 0 && imageChanges.length > 0) {
    return [
      'The screen never settled. An image keeps changing:',
      ...indented(imageChanges),
      'Mask it with a rectangle.',
    ];
  }
  if (spans.length === 0) {
    const cursorMoves = new Set(views.map((view) => cursorWords(layOut(view).cursor))).size > 1;
    return cursorMoves
      ? ['The screen never settled: the cursor keeps changing. A snapshot can leave it out with { cursor: false }.']
      : [];
  }
  const { rows } = layOut(itemAt(views, -1));
  const named = spans.slice(0, 6).map((span) => `  ${describeSpan(span)} ${quote(textOfSpan(rows, span), 40)}`);
  const masks = spans.slice(0, 3).map(({ row, col, width }) => `{ row: ${row}, col: ${col}, rows: 1, cols: ${width} }`);
  return [
    'The screen never settled. These cells keep changing:',
    ...named,
    ...(spans.length > named.length ? [`  and ${count(spans.length - named.length, 'more place')}`] : []),
    `Mask them with a RegExp, or with mask: [${masks.join(', ')}]`,
    'A time or a spinner may change in more cells. Stop it with the option clock, or try masks.time or masks.spinner.',
  ];
}
