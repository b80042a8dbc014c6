/** Keys whose sequence ends in a letter of their own. */
// prettier-ignore
export const LETTER_KEYS: Readonly<Record<string, string>> = {
  Up: 'A', Down: 'B', Right: 'C', Left: 'D', Begin: 'E', End: 'F', Home: 'H', F1: 'P', F2: 'Q', F3: 'R', F4: 'S',
};

/** Keys sent as `CSI number ~`. */
// prettier-ignore
export const TILDE_KEYS: Readonly<Record<string, number>> = {
  Insert: 2, Delete: 3, PageUp: 5, PageDown: 6, F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21, F11: 23, F12: 24,
};

/** Named keys that are one byte. */
export const BYTE_KEYS: Readonly<Record<string, string>> = {
  Enter: '\r',
  Tab: '\t',
  Backspace: '\x7f',
  Escape: '\x1b',
  Space: ' ',
};

/** Each keypad key's character and its letter in application mode, in the order of their kitty codes from 57399. */
// prettier-ignore
export const KEYPAD: Readonly<Record<string, string>> = {
  Numpad0: '0p', Numpad1: '1q', Numpad2: '2r', Numpad3: '3s', Numpad4: '4t', Numpad5: '5u', Numpad6: '6v', Numpad7: '7w',
  Numpad8: '8x', Numpad9: '9y', NumpadDecimal: '.n', NumpadDivide: '/o', NumpadMultiply: '*j', NumpadSubtract: '-m',
  NumpadAdd: '+k', NumpadEnter: '\rM', NumpadEqual: '=X', NumpadComma: ',l',
};

export const FIRST_KITTY_KEYPAD_CODE = 57399;

const UNSHIFTED = "`1234567890-=[]\\;',./";
const SHIFTED = '~!@#$%^&*()_+{}|:"<>?';

/** What a key types with Shift held, on a US keyboard. */
export function shifted(char: string): string {
  return SHIFTED[UNSHIFTED.indexOf(char)] ?? char.toUpperCase();
}

/** The key that types a character with Shift held, if there is one. */
export function unshifted(char: string): string | undefined {
  if (char.length === 1 && SHIFTED.includes(char)) return UNSHIFTED[SHIFTED.indexOf(char)];
  const lowerCase = char.toLowerCase();
  return lowerCase !== char && shifted(lowerCase) === char ? lowerCase : undefined;
}
