// Expected text with colour codes, such as `chalk.blue('Pick')`. A match must have those styles.
import { makeRow, type Row, type Span } from './grid.js';
import type { StyledPiece } from './pen.js';
import { blankLook, type CellStyle, FLAGS, PLAIN, type Style } from './style.js';
import { toColumns, type WidthModel } from './width.js';

const STYLE_PARTS: readonly (keyof CellStyle)[] = ['fg', 'bg', ...FLAGS, 'underlineStyle', 'link'];

/** Builds a row from styled pieces. A combining accent after an escape code joins the character before the code. */
export function rowOfPieces(pieces: readonly StyledPiece[], widths: WidthModel): Row {
  const chars = toColumns(pieces.map(({ text }) => text).join(''), widths);
  const styles: Style[] = [];
  let offset = 0;
  let next = 0;
  let end = 0;
  let style = PLAIN;
  for (const char of chars) {
    for (let piece = pieces[next]; piece && char !== '' && offset >= end; piece = pieces[next]) {
      style = piece.style;
      end += piece.text.length;
      next++;
    }
    styles.push(style);
    offset += char.length;
  }
  return makeRow(chars, styles);
}

interface StyledChar {
  readonly char: string;
  readonly style: Style;
}

/** A predicate for whether the cells of a match have the styles of a marker. */
export type StyleTest = (rows: readonly Row[], spans: readonly Span[]) => boolean;

function charsIn(rows: readonly Row[], spans: readonly Span[]): StyledChar[] {
  return spans.flatMap(({ row, col, width }) =>
    (rows[row]?.chars.slice(col, col + width) ?? []).flatMap((cell, index) => {
      const style = rows[row]?.styles[col + index] ?? PLAIN;
      return Array.from(cell.normalize('NFC'), (char) => ({ char, style }));
    }),
  );
}

/**
 * A style attribute that the marker sets anywhere must match on every character. Other attributes are ignored. If the
 * codes set nothing, as with `chalk.reset`, the text must be unstyled.
 */
export function styleTestOf(pieces: readonly StyledPiece[]): StyleTest {
  const setParts = STYLE_PARTS.filter((part) => pieces.some(({ style }) => style[part] !== PLAIN[part]));
  const parts = setParts.length > 0 ? setParts : STYLE_PARTS;
  const wanted = pieces.flatMap(({ text, style }) => Array.from(text, (char) => ({ char, style })));
  const lookOf = ({ char, style }: StyledChar): Style => (char === ' ' ? blankLook(style) : style);
  return (rows, spans) => {
    const shown = charsIn(rows, spans);
    let next = 0;
    return wanted.every((each) => {
      // A blank in the marker may match a line break, which may come with extra blanks and borders.
      if (/[ \n]/.test(each.char) && shown[next]?.char !== each.char) return true;
      while (next < shown.length && shown[next]?.char !== each.char) next++;
      const found = shown[next];
      next++;
      return found !== undefined && parts.every((part) => lookOf(found)[part] === lookOf(each)[part]);
    });
  };
}
