// What a failure says of a screen that never stopped changing.
import { type Grid, type Span, spansWhere, textOfSpan } from '../../screen/cells/grid.js';
import { cursorWords } from '../../screen/cells/look.js';
import { isTranscript } from '../../screen/cells/transcript.js';
import { describeSpan, listChanges } from '../../screen/diff/changes.js';
import { compareImages } from '../../screen/diff/compare-images.js';
import { changedSpans } from '../../screen/diff/compare-rows.js';
import { compare } from '../../screen/diff/compare.js';
import { itemAt } from '../../support/required.js';
import { count, quote } from '../../support/text.js';

/** The cells that differ between any two of the views that follow one another. */
export function movingCells(views: readonly Grid[]): Span[] {
  const last = views.at(-1);
  if (!last) return [];
  if (isTranscript(last)) return [...compare(views.at(-2) ?? last, last).after];
  const alike = views.filter((view) => view.cols === last.cols && view.rows.length === last.rows.length);
  return last.rows.flatMap((cells, row) => {
    const moved = Array<boolean>(last.cols).fill(false);
    for (const view of alike) {
      for (const { col, width } of changedSpans(itemAt(view.rows, row), cells, row)) moved.fill(true, col, col + width);
    }
    return spansWhere(row, last.cols, (col) => moved[col] === true);
  });
}

/** Names what keeps changing, and a mask for it. */
export function explainMoving(views: readonly Grid[]): string[] {
  const [before, last] = views.slice(-2);
  if (before && last && isTranscript(last)) {
    const changes = listChanges(compare(before, last).changes).map((line) => `  ${line}`);
    return ['The transcript never settled. This changed last:', ...changes, 'Mask what moves, or wait for the exit.'];
  }
  const spans = movingCells(views);
  const imageChanges = before && last ? compareImages(before, last) : [];
  if (spans.length === 0 && imageChanges.length > 0) {
    const lines = imageChanges.map(({ words }) => `  ${words}`);
    return ['The screen never settled. An image keeps changing:', ...lines, 'Mask it with a rectangle.'];
  }
  if (spans.length === 0) {
    const cursorMoves = new Set(views.map((view) => cursorWords(view.cursor))).size > 1;
    return cursorMoves
      ? ['The screen never settled: the cursor keeps changing. A snapshot can leave it out with { cursor: false }.']
      : [];
  }
  const { rows } = itemAt(views, -1);
  const named = spans.slice(0, 6).map((span) => `  ${describeSpan(span)} ${quote(textOfSpan(rows, span), 40)}`);
  const masks = spans.slice(0, 3).map(({ row, col, width }) => `{ row: ${row}, col: ${col}, rows: 1, cols: ${width} }`);
  return [
    'The screen never settled. These cells keep changing:',
    ...named,
    ...(spans.length > named.length ? [`  and ${count(spans.length - named.length, 'more place')}`] : []),
    `Mask them with a RegExp, or with mask: [${masks.join(', ')}]`,
  ];
}
