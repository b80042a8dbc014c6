import { checkExpectation, assertBoolean, oneOf, rule, type Rules } from '../../support/validate.js';
import type { Tile } from './images.js';

const BASIC = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'] as const;

/** One of the 16 colours that a theme defines. */
export type ColorName = (typeof BASIC)[number] | `bright-${(typeof BASIC)[number]}`;

/** `'default'`, a name such as `'bright-red'`, `'color16'` to `'color255'`, or `'#ff8800'`. */
export type Color = 'default' | ColorName | `color${number}` | `#${string}`;

/** The shape of an underline. */
export type UnderlineStyle = 'single' | 'double' | 'curly' | 'dotted' | 'dashed';

/** How a cell is drawn. */
export interface CellStyle {
  readonly fg: Color;
  readonly bg: Color;
  readonly bold: boolean;
  readonly dim: boolean;
  readonly italic: boolean;
  readonly underline: boolean;
  /** The shape of the underline, or null without one. */
  readonly underlineStyle: UnderlineStyle | null;
  readonly overline: boolean;
  readonly strikethrough: boolean;
  readonly blink: boolean;
  readonly inverse: boolean;
  readonly hidden: boolean;
  /** The target of an OSC 8 hyperlink, or null. In a golden that keeps no target, it is `''`. */
  readonly link: string | null;
}

/** The parts of a style to look for. `link: true` matches any link. */
export type StyleQuery = Partial<Omit<CellStyle, 'link'>> & { readonly link?: string | boolean | null };

/** A style, with the words that describe it in a golden. Two styles look the same when their words are equal. */
export interface Style extends CellStyle {
  readonly words: string;
  /** @internal Absent if there is no underline, or if it has the colour of the text. */
  readonly underlineColor?: Color | undefined;
  /** @internal The parts of images that the cell shows, the lowest first. */
  readonly tiles?: readonly Tile[];
}

/** The 256 indexed colours. */
export const PALETTE: readonly Color[] = [
  ...BASIC,
  ...BASIC.map((name): Color => `bright-${name}`),
  ...Array.from({ length: 240 }, (_, index): Color => `color${index + 16}`),
];

/** In the order of their SGR numbers, from `4:1`. */
export const UNDERLINES: readonly UnderlineStyle[] = ['single', 'double', 'curly', 'dotted', 'dashed'];

/** The boolean attributes, in the order in which a golden lists them. */
export const FLAGS = [
  'bold',
  'dim',
  'italic',
  'underline',
  'overline',
  'strikethrough',
  'blink',
  'inverse',
  'hidden',
] as const;

export function isColor(value: unknown): value is Color {
  return (
    value === 'default' ||
    PALETTE.includes(value as Color) ||
    (typeof value === 'string' && /^#[0-9a-f]{6}$/.test(value))
  );
}

/** `link(https://example.com)`. Characters that would end the word or break the line are percent-encoded. */
function wordForTarget(target: string): string {
  const encode = (char: string): string => ({ '(': '%28', ')': '%29' })[char] ?? encodeURIComponent(char);
  // Drop the host name from a file URL, since it differs between machines.
  const portable = target.replace(/^file:\/\/[\w.-]+/, 'file://');
  return `link(${portable.replace(/[()‹›\s\p{Cc}\p{Bidi_Control}]/gu, encode)})`;
}

/** Which details a style's words name. Format 1 has no underline colours, and has targets only on request. */
export interface NamedDetails {
  readonly target?: boolean;
  readonly underlineColor?: boolean;
}

function detailsNamedIn(words: string): NamedDetails {
  return { target: words.includes('link('), underlineColor: /underline[\w-]*\(/.test(words) };
}

export const namesTarget = ({ words }: Style): boolean => detailsNamedIn(words).target === true;

/** The colour of an underline, if the style's words name it. */
export function namedUnderlineColor({ words, underlineColor }: Style): Color | undefined {
  return underlineColor && detailsNamedIn(words).underlineColor ? underlineColor : undefined;
}

/** `underline`, `underline-curly` or `underline-curly(red)`. */
function wordForUnderline(shape: UnderlineStyle, color: Color | undefined): string {
  const word = shape === 'single' ? 'underline' : `underline-${shape}`;
  return color ? `${word}(${color})` : word;
}

export function makeStyle(parts: Partial<Style>, named: NamedDetails = {}): Style {
  const { fg = 'default', bg = 'default', link = null, tiles } = parts;
  const underlineStyle = parts.underline ? (parts.underlineStyle ?? 'single') : null;
  const underlineColor = parts.underline && parts.underlineColor !== 'default' ? parts.underlineColor : undefined;
  const flags = {} as Record<(typeof FLAGS)[number], boolean>;
  const words: string[] = [];
  for (const flag of FLAGS) {
    flags[flag] = parts[flag] ?? false;
    if (flag === 'underline' && underlineStyle) {
      words.push(wordForUnderline(underlineStyle, named.underlineColor ? underlineColor : undefined));
    } else if (flags[flag]) {
      words.push(flag);
    }
  }
  if (link !== null) words.push(named.target && link !== '' ? wordForTarget(link) : 'link');
  if (fg !== 'default') words.push(fg);
  if (bg !== 'default') words.push('on', bg);
  const rareParts = { ...(underlineColor && { underlineColor }), ...(tiles && { tiles }) };
  return { fg, bg, ...flags, underlineStyle, link, words: words.join(' '), ...rareParts };
}

/** A style with some parts changed. Its words name the details that they named before, and those in `alsoNamed`. */
export function restyle(style: Style, changes: Partial<CellStyle>, alsoNamed?: NamedDetails): Style {
  return makeStyle({ ...style, ...changes }, { ...detailsNamedIn(style.words), ...alsoNamed });
}

export const PLAIN: Style = makeStyle({});

const UNDERLINE_WORD = /^underline(?:-(\w+))?(?:\((.*)\))?$/;

/** Parses style words. Returns undefined unless they are valid and in the standard order. */
export function styleFromWords(words: string): Style | undefined {
  const parts: Record<string, unknown> = {};
  let side = 'fg';
  for (const word of words.split(' ')) {
    const [, shapeName = 'single', color = 'default'] = UNDERLINE_WORD.exec(word) ?? [];
    const underlineStyle = word.startsWith('underline') && UNDERLINES.find((name) => name === shapeName);
    if (underlineStyle && isColor(color)) {
      Object.assign(parts, { underline: true, underlineStyle, underlineColor: color });
    } else if (word === 'on') {
      side = 'bg';
    } else if (word === 'link') {
      parts.link = '';
    } else if (word.startsWith('link(')) {
      parts.link = word.slice('link('.length, -1);
    } else if (FLAGS.some((flag) => flag === word)) {
      parts[word] = true;
    } else if (isColor(word)) {
      parts[side] = word;
    }
  }
  const style = makeStyle(parts, detailsNamedIn(words));
  return style.words === words ? style : undefined;
}

const blankLooks = new WeakMap<Style, Style>();

/** The visible part of a style on a blank cell: its background, and any underline, overline or strikethrough. */
export function blankLook(style: Style): Style {
  if (style.words === '') return style;
  let look = blankLooks.get(style);
  if (!look) {
    const { fg, bg, dim, inverse } = style;
    const lined = !style.hidden && (style.underline || style.overline || style.strikethrough);
    if (lined) look = restyle(style, { bold: false, italic: false, link: null });
    else look = makeStyle(inverse ? { fg, dim, inverse } : { bg });
    blankLooks.set(style, look);
  }
  return look;
}

const colorRule = rule(`a colour such as 'default', 'red', 'bright-red', 'color208' or '#ff8800'`, (value) =>
  isColor(typeof value === 'string' ? value.toLowerCase() : value),
);

const QUERY_RULES: Rules<StyleQuery> = {
  fg: colorRule,
  bg: colorRule,
  ...(Object.fromEntries(FLAGS.map((flag) => [flag, assertBoolean])) as Rules<Pick<CellStyle, (typeof FLAGS)[number]>>),
  underlineStyle: (value, name) => value === null || oneOf(...UNDERLINES)(value, name),
  link: rule('a URL, true or false', (value) => value === null || ['string', 'boolean'].includes(typeof value)),
};

/** Checks a user's style query. */
export function checkStyleQuery(query: StyleQuery, owner: string): StyleQuery {
  const checked = { ...checkExpectation(query, QUERY_RULES, owner) };
  for (const side of ['fg', 'bg'] as const) if (checked[side]) checked[side] = checked[side].toLowerCase() as Color;
  return checked;
}

export function hasStyle(style: CellStyle, query: StyleQuery): boolean {
  for (const key in query) {
    const wanted = query[key as keyof StyleQuery];
    const actual = key === 'link' && typeof wanted === 'boolean' ? style.link !== null : style[key as keyof CellStyle];
    if (actual !== wanted) return false;
  }
  return true;
}
