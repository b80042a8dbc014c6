import { channelsOf, isDark, paletteColor, toHex, type Theme } from '../render/theme.js';
import type { Xterm } from './xterm/xterm.js';

const SPECIAL = { 10: 'foreground', 11: 'background', 12: 'cursor' } as const;

/** `rgb:ff/88/00` or `#ff8800`, with one to four digits a channel. */
function parseColor(spec: string): string | undefined {
  const scaled = /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(spec)?.slice(1);
  if (scaled) return toHex(scaled.map((digits) => (parseInt(digits, 16) / (16 ** digits.length - 1)) * 255));
  if (!/^#(?:[\da-f]{3}){1,4}$/i.test(spec)) return undefined;
  // In this form, the digits are the high bits of a channel.
  const size = (spec.length - 1) / 3;
  return toHex([0, 1, 2].map((at) => parseInt(`${spec.slice(1 + at * size, 1 + (at + 1) * size)}0`.slice(0, 2), 16)));
}

/** The theme as the program sees it: it can ask for each colour, change it, and put it back. */
export class Colors {
  theme: Theme;

  /** `reply` gets the body of an answer and of the query that it answers. */
  constructor(xterm: Xterm, original: Theme, reply: (answer: string, query: string) => void) {
    this.theme = original;
    const handle = (id: number, action: (fields: string[], query: string) => void): void =>
      void xterm.parser.registerOscHandler(id, (data) => (action(data.split(';', 512), `${id};${data}`), true));
    const report = (hex: string): string =>
      `rgb:${channelsOf(hex)
        .map((value) => (value * 257).toString(16).padStart(4, '0'))
        .join('/')}`;
    const setSlot = (slot: number, color: string): void => {
      const palette = Array.from({ length: 256 }, (_, index) =>
        index === slot ? color : paletteColor(this.theme, index),
      );
      this.theme = { ...this.theme, palette };
    };
    const isSlot = (field: string): boolean => /^\d+$/.test(field) && Number(field) < 256;

    handle(4, (fields, query) => {
      for (let at = 0; at + 1 < fields.length && isSlot(fields[at]!); at += 2) {
        const slot = Number(fields[at]);
        const color = parseColor(fields[at + 1]!);
        if (fields[at + 1] === '?') reply(`4;${slot};${report(paletteColor(this.theme, slot))}`, query);
        else if (color) setSlot(slot, color);
      }
    });
    handle(104, (fields) => {
      if (fields[0] === '') this.theme = { ...this.theme, palette: original.palette };
      for (const slot of fields.filter(isSlot).map(Number)) setSlot(slot, paletteColor(original, slot));
    });
    for (const first of [10, 11, 12] as const) {
      handle(first, (fields, query) => {
        for (const [offset, field] of fields.slice(0, 13 - first).entries()) {
          const name = SPECIAL[(first + offset) as 10];
          const color = parseColor(field);
          if (field === '?') reply(`${first + offset};${report(this.theme[name])}`, query);
          else if (color) this.theme = { ...this.theme, [name]: color };
        }
      });
      handle(100 + first, () => (this.theme = { ...this.theme, [SPECIAL[first]]: original[SPECIAL[first]] }));
    }
  }

  get isDark(): boolean {
    return isDark(this.theme.background);
  }
}
