import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKey } from '../../../src/emulator/input/key-names.js';
import { encodeKey, encodePaste } from '../../../src/emulator/input/keys.js';
import { INITIAL_MODES, type Modes } from '../../../src/screen/modes.js';
import { need } from '../../helpers/helpers.js';

const encode = (key: string, modes: Partial<Modes> = {}) => encodeKey(parseKey(key), { ...INITIAL_MODES, ...modes });

function terminfoNames() {
  // prettier-ignore
  const names: Record<string, string> = {
    kcuu1: 'Up', kcud1: 'Down', kcub1: 'Left', kcuf1: 'Right', khome: 'Home', kend: 'End', kpp: 'PageUp', knp: 'PageDown',
    kich1: 'Insert', kdch1: 'Delete', kbs: 'Backspace', kcbt: 'Shift+Tab', kent: 'NumpadEnter', kbeg: 'Begin', kind: 'Shift+Down',
    kri: 'Shift+Up', ka1: 'Numpad7', ka2: 'Numpad8', ka3: 'Numpad9', kb1: 'Numpad4', kb2: 'Numpad5', kb3: 'Numpad6', kc1: 'Numpad1',
    kc2: 'Numpad2', kc3: 'Numpad3', kpZRO: 'Numpad0', kpADD: 'NumpadAdd', kpSUB: 'NumpadSubtract', kpMUL: 'NumpadMultiply',
    kpDIV: 'NumpadDivide', kpDOT: 'NumpadDecimal', kpCMA: 'NumpadComma', kp5: 'Begin',
  };
  const held = ['', 'Shift+', 'Ctrl+', 'Ctrl+Shift+', 'Alt+', 'Alt+Shift+'];
  for (let n = 0; n < 63; n++) {
    names[`kf${n + 1}`] = `${held[Math.floor(n / 12)]}F${(n % 12) + 1}`;
  }
  const moved = {
    UP: 'Up',
    DN: 'Down',
    LFT: 'Left',
    RIT: 'Right',
    HOM: 'Home',
    END: 'End',
    PRV: 'PageUp',
    NXT: 'PageDown',
    IC: 'Insert',
    DC: 'Delete',
  };
  const suffixes = { '': 'Shift', 3: 'Alt', 4: 'Alt+Shift', 5: 'Ctrl', 6: 'Ctrl+Shift', 7: 'Ctrl+Alt' };
  for (const [short, key] of Object.entries(moved)) {
    for (const [n, chord] of Object.entries(suffixes)) {
      names[`k${short}${n}`] = `${chord}+${key}`;
    }
  }
  return names;
}

test('agrees with terminfo on every key that both name', ({ skip }) => {
  need(skip, 'infocmp');
  const entry = execFileSync('infocmp', ['-x', '-1', 'xterm-256color'], { encoding: 'utf8' });
  const names = terminfoNames();
  const both = Array.from(entry.matchAll(/^\t(k\w+)=(.*),$/gm)).filter(([, name]) => name in names);
  expect(both.length).toBeGreaterThan(100);
  // Terminfo describes the keys as they are after `smkx`.
  const ours = both.map(([, name]) => [
    name,
    encode(names[name], { applicationCursor: true, applicationKeypad: true }),
  ]);
  expect(ours).toEqual(
    both.map(([, name, value]) => [name, value.replace('\\E', '\x1b').replace(/\^\?|\\177/, '\x7f')]),
  );
});

test.each([
  ['Up', '\x1b[A'],
  ['arrowup', '\x1b[A'],
  ['RETURN', '\r'],
  ['Esc', '\x1b'],
  ['Space', ' '],
  ['A', 'A'],
  ['é', 'é'],
  ['+', '+'],
  ['Ctrl+A', '\x01'],
  ['control+a', '\x01'],
  ['Ctrl+Space', '\0'],
  ['Ctrl+]', '\x1d'],
  ['Alt++', '\x1b+'],
  ['Alt+B', '\x1bb'],
  ['Alt+Shift+b', '\x1bB'],
  ['Ctrl+Alt+X', '\x1b\x18'],
  ['Shift+1', '!'],
  ['Shift+Enter', '\r'],
  ['Meta+Left', '\x1b[1;9D'],
  ['Numpad7', '7'],
])('%s is %j by default', (key, bytes) => {
  expect(encode(key)).toBe(bytes);
});

test.each([
  ['Shift+Enter', 1, '\x1b[27;2;13~'],
  ['Ctrl+A', 1, '\x01'],
  ['Ctrl+1', 1, '\x1b[27;5;49~'],
  ['Ctrl+A', 2, '\x1b[27;5;97~'],
  ['Ctrl+Shift+A', 2, '\x1b[27;6;65~'],
  ['A', 2, 'A'],
  ['Enter', 2, '\r'],
])('%s under modifyOtherKeys %i is %j', (key, modifyOtherKeys, bytes) => {
  expect(encode(key, { modifyOtherKeys })).toBe(bytes);
});

test.each([
  ['Enter', 1, '\r'],
  ['Shift+Enter', 1, '\x1b[13;2u'],
  ['Escape', 1, '\x1b[27u'],
  ['Ctrl+C', 1, '\x1b[99;5u'],
  ['A', 1, 'A'],
  ['Up', 1, '\x1b[A'],
  ['F3', 1, '\x1b[13~'],
  ['NumpadEnter', 1, '\x1b[57414u'],
  ['Up', 3, '\x1b[A\x1b[1;1:3A'],
  ['a', 3, 'a\x1b[97;1:3u'],
  ['Ctrl+Shift+A', 5, '\x1b[97:65;6u'],
  ['Enter', 8, '\x1b[13u'],
  ['A', 24, '\x1b[97;2;65u'],
  ['a', 24, '\x1b[97;;97u'],
])('%s under kitty flags %i is %j', (key, kittyKeyboard, bytes) => {
  expect(encode(key, { kittyKeyboard })).toBe(bytes);
});

test.each([
  ['Dwon', 'Did you mean "Down"?'],
  ['Crtl+A', 'Did you mean "Ctrl"?'],
  ['C-c', 'Did you mean "Ctrl+c"?'],
  ['hello world', 'use `type`'],
  ['', 'not a key'],
  ['constructor', 'not a key'],
])('%j is not a key', (key, hint) => {
  expect(() => parseKey(key)).toThrow(
    expect.objectContaining({ code: 'UNKNOWN_KEY', message: expect.stringContaining(hint) }),
  );
});

test('pasted text cannot end its bracket', () => {
  const text = fc
    .array(fc.constantFrom('\x1b[201~', '\x1b[20', '1~', '\x1b', '[', '\x9b201~', 'a'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (each) => encodePaste(each, { bracketedPaste: true }).split(/(?:\x1b\[|\x9b)201~/).length === 2),
  );
});

test.each([
  [8, '!', '\x1b[49;2u'],
  [1, 'Ctrl+!', '\x1b[49;6u'],
  [1, '!', '!'],
  [1, 'É', 'É'],
  [8, 'É', '\x1b[233;2u'],
  [28, '?', '\x1b[47:63;2;63u'],
  [8, 'Shift+!', '\x1b[49;2u'],
])('with kitty flags %i, %s has the code of the unshifted key', (kittyKeyboard, key, bytes) => {
  expect(encodeKey(parseKey(key), { ...INITIAL_MODES, kittyKeyboard })).toBe(bytes);
});
