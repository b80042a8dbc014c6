import { INITIAL_MODES, type Modes } from '../screen/modes.js';
import type { Xterm } from './xterm/xterm.js';

const TRACKING = { none: 'none', x10: 'press', vt200: 'click', drag: 'drag', any: 'motion' } as const;

export const MOUSE_ENCODINGS: Readonly<Record<number, Modes['mouseEncoding']>> = {
  1005: 'utf8',
  1006: 'sgr',
  1015: 'urxvt',
  1016: 'sgr-pixels',
};

const DEEPEST_KITTY_STACK = 16;

/** The first number of each parameter. */
export function numbers(params: readonly (number | number[])[]): number[] {
  return params.filter((param) => typeof param === 'number');
}

/** What the program has set, apart from the cells: modes, title, bells and clipboard. */
export class TerminalState {
  title: string = '';
  bells: number = 0;
  clipboard: string = '';
  readonly #xterm: Xterm;
  #mouseEncoding: Modes['mouseEncoding'] = 'default';
  #modifyOtherKeys: number = 0;
  #isReversed: boolean = false;
  /** The normal and the alternate screen each have a stack of kitty keyboard flags. */
  #kitty: [number[], number[]] = [[0], [0]];
  #modes: Modes = INITIAL_MODES;

  constructor(xterm: Xterm) {
    this.#xterm = xterm;
    xterm.terminal.onTitleChange((title) => (this.title = title.slice(0, 4096)));
    xterm.terminal.onBell(() => this.bells++);
    const watch = (prefix: string, final: string, action: (params: number[]) => void): void =>
      void xterm.parser.registerCsiHandler({ prefix, final }, (params) => (action(numbers(params)), false));

    watch('?', 'h', (modes) =>
      modes.forEach((mode) => (this.#mouseEncoding = MOUSE_ENCODINGS[mode] ?? this.#mouseEncoding)),
    );
    watch('?', 'l', (modes) => {
      if (modes.some((mode) => MOUSE_ENCODINGS[mode] === this.#mouseEncoding)) this.#mouseEncoding = 'default';
    });
    watch('>', 'm', ([resource, level]) => {
      if (resource === 4 || (!resource && level === undefined)) this.#modifyOtherKeys = Math.min(level ?? 0, 2);
    });
    for (const final of 'hl') watch('?', final, (modes) => modes.includes(5) && (this.#isReversed = final === 'h'));
    watch('>', 'n', ([resource]) => resource === 4 && (this.#modifyOtherKeys = 0));
    watch('>', 'u', ([flags = 0]) => this.#stack.push(flags & 31) > DEEPEST_KITTY_STACK && this.#stack.shift());
    watch('<', 'u', ([entries]) => {
      this.#stack.splice(-(entries || 1));
      if (this.#stack.length === 0) this.#stack.push(0);
    });
    watch('=', 'u', ([flags = 0, how]) => {
      const before = this.#stack.pop()!;
      this.#stack.push((how === 2 ? before | flags : how === 3 ? before & ~flags : flags) & 31);
    });
    xterm.parser.registerEscHandler({ final: 'c' }, () => {
      this.#mouseEncoding = 'default';
      this.#modifyOtherKeys = 0;
      this.#kitty = [[0], [0]];
      this.#isReversed = false;
      return false;
    });
  }

  get #stack(): number[] {
    return this.#kitty[this.#xterm.isAlternate ? 1 : 0];
  }

  /** Settings that change how later output is drawn, and that a screen does not tell of. */
  get drawing(): Record<'hasCharset' | 'hasScrollRegion' | 'isInserting' | 'isReversed', boolean> {
    const { hasCharset, scrollTop, scrollBottom, terminal } = this.#xterm;
    const hasScrollRegion = scrollTop > 0 || scrollBottom < terminal.rows - 1;
    return { hasCharset, hasScrollRegion, isInserting: terminal.modes.insertMode, isReversed: this.#isReversed };
  }

  /** The same object for as long as no mode changes. */
  get modes(): Modes {
    const { modes } = this.#xterm.terminal;
    const current: Modes = {
      alternateScreen: this.#xterm.isAlternate,
      applicationCursor: modes.applicationCursorKeysMode,
      applicationKeypad: modes.applicationKeypadMode,
      autoWrap: modes.wraparoundMode,
      bracketedPaste: modes.bracketedPasteMode,
      focusEvents: modes.sendFocusMode,
      mouse: modes.mouseTrackingMode !== 'none',
      mouseTracking: TRACKING[modes.mouseTrackingMode],
      mouseEncoding: this.#mouseEncoding,
      kittyKeyboard: this.#stack.at(-1)!,
      modifyOtherKeys: this.#modifyOtherKeys,
    };
    for (const name in current) {
      if (current[name as keyof Modes] !== this.#modes[name as keyof Modes])
        return (this.#modes = Object.freeze(current));
    }
    return this.#modes;
  }
}
