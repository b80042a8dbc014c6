import { TtysnapError } from '../../support/errors.js';
import { didYouMean } from '../../support/similar.js';
import { quote } from '../../support/text.js';
import { show } from '../../support/validate.js';

// prettier-ignore
const NAMES = [
  'Enter', 'Tab', 'Backspace', 'Escape', 'Space', 'Up', 'Down', 'Left', 'Right', 'Home', 'End', 'PageUp', 'PageDown',
  'Insert', 'Delete', 'Begin', 'F1', 'F2', 'F3', 'F4', 'F5', 'F6', 'F7', 'F8', 'F9', 'F10', 'F11', 'F12',
  'Numpad0', 'Numpad1', 'Numpad2', 'Numpad3', 'Numpad4', 'Numpad5', 'Numpad6', 'Numpad7', 'Numpad8', 'Numpad9',
  'NumpadDecimal', 'NumpadDivide', 'NumpadMultiply', 'NumpadSubtract', 'NumpadAdd', 'NumpadEnter', 'NumpadEqual', 'NumpadComma',
] as const;

/** A key that has a name rather than a character. */
export type NamedKey = (typeof NAMES)[number];

/** A key that is held with another. Meta is the Command or Windows key. */
export type Modifier = 'Ctrl' | 'Alt' | 'Shift' | 'Meta';

/** A name such as `'Enter'`, one character, or a chord such as `'Ctrl+C'`. Letter case does not matter in names. */
export type Key =
  NamedKey | `${Modifier}+${NamedKey}` | `Ctrl+${'A' | 'C' | 'D' | 'E' | 'L' | 'R' | 'U' | 'Z'}` | (string & {});

/** The bits of the modifiers, as xterm and kitty number them. */
export const MODIFIERS = { Shift: 1, Alt: 2, Ctrl: 4, Meta: 8 } as const;

/** A parsed key: a name or one character, with the bits of its modifiers. A letter is in lower case. */
export interface Chord {
  readonly key: string;
  readonly modifiers: number;
}

// prettier-ignore
const ALIASES: Record<string, string> = {
  return: 'Enter', ret: 'Enter', cr: 'Enter', esc: 'Escape', bs: 'Backspace', del: 'Delete', ins: 'Insert', spacebar: 'Space',
  arrowup: 'Up', arrowdown: 'Down', arrowleft: 'Left', arrowright: 'Right', pgup: 'PageUp', pgdn: 'PageDown', pgdown: 'PageDown',
  plus: '+', minus: '-', ' ': 'Space', '\n': 'Enter', '\r': 'Enter', '\t': 'Tab',
};

const KEYS = new Map([
  ...NAMES.map((name): [string, string] => [name.toLowerCase(), name]),
  ...Object.entries(ALIASES),
]);

const MODIFIER_ALIASES = {
  control: 'Ctrl',
  option: 'Alt',
  opt: 'Alt',
  cmd: 'Meta',
  command: 'Meta',
  super: 'Meta',
} as const;

const MODIFIER_BITS = new Map([
  ...Object.entries(MODIFIERS).map(([name, bit]): [string, number] => [name.toLowerCase(), bit]),
  ...Object.entries(MODIFIER_ALIASES).map(([alias, name]): [string, number] => [alias, MODIFIERS[name]]),
]);

let segmenter: Intl.Segmenter | undefined;

/** Text as the characters that a person would type one by one. */
export function graphemes(text: string): string[] {
  if (!/[^\n\t -~]/.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), (part) => part.segment);
}

function unknown(message: string): TtysnapError {
  return new TtysnapError('UNKNOWN_KEY', `${message} Nothing was sent.`);
}

export const isModifierName = (name: unknown): boolean => MODIFIER_BITS.has(String(name).toLowerCase());

/** The bit of a modifier's name. */
export function parseModifier(name: string): number {
  const bit = MODIFIER_BITS.get(name.toLowerCase());
  if (bit !== undefined) return bit;
  throw unknown(
    `${quote(name)} is not a modifier.${didYouMean(name, Object.keys(MODIFIERS)) || ' Use Ctrl, Alt, Shift or Meta.'}`,
  );
}

/** The chord that types one character. */
export function chordOfCharacter(char: string): Chord {
  if (/^[A-Z]$/.test(char)) return { key: char.toLowerCase(), modifiers: MODIFIERS.Shift };
  return { key: KEYS.get(char === '\r\n' ? '\n' : char) ?? char, modifiers: 0 };
}

export function parseKey(text: Key): Chord {
  if (typeof text !== 'string') throw unknown(`A key must be a string such as "Enter", but got ${show(text)}.`);
  const cut = text.length < 3 ? -1 : text.lastIndexOf('+', text.length - 2);
  const name = text.slice(cut + 1);
  const modifierNames = cut < 0 ? [] : text.slice(0, cut).split('+');
  const modifiers = modifierNames.reduce((bits, part) => bits | parseModifier(part), 0);
  const named = KEYS.get(name.toLowerCase().replace(/^kp_?/, 'numpad'));
  if (named) return { key: named, modifiers };
  if (name.length <= 32 && graphemes(name).length === 1 && !/\p{Cc}/u.test(name)) {
    return cut < 0 ? chordOfCharacter(name) : { key: name.toLowerCase(), modifiers };
  }
  const chord = /^(?:(c|ctrl)-|\^|(m|alt)-)(.+)$/i.exec(text);
  const hint = chord ? ` Did you mean "${chord[2] ? 'Alt' : 'Ctrl'}+${chord[3]}"?` : didYouMean(name, NAMES);
  throw unknown(`${quote(text)} is not a key.${hint} To send text, use \`type\`.`);
}

/** A chord as it is written in a test. */
export function chordName({ key, modifiers }: Chord): string {
  const held = (['Ctrl', 'Alt', 'Shift', 'Meta'] as const).filter((name) => modifiers & MODIFIERS[name]);
  return [...held, held.length > 0 && /^[a-z]$/.test(key) ? key.toUpperCase() : key].join('+');
}
