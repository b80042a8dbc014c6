// Reads what a terminal sends in its default encoding, with bracketed paste and SGR mouse reports.
import { INITIAL_MODES } from '../../screen/modes.js';
import type { Action } from './action.js';
import { chordName, MODIFIERS } from './key-names.js';
import { BYTE_KEYS, LETTER_KEYS, TILDE_KEYS } from './key-tables.js';
import { encodeKey } from './keys.js';
import { BUTTON_CODES, type MouseEvent } from './mouse.js';

function keyNames(): Map<string, string> {
  const names = new Map([
    ['\x1b[1~', 'Home'],
    ['\x1b[4~', 'End'],
    ['\x1b[Z', 'Shift+Tab'],
  ]);
  const add = (keys: readonly string[], allModifiers: readonly number[]): void => {
    for (const modifiers of allModifiers) {
      for (const key of keys) {
        for (const applicationCursor of [false, true]) {
          const bytes = encodeKey({ key, modifiers }, { ...INITIAL_MODES, applicationCursor });
          if (!names.has(bytes)) names.set(bytes, chordName({ key, modifiers }));
        }
      }
    }
  };
  const { Shift, Alt, Ctrl } = MODIFIERS;
  add(Object.keys({ ...LETTER_KEYS, ...TILDE_KEYS }), [...Array(16).keys()]);
  add(Object.keys(BYTE_KEYS), [0, Alt]);
  add([...'abcdefghijklmnopqrstuvwxyz\\]^_'.split(''), 'Space'], [Ctrl, Ctrl | Alt]);
  add(
    Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index).toLowerCase()),
    [Alt, Alt | Shift],
  );
  return names;
}

const NAMES = keyNames();

// A paste, the start of one, a mouse report, any other sequence, Alt with a key, one control character, or text.
const TOKEN =
  /\x1b\[200~(.*?)\x1b\[201~|(\x1b\[200~.*|\x1b\[[\d;<]+$)|\x1b\[<(\d+);(\d+);(\d+)([Mm])|\x1b(?:\[[0-?]*[ -/]*[@-~]|O[@-~]|[^\x1b])?|\p{Cc}|(\P{Cc}+)/gsu;

function mouseActions(code: number, col: number, row: number, isRelease: boolean): Action[] {
  const buttons = Object.keys(BUTTON_CODES) as MouseEvent['button'][];
  const button = buttons.find((name) => BUTTON_CODES[name] === (code & ~60));
  if (!button) return [];
  const held = (['Shift', 'Alt', 'Ctrl'] as const).filter((_, index) => code & (4 << index));
  const at = { row: row - 1, col: col - 1, modifiers: held.length > 0 ? held : undefined };
  if (button === 'wheel-up' || button === 'wheel-down') {
    return [{ call: 'mouse.wheel', args: [{ deltaY: button === 'wheel-up' ? -1 : 1, ...at }] }];
  }
  const pressCall = code & 32 ? 'mouse.move' : 'mouse.down';
  const otherButton = button === 'left' || button === 'none' ? undefined : button;
  return [{ call: isRelease ? 'mouse.up' : pressCall, args: [{ ...at, button: otherButton }] }];
}

/** Decodes input into actions. `rest` is an incomplete sequence at the end, to prepend to the next input. */
export function decodeInput(input: string): { actions: Action[]; rest: string } {
  const actions: Action[] = [];
  for (const [whole, pasted, unfinished, code, col, row, final, text] of input.matchAll(TOKEN)) {
    if (unfinished) return { actions, rest: unfinished };
    const key = NAMES.get(whole);
    if (pasted !== undefined) actions.push({ call: 'paste', args: [pasted.replace(/\r\n?/g, '\n')] });
    else if (code) actions.push(...mouseActions(Number(code), Number(col), Number(row), final === 'm'));
    else if (text) actions.push({ call: 'type', args: [text] });
    else if (key) actions.push({ call: 'press', args: [key] });
  }
  return { actions, rest: '' };
}
