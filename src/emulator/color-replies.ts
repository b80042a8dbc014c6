import type { RedefinedColors } from '../screen/cells/grid.js';
import { PALETTE } from '../screen/cells/style.js';
import { colorNamed } from '../screen/render/color-names.js';
import { channelsOf, isDark, paletteColor, type Theme, toHex } from '../screen/render/theme.js';
import { itemAt } from '../support/collections.js';
import type { SequenceHooks } from './virtual-terminal.js';

/** The colours of OSC 10, 11 and 12. */
const SPECIAL_COLORS = ['foreground', 'background', 'cursor'] as const;
type SpecialColor = (typeof SPECIAL_COLORS)[number];
const FIRST_SPECIAL_ID = 10;
const PALETTE_ID = 4;
/** Add this to the OSC id that sets a colour to get the id that resets it. */
const RESET_OFFSET = 100;

/** An X11 name, or `rgb:ff/88/00` or `#ff8800` with one to four digits a channel. */
function parseColor(spec: string): string | undefined {
  const scaled = /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(spec)?.slice(1);
  if (scaled) return toHex(scaled.map((digits) => (parseInt(digits, 16) / (16 ** digits.length - 1)) * 255));
  if (!/^#(?:[\da-f]{3}){1,4}$/i.test(spec)) return colorNamed(spec);
  // In this form, the digits are the high bits of a channel.
  const size = (spec.length - 1) / 3;
  return toHex([0, 1, 2].map((at) => parseInt(`${spec.slice(1 + at * size, 1 + (at + 1) * size)}0`.slice(0, 2), 16)));
}

function printColor(hex: string): string {
  const channels = channelsOf(hex).map((value) => (value * 257).toString(16).padStart(4, '0'));
  return `rgb:${channels.join('/')}`;
}

const isSlot = (field: string): boolean => /^\d+$/.test(field) && Number(field) < 256;

function colorsByName(theme: Theme): [name: string, hex: string][] {
  const palette = PALETTE.map((name, slot): [string, string] => [name, paletteColor(theme, slot)]);
  return [['foreground', theme.foreground], ['background', theme.background], ...palette];
}

export function differencesOf(theme: Theme, original: Theme): RedefinedColors {
  const originals = new Map(colorsByName(original));
  return Object.fromEntries(
    colorsByName(theme).filter(([name, hex]) => hex.toLowerCase() !== originals.get(name)?.toLowerCase()),
  );
}

/** Called with the body of a reply and the body of its query. */
type Reply = (answer: string, query: string) => void;

/** The sequences that give a terminal the colours of a theme. */
export function sequencesFor(theme: Theme): string {
  const special = SPECIAL_COLORS.map((name, index) => `${FIRST_SPECIAL_ID + index};${printColor(theme[name])}`);
  const palette = theme.palette.map((hex, slot) => `${PALETTE_ID};${slot};${printColor(hex)}`);
  return [...special, ...palette].map((body) => `\x1b]${body}\x07`).join('');
}

/** The theme as the program sees it. The program can query, change and reset each colour. */
export class Colors {
  /** The terminal's own theme. */
  #base: Theme;
  /** What the program has set. It outlasts a change of the terminal's theme. */
  readonly #special = new Map<SpecialColor, string>();
  readonly #slots = new Map<number, string>();
  #theme: Theme | undefined;
  #redefined: RedefinedColors | undefined;
  readonly #reply: Reply;

  constructor(hooks: SequenceHooks, base: Theme, reply: Reply) {
    this.#base = base;
    this.#reply = reply;
    const handle = (id: number, action: (fields: string[], query: string) => void): void =>
      hooks.handleOsc(id, (data) => action(data.split(';', 512), `${id};${data}`));
    handle(PALETTE_ID, (fields, query) => this.#accessPalette(fields, query));
    handle(PALETTE_ID + RESET_OFFSET, (fields) => this.#resetPalette(fields));
    for (const [index, name] of SPECIAL_COLORS.entries()) {
      handle(FIRST_SPECIAL_ID + index, (fields, query) => this.#accessSpecial(index, fields, query));
      handle(FIRST_SPECIAL_ID + index + RESET_OFFSET, () => this.#change(() => this.#special.delete(name)));
    }
  }

  get base(): Theme {
    return this.#base;
  }

  set base(theme: Theme) {
    this.#change(() => {
      this.#base = theme;
    });
  }

  /** The same object for as long as no colour changes. */
  get theme(): Theme {
    this.#theme ??= this.#combine();
    return this.#theme;
  }

  /** The colours that differ from the terminal's own. The cursor's is left out. */
  get redefined(): RedefinedColors | undefined {
    if (this.theme === this.#base) return undefined;
    this.#redefined ??= differencesOf(this.theme, this.#base);
    return this.#redefined;
  }

  /** Which parts of the terminal's own theme the program has changed. */
  get changed(): Record<SpecialColor | 'palette', boolean> {
    const { foreground, background, ...palette } = this.redefined ?? {};
    return {
      foreground: foreground !== undefined,
      background: background !== undefined,
      cursor: this.theme.cursor.toLowerCase() !== this.#base.cursor.toLowerCase(),
      palette: Object.keys(palette).length > 0,
    };
  }

  get isDark(): boolean {
    return isDark(this.theme.background);
  }

  /** The fields are pairs of a slot and a colour or `?`. */
  #accessPalette(fields: readonly string[], query: string): void {
    for (let at = 0; at + 1 < fields.length && isSlot(itemAt(fields, at)); at += 2) {
      const slot = Number(fields[at]);
      const spec = itemAt(fields, at + 1);
      const color = parseColor(spec);
      if (spec === '?') this.#reply(`${PALETTE_ID};${slot};${printColor(paletteColor(this.theme, slot))}`, query);
      else if (color) this.#change(() => this.#slots.set(slot, color));
    }
  }

  #resetPalette(fields: readonly string[]): void {
    if (fields[0] === '') this.#change(() => this.#slots.clear());
    for (const slot of fields.filter(isSlot).map(Number)) this.#change(() => this.#slots.delete(slot));
  }

  /** Each additional field applies to the next special colour. */
  #accessSpecial(firstIndex: number, fields: readonly string[], query: string): void {
    for (const [offset, spec] of fields.entries()) {
      const index = firstIndex + offset;
      const name = SPECIAL_COLORS[index];
      if (!name) return;
      const color = parseColor(spec);
      if (spec === '?') this.#reply(`${FIRST_SPECIAL_ID + index};${printColor(this.theme[name])}`, query);
      else if (color) this.#change(() => this.#special.set(name, color));
    }
  }

  #change(action: () => unknown): void {
    action();
    this.#theme = undefined;
    this.#redefined = undefined;
  }

  #combine(): Theme {
    const base = this.#base;
    if (this.#special.size + this.#slots.size === 0) return base;
    const fullPalette = (): string[] => PALETTE.map((_, slot) => this.#slots.get(slot) ?? paletteColor(base, slot));
    return {
      ...base,
      ...Object.fromEntries(this.#special),
      palette: this.#slots.size > 0 ? fullPalette() : base.palette,
    };
  }
}
