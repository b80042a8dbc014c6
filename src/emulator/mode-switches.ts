// Which modes a program has set and reset, by their numbers. The terminal acts on some of them by itself.
import type { SequenceHooks } from './virtual-terminal.js';

/** Private modes have a `?` before their number. */
export const MODE = {
  keyboardLock: '2',
  noLocalEcho: '12',
  newline: '20',
  columns132: '?3',
  smoothScroll: '?4',
  reverseVideo: '?5',
  origin: '?6',
  autoRepeat: '?8',
  blinkingCursor: '?12',
  reverseWrap: '?45',
  backspaceIsCtrlH: '?67',
  sideMargins: '?69',
  alternateScroll: '?1007',
  synchronizedUpdate: '?2026',
  themeReports: '?2031',
  resizeReports: '?2048',
} as const;

const ON_AT_FIRST: readonly string[] = [MODE.noLocalEcho, '?7', MODE.autoRepeat, '?25'];
/** What a soft reset turns back, of the modes that are asked for here or can be restored. */
const SOFTLY_RESET: readonly string[] = [
  MODE.keyboardLock,
  '?1',
  MODE.origin,
  '?7',
  '?25',
  MODE.reverseWrap,
  MODE.sideMargins,
];
/** No terminal has a mode with a higher number. */
const HIGHEST_MODE = 20_000;

export class ModeSwitches {
  readonly #changed = new Map<string, boolean>();
  readonly #saved = new Map<string, boolean>();

  constructor(hooks: SequenceHooks) {
    for (const prefix of ['', '?']) {
      const id = prefix ? { prefix } : {};
      hooks.watchCsi({ ...id, final: 'h' }, (numbers) => this.#switch(prefix, numbers, true));
      hooks.watchCsi({ ...id, final: 'l' }, (numbers) => this.#switch(prefix, numbers, false));
    }
    hooks.watchCsi({ prefix: '?', final: 's' }, (numbers) => this.#save(numbers));
    hooks.watchCsi({ prefix: '?', final: 'r' }, (numbers) => this.#restore(numbers, hooks));
    hooks.watchCsi({ intermediates: '!', final: 'p' }, () => {
      for (const mode of SOFTLY_RESET) this.#changed.delete(mode);
    });
    hooks.watchEsc('c', () => {
      this.#changed.clear();
      this.#saved.clear();
    });
  }

  isOn(mode: string): boolean {
    return this.#changed.get(mode) ?? ON_AT_FIRST.includes(mode);
  }

  #switch(prefix: string, numbers: readonly number[], isOn: boolean): void {
    for (const number of numbers) if (number <= HIGHEST_MODE) this.#changed.set(prefix + number, isOn);
  }

  #save(numbers: readonly number[]): void {
    for (const number of numbers) if (number <= HIGHEST_MODE) this.#saved.set(`?${number}`, this.isOn(`?${number}`));
  }

  #restore(numbers: readonly number[], hooks: SequenceHooks): void {
    for (const number of numbers) {
      const wasOn = this.#saved.get(`?${number}`);
      if (wasOn === undefined || wasOn === this.isOn(`?${number}`)) continue;
      hooks.runCsi({ prefix: '?', final: wasOn ? 'h' : 'l' }, number);
    }
  }
}
