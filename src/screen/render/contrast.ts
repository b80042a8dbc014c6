// The contrast of text with its background, by the formula of WCAG 2.
import { itemAt } from '../../support/collections.js';
import { type Grid, runsOf, type Span } from '../cells/grid.js';
import { colorsOf } from './paint.js';
import { channelsOf, type Theme } from './theme.js';

export interface TextContrast {
  readonly span: Span;
  readonly text: string;
  readonly ink: string;
  readonly paper: string;
  readonly ratio: number;
}

/** Blanks, lines, blocks and icon-font glyphs do not count as text, and emoji have their own colours. */
const NO_TEXT = /^[\s\u2500-\u259f\u2800\p{Co}\p{Emoji_Presentation}]*$/u;
const CHANNEL_WEIGHTS = [0.2126, 0.7152, 0.0722];

function toLinear(channel: number): number {
  const share = channel / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
}

function luminanceOf(color: string): number {
  return channelsOf(color).reduce((sum, channel, index) => sum + toLinear(channel) * itemAt(CHANNEL_WEIGHTS, index), 0);
}

/** From 1 for equal colours to 21 for black and white. */
export function contrastOf(first: string, second: string): number {
  const luminances = [luminanceOf(first), luminanceOf(second)];
  return (Math.max(...luminances) + 0.05) / (Math.min(...luminances) + 0.05);
}

/** Each run of text that is meant to be seen, with the lowest contrast first. */
export function contrastsIn(grid: Grid, theme: Theme): TextContrast[] {
  const contrasts = grid.rows.flatMap((cells, row) =>
    runsOf(cells)
      .filter(({ style, text }) => !style.hidden && !NO_TEXT.test(text))
      .map(({ style, text, col, width }): TextContrast => {
        const { ink, paper } = colorsOf(style, theme);
        const start = cells.chars.findIndex((char, at) => at >= col && char !== ' ');
        const end = cells.chars.findLastIndex((char, at) => at < col + width && char !== ' ') + 1;
        const span = { row, col: start, width: end - start };
        return { span, text: text.trim(), ink, paper, ratio: contrastOf(ink, paper) };
      }),
  );
  return contrasts.sort((a, b) => a.ratio - b.ratio);
}
