// Describes cells, and the difference between two styles or two texts, for messages.
import { codePointName, codePointOf, quote, trimBlanks } from '../../support/text.js';
import { makeRow, padRow, type Row, styleAt } from '../cells/grid.js';
import { blankLook, FLAGS, namedUnderlineColor, namesTarget, PLAIN, type Style } from '../cells/style.js';
import { printStyledLine } from '../golden/styled-line.js';

const LONGEST_TARGET = 500;

/** A link's target as a golden writes it. */
const targetOf = ({ words }: Style): string => /link\((.*?)\)/.exec(words)?.[1] ?? '';

/** `fg green → red, bold added`. */
export function describeRestyle(from: Style, to: Style): string {
  const parts = (['fg', 'bg'] as const)
    .filter((side) => from[side] !== to[side])
    .map((side) => `${side} ${from[side]} → ${to[side]}`);
  for (const flag of FLAGS) if (from[flag] !== to[flag]) parts.push(`${flag} ${to[flag] ? 'added' : 'removed'}`);
  if (from.underline && to.underline && from.underlineStyle !== to.underlineStyle) {
    parts.push(`underline ${from.underlineStyle} → ${to.underlineStyle}`);
  }
  const [oldColor = 'default', color = 'default'] = [from, to].map(namedUnderlineColor);
  if (to.underline && oldColor !== color) parts.push(`underline colour ${oldColor} → ${color}`);
  if ((from.link === null) !== (to.link === null)) parts.push(`link ${to.link === null ? 'removed' : 'added'}`);
  if (namesTarget(from) && namesTarget(to) && targetOf(from) !== targetOf(to)) {
    parts.push(`link ${quote(targetOf(from), LONGEST_TARGET)} → ${quote(targetOf(to), LONGEST_TARGET)}`);
  } else if (from.link !== null && to.link !== null && namesTarget(from) !== namesTarget(to)) {
    parts.push(`link target ${namesTarget(to) ? 'now' : 'no longer'} kept`);
  }
  return parts.join(', ');
}

/** `cyan → blue`, if that is all that a text from `describeRestyle` says, of the text, its background or its underline. */
export function recolorIn(restyle: string): string | undefined {
  const recolors = restyle.split(', ').map((part) => /^(?:fg|bg|underline colour) (.*)/.exec(part)?.[1]);
  return recolors.every((each) => each === recolors[0]) ? recolors[0] : undefined;
}

/** Longer texts are not searched for characters that look alike. */
const LONGEST_LOOKALIKE = 2000;

/** Lists the code points of the differing characters, which may look alike. Returns `''` if they are all ASCII. */
export function lookalikeNote(from: string, to: string): string {
  if (from.length + to.length > LONGEST_LOOKALIKE) return '';
  const a = Array.from(from);
  const b = Array.from(to);
  while (a.length > 0 && a[0] === b[0]) {
    a.shift();
    b.shift();
  }
  while (a.length > 0 && a.at(-1) === b.at(-1)) {
    a.pop();
    b.pop();
  }
  const isSameLength = a.length === b.length;
  if (Math.max(a.length, b.length) > 3 && !isSameLength) return '';
  const differs = (_: string, index: number): boolean => !isSameLength || a[index] !== b[index];
  const left = a.filter(differs);
  const right = b.filter(differs);
  if (left.length > 3 || !/[^ -~]/.test(left.join('') + right.join(''))) return '';
  const names = (chars: string[]): string =>
    chars.map((char) => codePointName(codePointOf(char))).join(' ') || 'nothing';
  return ` (${names(left)} → ${names(right)})`;
}

/** Whether a cell has a style, or is a blank on which that style would look the same. */
export function fitsStyle(row: Row, col: number, style: Style): boolean {
  const { words } = styleAt(row, col);
  return words === style.words || (row.chars[col] === ' ' && words === blankLook(style).words);
}

export function sliceRow({ chars, styles }: Row, start: number, end: number): Row {
  return padRow(makeRow(chars.slice(start, end), styles.slice(start, end)), end - start);
}

/** The style that all of these cells share, if there is one. */
function onlyStyleOf(cells: Row): string | undefined {
  const style =
    cells.styles[
      Math.max(
        cells.chars.findIndex((char) => char !== ' '),
        0,
      )
    ] ?? PLAIN;
  return cells.chars.every((_, col) => fitsStyle(cells, col, style)) ? style.words || 'plain' : undefined;
}

const textOf = (cells: Row): string => cells.chars.join('');

/** `"Done" [bold]`. Cells of several styles are written as a golden writes them. */
export function describeCells(cells: Row, mostCharacters: number | undefined): string {
  const style = onlyStyleOf(cells);
  if (style === undefined) return quote(printStyledLine(cells, 'last text'), mostCharacters);
  const text = textOf(cells);
  const note = text.trim() === '' ? lookalikeNote('', trimBlanks(text)).replace('nothing → ', '') : '';
  return `${quote(text, mostCharacters)}${note}${style === 'plain' ? '' : ` [${style}]`}`;
}

/** `"PASS" → "FAIL" [green → red]`. The style of concealed text is shown even if it has not changed. */
export function describeReplacement(old: Row, current: Row, mostCharacters: number | undefined): string {
  const oldStyle = onlyStyleOf(old);
  const style = onlyStyleOf(current);
  const hasMixedStyles = oldStyle === undefined || style === undefined;
  const print = (cells: Row): string =>
    quote(hasMixedStyles ? printStyledLine(cells, 'last text') : textOf(cells), mostCharacters);
  const texts = `${print(old)} → ${print(current)}${lookalikeNote(textOf(old), textOf(current))}`;
  if (hasMixedStyles) return texts;
  if (oldStyle !== style) return `${texts} [${oldStyle} → ${style}]`;
  return style.includes('hidden') ? `${texts} [${style}]` : texts;
}
