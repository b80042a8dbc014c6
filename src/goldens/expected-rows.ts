// What `toMatchScreen` is given as text: a template, or rows as strings and patterns.
import { type Content, rowsOf, transcriptOfLines } from '../screen/cells/content.js';
import { gridOfRows, padGrid, plainRow, type Row, widestOf } from '../screen/cells/grid.js';
import { withoutTiles } from '../screen/cells/images.js';
import { trimTranscript, withoutBlankEnd } from '../screen/cells/lines.js';
import { Pen, type StyledPiece } from '../screen/cells/pen.js';
import { readableLines } from '../screen/cells/piped-text.js';
import { rowOfPieces } from '../screen/cells/styled-text.js';
import type { WidthModel } from '../screen/cells/width.js';
import { anyLines, type ExpectedRow, fillAnyLines } from '../screen/search/any-lines.js';
import { foldPattern, foldStyled, textOfPieces } from '../screen/search/marker.js';
import { dedent, trimBlanks } from '../support/text.js';
import { invalid, isRegExp, show } from '../support/validate.js';

export type GivenRow = ExpectedRow | typeof anyLines;

/** A row with its text normalized. A string also has its styled `pieces`, and a pattern has a `label` for messages. */
interface CheckedRow {
  readonly text: ExpectedRow;
  readonly pieces?: readonly StyledPiece[];
  readonly label?: string;
}

export function rowsOfText(text: string, isExact: boolean): string[] {
  const lines = text.split(/\r?\n/);
  // Dedent only a template that starts with a line break. In any other text, leading spaces are content.
  return !isExact && lines.length > 1 && lines[0] === '' ? dedent(lines.slice(1)) : lines;
}

function checkRow(row: ExpectedRow, pen: Pen): CheckedRow {
  if (isRegExp(row)) return { text: foldPattern(row), label: show(row) };
  const pieces = foldStyled(row, pen);
  const text = trimBlanks(textOfPieces(pieces));
  if (!/\p{Cc}/u.test(text)) return { text, pieces };
  throw invalid(
    `The expected row ${show(row)} holds a control character, which no screen shows. A tab appears as spaces.`,
  );
}

/** Replaces a pattern with the nearest row that it matches, so that the diff reports a shifted row as shifted. */
function rowForPattern({ text, label }: CheckedRow, lines: readonly Row[], index: number, widths: WidthModel): Row {
  const near = [0, 1, -1, 2, -2]
    .map((step) => lines[index + step] ?? plainRow('', widths))
    .find((line, at) => (at === 0 || line.text !== '') && line.text.search(text) >= 0);
  return near ?? plainRow(`${label}${lines[index]?.text === label ? ' (a pattern)' : ''}`, widths);
}

export class ExpectedRows {
  /** Whether the rows are exact or have colour codes. If so, all styles of each string are compared; otherwise none. */
  readonly hasStyles: boolean;
  readonly #rows: readonly (CheckedRow | typeof anyLines)[];

  constructor(given: readonly GivenRow[], { styles = true, exact }: { styles?: boolean | undefined; exact: boolean }) {
    const pen = new Pen();
    this.#rows = given.map((row) => (row === anyLines ? row : checkRow(row, pen)));
    this.hasStyles = styles && (exact || given.some((row) => typeof row === 'string' && row.includes('\x1b')));
    if (this.#rows.includes(anyLines) && this.#rows.every((row) => row === anyLines || row.text === '')) {
      throw invalid('anyLines alone matches any screen, so it could never fail. Give the lines that must be there.');
    }
  }

  /** Returns the expected and the actual content in a form in which they can be compared. */
  pairWith(actual: Content): [expected: Content, actual: Content] {
    const { widths } = actual;
    const shown = actual.kind === 'screen' ? actual.rows : readableLines(rowsOf(actual));
    const lines = shown.map((row) => this.#fold(row, widths));
    const rows = fillAnyLines(this.#rows, lines).map((row, index) => {
      if ('chars' in row) return row;
      if (!row.pieces) return rowForPattern(row, lines, index, widths);
      return this.hasStyles ? rowOfPieces(row.pieces, widths) : plainRow(String(row.text), widths);
    });
    const expected = withoutBlankEnd(rows);
    function contentOf(side: readonly Row[]): Content {
      if (actual.kind === 'transcript') return trimTranscript(transcriptOfLines(side, actual.ending, widths));
      const cols = Math.max(actual.cols, widestOf(expected), widestOf(lines));
      return padGrid(gridOfRows(side, widths), cols, Math.max(lines.length, expected.length));
    }
    return [contentOf(expected), contentOf(lines)];
  }

  #fold(row: Row, widths: WidthModel): Row {
    if (!this.hasStyles) return plainRow(row.text.normalize('NFC'), widths);
    const chars = row.chars.map((char) => char.normalize('NFC'));
    return { chars, styles: withoutTiles(row).styles, text: row.text.normalize('NFC'), wrapped: false };
  }
}
