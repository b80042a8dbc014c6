import { type Content, endingWords, layOut } from '../../../screen/cells/content.js';
import { type Grid, padGrid, type Span, spansWhere } from '../../../screen/cells/grid.js';
import { describeBox } from '../../../screen/cells/images.js';
import { type PixelsByHash, type StoredImage, storeImages, withPixels } from '../../../screen/cells/stored-images.js';
import { describeWords, marksOf } from '../../../screen/diff/describe.js';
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
  readonly pixels: PixelsByHash;
  /** The images in the entry's traces. */
  readonly tracedImages: readonly StoredImage[];
  /** Collects the positions of the changes. */
  readonly stops: ChangeStops;
}

const gridOf = (content: Content, { pixels, tracedImages }: PairSetting): Grid =>
  withPixels(layOut(content), pixels, tracedImages);

/** A note for each image that can only be drawn as a rectangle. */
function notesOnImages(label: string, content: Content, setting: PairSetting): HTMLElement[] {
  const undrawn = storeImages(gridOf(content, setting)).filter(({ drawing }) => !drawing);
  return undrawn.map(({ image }) => {
    const reason = image.mean
      ? `its pixels are missing (__snapshots__/images/${image.hash}.png), so it is drawn in its mean colour`
      : 'it cannot be decoded, so it is drawn in grey';
    return element('p', { className: 'missing' }, `${label}, image ${describeBox(image)}: ${reason}.`);
  });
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
  const grid = gridOf(content, setting);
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
  const { labels } = setting;
  const grids = [gridOf(before, setting), gridOf(after, setting)] as const;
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
  const hasChangeInNoCell = changes.some((change) => change.before.length + change.after.length === 0);
  const caption = shown.at(-1)?.querySelector('figcaption');
  if (caption && hasChangeInNoCell) setting.stops.addCaption(caption);
  const lines = describeWords(changes.map((change) => change.words(Infinity)));
  const notes = [...notesOnImages(labels[0], before, setting), ...notesOnImages(labels[1], after, setting)];
  return [element('pre', { className: 'changes' }, lines.join('\n')), ...notes, inBox(shown, setting)];
}

function inBox(shown: readonly HTMLElement[], { stops }: PairSetting): HTMLElement {
  const box = figures(...shown);
  stops.scrollIn(box);
  return box;
}

/** A pair of goldens in one of the views. */
export function renderPair(pair: Pair, setting: PairSetting): Node[] {
  try {
    const [before, after] = [pair.before, pair.after].map((golden) => (golden ? parseGolden(golden) : undefined));
    if (before && after) return compared(before, after, setting);
    const label = setting.labels[after ? 1 : 0];
    const only = required(after ?? before);
    return [...notesOnImages(label, only, setting), inBox([side(label, only, setting, [])], setting)];
  } catch (error) {
    return [element('pre', { className: 'failed' }, messageOf(error))];
  }
}
