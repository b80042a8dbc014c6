import { quote } from '../../support/text.js';
import { assertString, checkOptions, invalid, listOf, oneOf, rule, type Rule } from '../../support/validate.js';
import { type Grid, keptColors } from '../cells/grid.js';
import { type Color, PALETTE } from '../cells/style.js';
import { colorNamed } from './color-names.js';

/** The colours that a program is told about and that pictures use, each as `#rrggbb`. Goldens keep colour names. */
export interface Theme {
  readonly foreground: string;
  readonly background: string;
  readonly cursor: string;
  /** The 16 named colours, and optionally more of the 256. */
  readonly palette: readonly string[];
}

/** A built-in theme by name, or one of your own. */
export type ThemeOption = 'dark' | 'light' | Theme;

const hexes = (list: string): string[] => list.split(' ').map((hex) => `#${hex}`);

const THEMES: Record<'dark' | 'light', Theme> = {
  dark: {
    foreground: '#d8dbe0',
    background: '#16181d',
    cursor: '#d8dbe0',
    palette: hexes(
      '23262d e5565c 4fb866 d9b13b 4f8fe6 bd6fd6 3cb4c4 c3c7ce 6c7380 ff8085 7ddb8f f5d569 80b3ff dc9bf0 6fd9e6 ffffff',
    ),
  },
  light: {
    foreground: '#22252b',
    background: '#ffffff',
    cursor: '#22252b',
    palette: hexes(
      '22252b c4262e 1a7f37 8f6a00 1b5fc9 9138b0 0b7c8a c9ccd1 6c7380 e0484f 2a9c4b ad8400 3d7fe8 ad57cc 1b99a8 f4f5f7',
    ),
  },
};

export function resolveTheme(theme: ThemeOption = 'dark'): Theme {
  return typeof theme === 'string' ? THEMES[theme] : theme;
}

const assertHex = rule(
  'a colour such as "#ff8800"',
  (value) => typeof value === 'string' && /^#[0-9a-f]{6}$/i.test(value),
);

export const assertTheme: Rule = (value, name) => {
  if (typeof value === 'string') return oneOf('dark', 'light')(value, name);
  const theme = checkOptions(
    value as Theme,
    { foreground: assertHex, background: assertHex, cursor: assertHex, palette: listOf(assertHex) },
    name,
  );
  for (const key of ['foreground', 'background', 'cursor'] as const) assertHex(theme[key], `${name}: ${key}`);
  if (!(theme.palette?.length >= 16)) throw invalid(`${name}: palette must list at least 16 colours.`);
};

export function toHex(channels: readonly number[]): string {
  return `#${channels.map((value) => Math.round(value).toString(16).padStart(2, '0')).join('')}`;
}

export function channelsOf(hex: string): number[] {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

/** One of the 256 indexed colours. Indexes past the theme's palette use the standard 6×6×6 cube and greys. */
export function paletteColor(theme: Theme, index: number): string {
  const own = theme.palette[index];
  if (own) return own;
  if (index >= 232) return toHex(Array<number>(3).fill(8 + (index - 232) * 10));
  return toHex(
    [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6).map((step) => (step ? 55 + step * 40 : 0)),
  );
}

/** A cell's colour as `#rrggbb`. */
export function resolveColor(theme: Theme, color: Color, side: 'foreground' | 'background'): string {
  if (color === 'default') return theme[side];
  return color.startsWith('#') ? color : paletteColor(theme, PALETTE.indexOf(color));
}

let lastRedefined: { readonly key: string; readonly base: Theme; readonly theme: Theme } | undefined;

/**
 * The theme in which a screen is drawn, with the colours that its program has redefined. A series of screens with the
 * same colours gets the same object, so that what was drawn for one can be kept for the next.
 */
export function themeOf(grid: Grid, base: Theme): Theme {
  const colors = keptColors(grid);
  if (Object.keys(colors).length === 0) return base;
  const key = JSON.stringify(colors);
  if (lastRedefined?.key === key && lastRedefined.base === base) return lastRedefined.theme;
  const { foreground = base.foreground, background = base.background } = colors;
  const palette = PALETTE.map((name, slot) => colors[name] ?? paletteColor(base, slot));
  const theme = { foreground, background, cursor: colors.foreground ?? base.cursor, palette };
  lastRedefined = { key, base, theme };
  return theme;
}

export function isDark(background: string): boolean {
  const [red, green, blue] = channelsOf(background) as [number, number, number];
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}

function parseThemeColor(spec: string): string | undefined {
  const hex = /^#?([0-9a-f]{6}|[0-9a-f]{3})$/.exec(spec)?.[1];
  if (!hex) return colorNamed(spec);
  return `#${hex.length === 3 ? hex.replace(/./g, '$&$&') : hex}`;
}

/**
 * Parses the text of a Ghostty theme file. Missing colours come from the built-in dark or light theme, whichever
 * matches its background.
 * @example configure({ theme: parseGhosttyTheme('background = #1e1e2e\nforeground = #cdd6f4') });
 */
export function parseGhosttyTheme(text: string): Theme {
  assertString(text, 'The text of the theme');
  const colors = new Map<string, string>();
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const line = raw.trim().toLowerCase();
    if (line === '' || line.startsWith('#')) continue;
    const bad = (reason: string): Error => invalid(`Line ${index + 1} of the theme ${reason}: ${quote(raw)}.`);
    const [, key, value = ''] = /^([\w-]+)\s*=\s*"?(.*?)"?$/.exec(line) ?? [];
    if (key === undefined) throw bad('is not "key = value" (pass the text of the file, not its path)');
    if (!['palette', 'foreground', 'background', 'cursor-color'].includes(key) || /^cell-|^$/.test(value)) continue;
    const [, slot, spec = ''] = /^(?:(\w+)\s*=\s*)?(.*)$/.exec(value) ?? [];
    const color = parseThemeColor(spec);
    if (!color) throw bad('needs a colour such as #ff8800 or orange');
    const hasSlot = Number(slot) <= 255;
    if (hasSlot !== (key === 'palette')) throw bad('needs the form "palette = 0=#ff8800", up to 255');
    colors.set(key === 'palette' ? String(Number(slot)) : key, color);
  }
  if (colors.size === 0) throw invalid('The theme sets no colour. Expected lines such as "background = #16181d".');
  const base = THEMES[isDark(colors.get('background') ?? '#000000') ? 'dark' : 'light'];
  const foreground = colors.get('foreground') ?? base.foreground;
  const length = Math.max(16, ...[...colors.keys()].map((key) => Number(key) + 1 || 0));
  return {
    foreground,
    background: colors.get('background') ?? base.background,
    cursor: colors.get('cursor-color') ?? foreground,
    palette: Array.from({ length }, (_, slot) => colors.get(String(slot)) ?? paletteColor(base, slot)),
  };
}
