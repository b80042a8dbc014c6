import type { Modes } from '../../screen/modes.js';
import { type Keyboard, XTERM_KEYBOARD } from '../../screen/terminal-profile.js';
import { TtysnapError } from '../../support/errors.js';
import { type Chord, chordName, MODIFIERS } from './key-names.js';
import {
  BYTE_KEYS,
  FIRST_KITTY_KEYPAD_CODE,
  KEYPAD,
  LETTER_KEYS,
  shifted,
  TILDE_KEYS,
  unshifted,
} from './key-tables.js';

const { Shift, Alt, Ctrl, Meta } = MODIFIERS;

/** What happens to a key. A tap is a press and a release. */
export type KeyEvent = 'tap' | 'press' | 'repeat' | 'release';

// prettier-ignore
const CONTROL_BYTES: Readonly<Record<string, number>> = {
  ' ': 0, '2': 0, '`': 0, '3': 27, '{': 27, '4': 28, '|': 28, '5': 29, '}': 29, '6': 30, '~': 30, '7': 31, '/': 31, '-': 31,
  '8': 127, '?': 127, '\x7f': 8,
};

function controlByte(char: string): string | undefined {
  const code = /^[@-_a-z]$/.test(char) ? char.charCodeAt(0) & 31 : CONTROL_BYTES[char];
  return code === undefined ? undefined : String.fromCharCode(code);
}

/** A key that stands for a character, as xterm sends it. */
function characterKey(base: string, modifiers: number, modifyOtherKeys: number): string {
  if (base === '\t' && modifiers === Shift) return '\x1b[Z';
  const char = modifiers & Shift ? shifted(base) : base;
  const control = modifiers & Ctrl ? controlByte(char) : undefined;
  const isTyping = modifiers === 0 || (modifiers === Shift && char !== base);
  const losesModifier = modifiers & Ctrl ? control === undefined : modifiers & Shift && '\r\t'.includes(base);
  if (!isTyping && (modifyOtherKeys === 2 || (modifyOtherKeys === 1 && losesModifier))) {
    return `\x1b[27;${modifiers + 1};${char.codePointAt(0)}~`;
  }
  return (modifiers & (Alt | Meta) ? '\x1b' : '') + (base === '\t' && modifiers & Shift ? '\x1b[Z' : (control ?? char));
}

function xtermKey({ key, modifiers }: Chord, modes: Modes): string {
  const letter = LETTER_KEYS[key];
  if (letter && modifiers) return `\x1b[1;${modifiers + 1}${letter}`;
  if (letter) return `\x1b${modes.applicationCursor || letter >= 'P' ? 'O' : '['}${letter}`;
  if (TILDE_KEYS[key]) return `\x1b[${TILDE_KEYS[key]}${modifiers ? `;${modifiers + 1}` : ''}~`;
  const keypad = KEYPAD[key];
  if (keypad && modes.applicationKeypad) return `\x1bO${modifiers ? modifiers + 1 : ''}${keypad[1]}`;
  if (key === 'Enter' && modifiers === 0 && modes.newline) return '\r\n';
  if (key === 'Backspace' && modifiers === 0 && modes.backspaceIsCtrlH) return '\b';
  return characterKey(
    keypad?.[0] ?? BYTE_KEYS[key] ?? key,
    keypad ? modifiers & ~Shift : modifiers,
    modes.modifyOtherKeys,
  );
}

/** A key as xterm sends it, unless this keyboard has another sequence for it, or none. */
function legacyKey(chord: Chord, modes: Modes, { sequences, specialKeys }: Keyboard): string {
  const isSpecial = chord.key in LETTER_KEYS || chord.key in TILDE_KEYS || chordName(chord) === 'Shift+Tab';
  if (!isSpecial) return xtermKey(chord, modes);
  if (specialKeys === 'none') {
    throw new TtysnapError('UNKNOWN_KEY', `A dumb terminal has no ${chordName(chord)} key. Use another terminalType.`);
  }
  const sent = specialKeys === 'unmodified' && chord.key !== 'Tab' ? { key: chord.key, modifiers: 0 } : chord;
  return sequences[chordName(sent)] ?? xtermKey(sent, modes);
}

const KITTY = { disambiguate: 1, events: 2, alternates: 4, allKeys: 8, text: 16 };

/** Kitty names the key and not the character, so `!` is Shift+1. */
function asPhysicalKey(chord: Chord): Chord {
  const isNamed = /^[A-Z]\w/.test(chord.key);
  const key = isNamed ? undefined : unshifted(chord.key);
  return key ? { key, modifiers: chord.modifiers | Shift } : chord;
}

/** A release is sent only if the program has asked for it. */
function kittyKey(chord: Chord, modes: Modes, event: KeyEvent): string {
  const { key, modifiers } = chord;
  const flags = modes.kittyKeyboard;
  const base = KEYPAD[key]?.[0] ?? BYTE_KEYS[key] ?? (LETTER_KEYS[key] || TILDE_KEYS[key] ? '' : key);
  const types = base >= ' ' && base !== '\x7f' && (modifiers & ~Shift) === 0;
  const character = modifiers && !KEYPAD[key] ? shifted(base) : base;
  const text = types ? character : '';

  // F3 has a number here, because `CSI R` is also a cursor report.
  const tilde = key === 'F3' ? 13 : TILDE_KEYS[key];
  const final = tilde ? '~' : (LETTER_KEYS[key] ?? 'u');
  const keypad = Object.keys(KEYPAD).indexOf(key);
  let code = String(tilde ?? (keypad >= 0 ? FIRST_KITTY_KEYPAD_CODE + keypad : (base.codePointAt(0) ?? 1)));
  if (flags & KITTY.alternates && modifiers & Shift && keypad < 0 && shifted(base) !== base) {
    code += `:${shifted(base).codePointAt(0)}`;
  }
  const typed = flags & KITTY.text ? Array.from(text, (char) => char.codePointAt(0)).join(':') : '';
  const tellsEvents = (flags & KITTY.events) !== 0;
  const pressState = modifiers ? String(modifiers + 1) : '';
  const state = event === 'repeat' && tellsEvents ? `${modifiers + 1}:2` : pressState;
  const fields = [code, state, typed].join(';').replace(/;+$/, '');
  const reportsAll = (flags & KITTY.allKeys) !== 0;
  // These three keys keep their legacy bytes, so that a person can type `reset` after a crash.
  const isLegacy = !reportsAll && modifiers === 0 && ['Enter', 'Tab', 'Backspace'].includes(key);
  if (isLegacy) return event === 'release' ? '' : base;
  const press = (!reportsAll && text) || `\x1b[${fields === '1' ? '' : fields}${final}`;
  const release = tellsEvents ? `\x1b[${code};${modifiers + 1}:3${final}` : '';
  if (event === 'tap') return press + release;
  return event === 'release' ? release : press;
}

/** The bytes of one key, in the encoding that the program chose. */
export function encodeKey(
  chord: Chord,
  modes: Modes,
  keyboard: Keyboard = XTERM_KEYBOARD,
  event: KeyEvent = 'tap',
): string {
  if (event === 'repeat' && !modes.autoRepeat) return '';
  const usesKitty = modes.kittyKeyboard & (KITTY.disambiguate | KITTY.events | KITTY.allKeys);
  if (usesKitty) return kittyKey(asPhysicalKey(chord), modes, event);
  return event === 'release' ? '' : legacyKey(chord, modes, keyboard);
}

/** The codes of the modifier keys on the left, by their bits. */
const KITTY_MODIFIER_KEYS: Readonly<Record<number, number>> = {
  [Shift]: 57441,
  [Ctrl]: 57442,
  [Alt]: 57443,
  [Meta]: 57444,
};

/** A modifier key by itself, which only the kitty protocol reports. `held` has the modifiers that are down afterwards. */
export function encodeModifierKey(bit: number, held: number, { kittyKeyboard: flags }: Modes): string {
  const isRelease = (held & bit) === 0;
  if (!(flags & KITTY.allKeys) || (isRelease && !(flags & KITTY.events))) return '';
  return `\x1b[${KITTY_MODIFIER_KEYS[bit]};${held + 1}${isRelease ? ':3' : ''}u`;
}

/** Encodes a paste as a terminal does: line breaks become CR, and the text cannot end a bracketed paste early. */
export function encodePaste(text: string, modes: Pick<Modes, 'bracketedPaste'>): string {
  const lines = text.replace(/\r?\n/g, '\r');
  // Replace the escape instead of removing it, since removal could join the text around it into another end marker.
  return modes.bracketedPaste ? `\x1b[200~${lines.replace(/(?:\x1b\[|\x9b)(?=0*201~)/g, '␛[')}\x1b[201~` : lines;
}
