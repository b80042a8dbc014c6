import { INITIAL_MODES, type Modes } from '../screen/modes.js';
import { KittyFlags } from './kitty-flags.js';
import { MODE, ModeSwitches } from './mode-switches.js';
import type { VirtualTerminal } from './virtual-terminal.js';

export const MOUSE_ENCODINGS: Readonly<Record<number, Modes['mouseEncoding']>> = {
  1005: 'utf8',
  1006: 'sgr',
  1015: 'urxvt',
  1016: 'sgr-pixels',
};

const MODIFY_OTHER_KEYS = 4;
/** OSC 9 shows a notification, unless it starts with this. */
const PROGRESS = /^4;(\d*)/;
const MOST_TITLE_CHARACTERS = 4096;

/** What the program has set, apart from the cells: modes, title, bells and clipboard. */
export class TerminalState {
  title: string = '';
  bells: number = 0;
  clipboard: string = '';
  /** Whether the window shows a progress bar. */
  showsProgress: boolean = false;
  /** The mouse encoding that every terminal still has. Unlike xterm, most go back to the default at the reset of any. */
  surelySetEncoding: number | undefined;
  readonly switches: ModeSwitches;
  readonly #terminal: VirtualTerminal;
  readonly #fixedModes: Partial<Modes>;
  #mouseEncoding: Modes['mouseEncoding'] = 'default';
  #modifyOtherKeys: number = 0;
  #normalKittyFlags = new KittyFlags();
  #alternateKittyFlags = new KittyFlags();
  #modes: Modes = INITIAL_MODES;

  constructor(terminal: VirtualTerminal, fixedModes: Partial<Modes>) {
    this.#terminal = terminal;
    this.#fixedModes = fixedModes;
    const { hooks } = terminal;
    this.switches = new ModeSwitches(hooks);
    hooks.handleOsc(9, (data) => {
      const [, kind] = PROGRESS.exec(data) ?? [];
      if (kind !== undefined) this.showsProgress = Number(kind) !== 0;
    });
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
  get drawing(): Record<'hasCharset' | 'hasScrollRegion' | 'isInserting', boolean> {
    const { settings, scrollTop, scrollBottom, rows } = this.#terminal;
    const hasScrollRegion = scrollTop > 0 || scrollBottom < rows - 1;
    const { hasCharset, isInserting } = settings;
    return { hasCharset, hasScrollRegion, isInserting };
  }

  /** The same object for as long as no mode changes. */
  get modes(): Modes {
    const { settings } = this.#terminal;
    const { switches } = this;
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
      autoRepeat: switches.isOn(MODE.autoRepeat),
      newline: switches.isOn(MODE.newline),
      backspaceIsCtrlH: switches.isOn(MODE.backspaceIsCtrlH),
      alternateScroll: switches.isOn(MODE.alternateScroll),
      themeReports: switches.isOn(MODE.themeReports),
      resizeReports: switches.isOn(MODE.resizeReports),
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
    if (MOUSE_ENCODINGS[mode]) this.surelySetEncoding = mode;
  }

  #resetMode(mode: number): void {
    if (MOUSE_ENCODINGS[mode] === this.#mouseEncoding) this.#mouseEncoding = 'default';
    if (MOUSE_ENCODINGS[mode]) this.surelySetEncoding = undefined;
  }

  #reset(): void {
    this.#mouseEncoding = 'default';
    this.#modifyOtherKeys = 0;
    this.#normalKittyFlags = new KittyFlags();
    this.#alternateKittyFlags = new KittyFlags();
    this.showsProgress = false;
    this.surelySetEncoding = undefined;
  }
}
