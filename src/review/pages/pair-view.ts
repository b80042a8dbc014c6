import { listChanges } from '../../golden/changes.js';
import { parseGolden } from '../../golden/parse.js';
import { compare } from '../../grid/compare.js';
import { spansWhere, type Grid, type Span } from '../../grid/grid.js';
import { CELL_HEIGHT, CELL_WIDTH, rect } from '../../render/shapes.js';
import { toSvg } from '../../render/svg.js';
import { resolveTheme, type Theme } from '../../render/theme.js';
import { messageOf } from '../../support/errors.js';
import { required } from '../../support/required.js';
import type { Pair, Review } from '../review.js';
import { element, picture } from './dom.js';

export const VIEWS = ['Side by side', 'Overlay', 'Changed cells'] as const;

const figure = (caption: string, content: Node): HTMLElement =>
  element('figure', {}, element('figcaption', {}, caption), content);

/** A picture in which all but the marked cells have faded. */
function spotlight(grid: Grid, theme: Theme, marks: readonly Span[]): string {
  const isMarked = (row: number, col: number): boolean =>
    marks.some((mark) => mark.row === row && col >= mark.col && col < mark.col + mark.width);
  const rest = grid.rows.flatMap((_, row) => spansWhere(row, grid.cols, (col) => !isMarked(row, col)));
  const path = rest
    .map(({ row, col, width }) => rect(col * CELL_WIDTH, row * CELL_HEIGHT, width * CELL_WIDTH, CELL_HEIGHT))
    .join('');
  return toSvg(grid, theme).replace(
    /<\/svg>$/,
    `<path class="veil" d="${path}" fill="${theme.background}" opacity="0.88"/></svg>`,
  );
}

function overlay(before: Grid, after: Grid, theme: Theme, labels: Review['labels']): HTMLElement {
  const top = picture(toSvg(after, theme));
  const slider = element('input', { type: 'range', min: '0', max: '100', value: '50', ariaLabel: 'Blend' });
  slider.oninput = () => {
    top.style.opacity = `${slider.value}%`;
  };
  top.style.opacity = '50%';
  return element(
    'figure',
    {},
    element('div', { className: 'bar' }, labels[0], slider, labels[1]),
    element('div', { className: 'stack' }, picture(toSvg(before, theme)), top),
  );
}

/** A pair of goldens in one of the views. Goldens have no theme, so they take the page's. */
export function renderPair(pair: Pair, view: number, labels: Review['labels']): Node[] {
  const theme = resolveTheme(matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  try {
    const [before, after] = [pair.before, pair.after].map((golden) => (golden ? parseGolden(golden) : undefined));
    if (!before || !after) {
      return [
        element(
          'div',
          { className: 'screens' },
          figure(labels[after ? 1 : 0], picture(toSvg(required(after ?? before), theme))),
        ),
      ];
    }
    const comparison = compare(before, after);
    const draw = view === 2 ? spotlight : toSvg;
    const sides = (): Node[] => [
      figure(labels[0], picture(draw(before, theme, comparison.before))),
      figure(labels[1], picture(draw(after, theme, comparison.after))),
    ];
    return [
      element('pre', { className: 'changes' }, listChanges(comparison.changes).join('\n')),
      element('div', { className: 'screens' }, ...(view === 1 ? [overlay(before, after, theme, labels)] : sides())),
    ];
  } catch (error) {
    return [element('pre', { className: 'failed' }, messageOf(error))];
  }
}
