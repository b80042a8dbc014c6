import { type Content, endingWords, layOut } from '../../../screen/cells/content.js';
import { type Grid, padGrid, type Span, spansWhere } from '../../../screen/cells/grid.js';
import { type StoredImage, withKnownPixels } from '../../../screen/cells/stored-images.js';
import { describeAllChanges, marksOf } from '../../../screen/diff/describe.js';
import { diff } from '../../../screen/diff/diff.js';
import { parseGolden } from '../../../screen/golden/parse.js';
import type { Theme } from '../../../screen/render/theme.js';
import { getOrCreate, required } from '../../../support/collections.js';
import { messageOf } from '../../../support/errors.js';
import { element } from '../../web/page/dom.js';
import { ScreenView } from '../../web/page/screen-view.js';
import type { Pair, Review } from '../review.js';
import type { ChangeStops } from './change-stops.js';
import { figure, figures } from './figure.js';

export const VIEWS = ['Side by side', 'Overlay', 'Changed cells'] as const;

/** How a pair is to be drawn. */
export interface PairSetting {
  /** An index into `VIEWS`. */
  readonly view: number;
  readonly theme: Theme;
  readonly labels: Review['labels'];
  /** The images whose pixels are available. */
  readonly images: readonly StoredImage[];
  /** Collects the positions of the changes. */
  readonly stops: ChangeStops;
}

/** With `isVeiled`, the marks are shown by fading everything else. */
function drawn(grid: Grid, { theme, stops }: PairSetting, marks: readonly Span[], isVeiled?: boolean): HTMLElement {
  const view = new ScreenView();
  view.draw(grid, theme, isVeiled ? { veil: allBut(marks, grid) } : { marks });
  stops.add(view, marks);
  return view.node;
}

function side(
  label: string,
  content: Content,
  setting: PairSetting,
  marks: readonly Span[],
  isVeiled?: boolean,
): HTMLElement {
  const grid = withKnownPixels(layOut(content), setting.images);
  const caption = content.kind === 'screen' ? label : `${label} (transcript, ${endingWords(content.ending)})`;
  return figure(caption, drawn(grid, setting, marks, isVeiled), grid.cols);
}

function allBut(marks: readonly Span[], grid: Grid): Span[] {
  const marksByRow = new Map<number, Span[]>();
  for (const mark of marks) getOrCreate(marksByRow, mark.row, () => []).push(mark);
  const isMarked = (row: number, col: number): boolean =>
    marksByRow.get(row)?.some((mark) => col >= mark.col && col < mark.col + mark.width) ?? false;
  return grid.rows.flatMap((_, row) => spansWhere(row, grid.cols, (col) => !isMarked(row, col)));
}

/** Both screens get the size of the larger, so that each cell lies on its counterpart. */
function overlay(before: Content, after: Content, marks: readonly Span[], setting: PairSetting): HTMLElement {
  const { labels, images } = setting;
  const grids = [withKnownPixels(layOut(before), images), withKnownPixels(layOut(after), images)] as const;
  const cols = Math.max(...grids.map((grid) => grid.cols));
  const rows = Math.max(...grids.map((grid) => grid.rows.length));
  const bottom = drawn(padGrid(grids[0], cols, rows), setting, marks);
  const top = drawn(padGrid(grids[1], cols, rows), setting, marks);
  const slider = element('input', { type: 'range', min: '0', max: '100', value: '50', ariaLabel: 'Blend' });
  const blend = (): void => top.style.setProperty('opacity', `${slider.value}%`);
  slider.oninput = blend;
  blend();
  top.onscroll = () => bottom.scrollTo({ left: top.scrollLeft });
  const caption = element('span', { className: 'bar' }, labels[0], slider, labels[1]);
  return figure(caption, element('div', { className: 'stack' }, bottom, top), cols);
}

function compared(before: Content, after: Content, setting: PairSetting): Node[] {
  const { view, labels } = setting;
  const changes = diff(before, after);
  const oldMarks = marksOf(changes, 'before');
  const marks = marksOf(changes, 'after');
  const shown =
    view === 1
      ? [overlay(before, after, [...oldMarks, ...marks], setting)]
      : [side(labels[0], before, setting, oldMarks, view === 2), side(labels[1], after, setting, marks, view === 2)];
  return [element('pre', { className: 'changes' }, describeAllChanges(changes).join('\n')), figures(...shown)];
}

/** A pair of goldens in one of the views. */
export function renderPair(pair: Pair, setting: PairSetting): Node[] {
  try {
    const [before, after] = [pair.before, pair.after].map((golden) => (golden ? parseGolden(golden) : undefined));
    if (before && after) return compared(before, after, setting);
    return [figures(side(setting.labels[after ? 1 : 0], required(after ?? before), setting, []))];
  } catch (error) {
    return [element('pre', { className: 'failed' }, messageOf(error))];
  }
}
