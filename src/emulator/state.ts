import { INITIAL_MODES, type Modes } from '../screen/modes.js';
import { KittyFlags } from './kitty-flags.js';
import type { VirtualTerminal } from './virtual-terminal.js';

export const MOUSE_ENCODINGS: Readonly<Record<number, Modes['mouseEncoding']>> = {
  1005: 'utf8',
  1006: 'sgr',
  1015: 'urxvt',
  1016: 'sgr-pixels',
};

const REVERSE_VIDEO = 5;
const MODIFY_OTHER_KEYS = 4;
const MOST_TITLE_CHARACTERS = 4096;

/** What the program has set, apart from the cells: modes, title, bells and clipboard. */
export class TerminalState {
  title: string = '';
  bells: number = 0;
  clipboard: string = '';
  readonly #terminal: VirtualTerminal;
  readonly #fixedModes: Partial<Modes>;
  #mouseEncoding: Modes['mouseEncoding'] = 'default';
  #modifyOtherKeys: number = 0;
  #isReversed: boolean = false;
  #normalKittyFlags = new KittyFlags();
  #alternateKittyFlags = new KittyFlags();
  #modes: Modes = INITIAL_MODES;

  constructor(terminal: VirtualTerminal, fixedModes: Partial<Modes>) {
    this.#terminal = terminal;
    this.#fixedModes = fixedModes;
    const { hooks } = terminal;
    hooks.onTitle((title) => {
      this.title = title.slice(0, MOST_TITLE_CHARACTERS);
    });
    hooks.onBell(() => this.bells++);
    hooks.watchCsi({ prefix: '?', final: 'h' }, (modes) => modes.forEach((mode) => this.#setMode(mode)));
    hooks.watchCsi({ prefix: '?', final: 'l' }, (modes) => modes.forEach((mode) => this.#resetMode(mode)));
    hooks.watchCsi({ prefix: '>', final: 'm' }, ([resource, level]) => {
      const resetsAll = !resource && level === undefined;
      if (resource === MODIFY_OTHER_KEYS || resetsAll) this.#modifyOtherKeys = Math.min(level ?? 0, 2);
    });
    hooks.watchCsi({ prefix: '>', final: 'n' }, ([resource]) => {
      if (resource === MODIFY_OTHER_KEYS) this.#modifyOtherKeys = 0;
    });
    hooks.watchCsi({ prefix: '>', final: 'u' }, ([flags = 0]) => this.#kittyFlags.push(flags));
    hooks.watchCsi({ prefix: '<', final: 'u' }, ([entries]) => this.#kittyFlags.pop(entries || 1));
    hooks.watchCsi({ prefix: '=', final: 'u' }, ([flags = 0, mode]) => this.#kittyFlags.change(flags, mode));
    hooks.watchEsc('c', () => this.#reset());
  }

  /** Settings that change how later output is drawn, and that a `Screen` does not expose. */
  get drawing(): Record<'hasCharset' | 'hasScrollRegion' | 'isInserting' | 'isReversed', boolean> {
    const { settings, scrollTop, scrollBottom, rows } = this.#terminal;
    const hasScrollRegion = scrollTop > 0 || scrollBottom < rows - 1;
    const { hasCharset, isInserting } = settings;
    return { hasCharset, hasScrollRegion, isInserting, isReversed: this.#isReversed };
  }

  /** The same object for as long as no mode changes. */
  get modes(): Modes {
    const { settings } = this.#terminal;
    const current: Modes = {
      alternateScreen: settings.alternateScreen,
      applicationCursor: settings.applicationCursor,
      applicationKeypad: settings.applicationKeypad,
      autoWrap: settings.autoWrap,
      bracketedPaste: settings.bracketedPaste,
      focusEvents: settings.focusEvents,
      mouse: settings.mouseTracking !== 'none',
      mouseTracking: settings.mouseTracking,
      mouseEncoding: this.#mouseEncoding,
      kittyKeyboard: this.#kittyFlags.current,
      modifyOtherKeys: this.#modifyOtherKeys,
      ...this.#fixedModes,
    };
    const names = Object.keys(current) as (keyof Modes)[];
    if (names.some((name) => current[name] !== this.#modes[name])) this.#modes = Object.freeze(current);
    return this.#modes;
  }

  get #kittyFlags(): KittyFlags {
    return this.#terminal.settings.alternateScreen ? this.#alternateKittyFlags : this.#normalKittyFlags;
  }

  #setMode(mode: number): void {
    this.#mouseEncoding = MOUSE_ENCODINGS[mode] ?? this.#mouseEncoding;
    if (mode === REVERSE_VIDEO) this.#isReversed = true;
  }

  #resetMode(mode: number): void {
    if (MOUSE_ENCODINGS[mode] === this.#mouseEncoding) this.#mouseEncoding = 'default';
    if (mode === REVERSE_VIDEO) this.#isReversed = false;
  }

  #reset(): void {
    this.#mouseEncoding = 'default';
    this.#modifyOtherKeys = 0;
    this.#normalKittyFlags = new KittyFlags();
    this.#alternateKittyFlags = new KittyFlags();
    this.#isReversed = false;
  }
}
