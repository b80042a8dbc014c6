import { trimBlanks } from '../../support/text.js';
import { type Grid, type Row, runsOf } from '../cells/grid.js';
import { lookOf } from '../cells/look.js';
import { type Color, FLAGS, namedUnderlineColor, PALETTE, type Style, UNDERLINES } from '../cells/style.js';
import { channelsOf, resolveColor, type Theme } from './theme.js';

const CODES = {
  bold: 1,
  dim: 2,
  italic: 3,
  underline: 4,
  overline: 53,
  strikethrough: 9,
  blink: 5,
  inverse: 7,
  hidden: 8,
};

function colorCode(color: Color, base: 30 | 40 | 50): string {
  if (color.startsWith('#')) return `${base + 8};2;${channelsOf(color).join(';')}`;
  const index = PALETTE.indexOf(color);
  if (index < 16 && base !== 50) return String(index < 8 ? base + index : base + 52 + index);
  return `${base + 8};5;${index}`;
}

/** The SGR parameters that set a style after a reset. With a theme, every colour is written as RGB. */
export function sgrOf(style: Style, theme?: Theme): string[] {
  const shape = UNDERLINES.indexOf(style.underlineStyle ?? 'single') + 1;
  const codes = FLAGS.filter((flag) => style[flag]).map((flag) =>
    flag === 'underline' && shape > 1 ? `4:${shape}` : String(CODES[flag]),
  );
  const fg = theme ? (resolveColor(theme, style.fg, 'foreground') as Color) : style.fg;
  const bg = theme ? (resolveColor(theme, style.bg, 'background') as Color) : style.bg;
  if (fg !== 'default') codes.push(colorCode(fg, 30));
  if (bg !== 'default') codes.push(colorCode(bg, 40));
  const underlineColor = namedUnderlineColor(style);
  // With colons, a terminal that has no coloured underlines skips the whole code.
  if (underlineColor) codes.push(colorCode(underlineColor, 50).replace('58;2;', '58;2;;').replaceAll(';', ':'));
  return codes;
}

/** A row at full width, with every style closed at its end. */
export function rowToAnsi(row: Row, theme?: Theme): string {
  return runsOf(lookOf(row), true)
    .map(({ style, text }) => {
      const codes = sgrOf(style, theme);
      const styled = codes.length > 0 ? `\x1b[${codes.join(';')}m${text}\x1b[0m` : text;
      return style.link ? `\x1b]8;;${style.link.replace(/\p{Cc}/gu, '')}\x1b\\${styled}\x1b]8;;\x1b\\` : styled;
    })
    .join('');
}

export function toAnsi(grid: Grid, theme?: Theme): string {
  return grid.rows.map((row) => trimBlanks(rowToAnsi(row, theme))).join('\n');
}
