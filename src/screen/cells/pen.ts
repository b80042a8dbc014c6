// Parses style escape codes in text that does not pass through a terminal: piped output, or a string in a test.
import { type CellStyle, type Color, makeStyle, PALETTE, PLAIN, type Style, UNDERLINES } from './style.js';

/** A colour code (SGR), or the start or end of a link (OSC 8). Its groups are the parameters and the target. */
const STYLE_CODE = /\x1b\[([\d;:]*)m|\x1b\]8;[^;\p{Cc}]*;(\P{Cc}*)(?:\x07|\x1b\\)/gu;

type Change = Partial<Style>;

const SWITCHES: Readonly<Record<number, Change>> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  5: { blink: true },
  6: { blink: true },
  7: { inverse: true },
  8: { hidden: true },
  9: { strikethrough: true },
  21: { underline: true, underlineStyle: 'double' },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  25: { blink: false },
  27: { inverse: false },
  28: { hidden: false },
  29: { strikethrough: false },
  39: { fg: 'default' },
  49: { bg: 'default' },
  53: { overline: true },
  55: { overline: false },
  59: { underlineColor: undefined },
};

/** The codes that take a colour as arguments. */
const COLOR_SIDES: Readonly<Record<number, string>> = { 38: 'fg', 48: 'bg', 58: 'underlineColor' };
const INDEXED = 5;
const RGB = 2;

function colorOf([mode, ...values]: readonly number[]): Color | undefined {
  if (mode === INDEXED) return PALETTE[(values[0] ?? 0) & 0xff];
  if (mode !== RGB) return undefined;
  // In the long form, a colour space comes first.
  const [red = 0, green = 0, blue = 0] = values.length > 3 ? values.slice(1) : values;
  return `#${Buffer.from([red, green, blue]).toString('hex')}`;
}

function basicColorOf(code: number): Change {
  const index = code % 10;
  const tens = code - index;
  const isBright = tens >= 90;
  if (index > 7 || ![30, 40, 90, 100].includes(tens)) return {};
  return { [tens === 30 || tens === 90 ? 'fg' : 'bg']: PALETTE[isBright ? index + 8 : index] };
}

function changeOf(code: number, args: readonly number[], style: CellStyle): Change {
  if (code === 0) return { ...PLAIN, underlineColor: undefined, link: style.link };
  if (code === 4) return { underline: args[0] !== 0, underlineStyle: UNDERLINES[(args[0] ?? 1) - 1] ?? 'single' };
  const side = COLOR_SIDES[code];
  if (!side) return SWITCHES[code] ?? basicColorOf(code);
  const color = colorOf(args);
  return color ? { [side]: color } : {};
}

function afterColorCode(before: Style, parameters: string): Style {
  const groups = parameters.split(';').map((group) => group.split(':').map(Number));
  let parts = before;
  for (let group = groups.shift(); group; group = groups.shift()) {
    const [code = 0, ...args] = group;
    const takesNextGroups = code in COLOR_SIDES && args.length === 0;
    if (takesNextGroups) args.push(...groups.splice(0, groups[0]?.[0] === RGB ? 4 : 2).flat());
    parts = { ...parts, ...changeOf(code, args, parts) };
  }
  // An underline's colour may be set ahead of the underline.
  return { ...makeStyle(parts), underlineColor: parts.underlineColor };
}

export interface StyledPiece {
  readonly text: string;
  readonly style: Style;
}

/** Tracks the current style through the style codes in text. The style carries over between calls. */
export class Pen {
  style: Style;

  constructor(style: Style = PLAIN) {
    this.style = style;
  }

  /** Splits text into pieces of one style each, removing the style codes. Other codes stay in the text. */
  split(text: string): StyledPiece[] {
    const pieces: StyledPiece[] = [];
    let start = 0;
    for (const { 0: code, 1: parameters, 2: target, index } of text.includes('\x1b') ? text.matchAll(STYLE_CODE) : []) {
      if (index > start) pieces.push({ text: text.slice(start, index), style: this.style });
      start = index + code.length;
      if (parameters === undefined) this.style = makeStyle({ ...this.style, link: target || null });
      else this.style = afterColorCode(this.style, parameters);
    }
    if (start < text.length) pieces.push({ text: text.slice(start), style: this.style });
    return pieces;
  }
}
