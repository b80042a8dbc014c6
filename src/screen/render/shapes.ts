// Box-drawing and block characters as geometry. Fonts leave gaps between their cells; these do not.
import { itemAt } from '../../support/collections.js';
import type { Span } from '../cells/grid.js';

/** The size of an image in cells depends on these two, so they are a part of the golden format. */
export const CELL_WIDTH = 9;
export const CELL_HEIGHT = 18;

/** A filled path that draws a character. */
export interface Shape {
  readonly path: string;
  readonly opacity: number;
}

// The weights of the left, right, up and down arms of U+2500 to U+257F: 1 light, 2 heavy, 3 double. A dash means that
// the font draws the character.
const ARMS = (
  '1100 2200 0011 0022 - - - - - - - - 0101 0201 0102 0202 1001 2001 1002 2002 0110 0210 0120 0220 1010 2010 1020 2020 ' +
  '0111 0211 0121 0112 0122 0221 0212 0222 1011 2011 1021 1012 1022 2021 2012 2022 1101 2101 1201 2201 1102 2102 1202 2202 ' +
  '1110 2110 1210 2210 1120 2120 1220 2220 1111 2111 1211 2211 1121 1112 1122 2121 1221 2112 1212 2221 2212 2122 1222 2222 ' +
  '- - - - 3300 0033 0301 0103 0303 3001 1003 3003 0310 0130 0330 3010 1030 3030 0311 0133 0333 3011 1033 3033 ' +
  '3301 1103 3303 3310 1130 3330 3311 1133 3333 - - - - - - - 1000 0010 0100 0001 2000 0020 0200 0002 1200 0012 2100 0021'
).split(' ');

export const rect = (x: number, y: number, width: number, height: number): string =>
  `M${x} ${y}h${width}v${height}h${-width}z`;

export function pathOfSpans(spans: readonly Span[]): string {
  return spans
    .map(({ row, col, width }) => rect(col * CELL_WIDTH, row * CELL_HEIGHT, width * CELL_WIDTH, CELL_HEIGHT))
    .join('');
}

const NONE = 0;
const HEAVY = 2;
const DOUBLE = 3;

/** The weights of the two arms that cross an arm. */
type Sides = readonly [number, number];

/** Each line of a double arm stops at the double line on its side, or goes on to close the corner. */
function reachOfDouble(nearSide: number, farSide: number): number {
  if (nearSide === DOUBLE) return -1.5;
  return farSide === DOUBLE ? 2.5 : 0.5;
}

function reachOfSingle(opposite: number, sides: Sides): number {
  const endsAtDoubleLine = opposite === NONE && sides.every((side) => side === DOUBLE);
  if (endsAtDoubleLine) return -1.5;
  if (sides.includes(DOUBLE)) return 2.5;
  return sides.includes(HEAVY) ? 1.5 : 0.5;
}

/** The strokes of one arm. `offset` is from the centre line, and `reach` is how far it goes past the centre. */
function strokes(weight: number, opposite: number, sides: Sides): [offset: number, thickness: number, reach: number][] {
  if (weight === NONE) return [];
  if (weight !== DOUBLE) return [[0, weight === HEAVY ? 3 : 1, reachOfSingle(opposite, sides)]];
  return [
    [-2, 1, reachOfDouble(sides[0], sides[1])],
    [2, 1, reachOfDouble(sides[1], sides[0])],
  ];
}

function box(arms: string, x: number, y: number): string {
  const [left, right, up, down] = Array.from(arms, Number) as [number, number, number, number];
  const cx = x + 4.5;
  const cy = y + 8.5;
  return [
    ...strokes(left, right, [up, down]).map(([at, size, reach]) => rect(x, cy + at - size / 2, 4.5 + reach, size)),
    ...strokes(right, left, [up, down]).map(([at, size, reach]) =>
      rect(cx - reach, cy + at - size / 2, 4.5 + reach, size),
    ),
    ...strokes(up, down, [left, right]).map(([at, size, reach]) => rect(cx + at - size / 2, y, size, 8.5 + reach)),
    ...strokes(down, up, [left, right]).map(([at, size, reach]) =>
      rect(cx + at - size / 2, cy - reach, size, 9.5 + reach),
    ),
  ].join('');
}

/** ╭ ╮ ╯ ╰, in that order. */
function roundCorner(index: number, x: number, y: number): string {
  const dx = index % 3 === 0 ? 1 : -1;
  const dy = index < 2 ? 1 : -1;
  const cx = x + 4.5;
  const cy = y + 8.5;
  const side = cx + 4.5 * dx;
  const end = dy > 0 ? y + CELL_HEIGHT : y;
  const outer = `M${cx - dx / 2} ${end}V${cy + 4.5 * dy}Q${cx - dx / 2} ${cy - dy / 2} ${side} ${cy - dy / 2}`;
  return `${outer}v${dy}Q${cx + dx / 2} ${cy + dy / 2} ${cx + dx / 2} ${cy + 4.5 * dy}V${end}z`;
}

/** Which quarters U+2596 to U+259F fill: 1 upper left, 2 upper right, 4 lower left, 8 lower right. */
const QUARTERS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

function block(code: number, x: number, y: number): string {
  const eighths = (left: number, top: number, width: number, height: number): string =>
    rect(
      x + (left * CELL_WIDTH) / 8,
      y + (top * CELL_HEIGHT) / 8,
      (width * CELL_WIDTH) / 8,
      (height * CELL_HEIGHT) / 8,
    );
  if (code === 0x2580) return eighths(0, 0, 8, 4);
  if (code <= 0x2588) return eighths(0, 0x2588 - code, 8, code - 0x2580);
  if (code <= 0x258f) return eighths(0, 0, 0x2590 - code, 8);
  if (code === 0x2590) return eighths(4, 0, 4, 8);
  if (code <= 0x2593) return eighths(0, 0, 8, 8);
  if (code <= 0x2595) return code === 0x2594 ? eighths(0, 0, 8, 1) : eighths(7, 0, 1, 8);
  return [0, 1, 2, 3]
    .map((part) =>
      itemAt(QUARTERS, code - 0x2596) & (1 << part) ? eighths((part % 2) * 4, (part >> 1) * 4, 4, 4) : '',
    )
    .join('');
}

/** The shape of a character whose cell starts at `x`, `y`, unless a font should draw it. */
export function shapeOf(char: string, x: number, y: number): Shape | undefined {
  const code = char.length === 1 ? char.charCodeAt(0) : 0;
  if (code < 0x2500 || code > 0x259f) return undefined;
  if (code >= 0x2580) {
    return { path: block(code, x, y), opacity: code > 0x2590 && code <= 0x2593 ? (code - 0x2590) / 4 : 1 };
  }
  if (code >= 0x256d && code <= 0x2570) return { path: roundCorner(code - 0x256d, x, y), opacity: 1 };
  const arms = itemAt(ARMS, code - 0x2500);
  return arms === '-' ? undefined : { path: box(arms, x, y), opacity: 1 };
}
