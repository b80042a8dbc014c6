import {
  type Chord,
  chordOfCharacter,
  graphemes,
  isModifierName,
  type Key,
  MODIFIERS,
  parseKey,
} from '../emulator/input/key-names.js';
import { encodeKey } from '../emulator/input/keys.js';
import type { Stroke } from '../session/waiting/input-queue.js';
import { TtysnapError } from '../support/errors.js';
import { quote } from '../support/text.js';
import { assertString, invalid } from '../support/validate.js';

/** Returns the bits of the modifier keys that are down. */
type Held = () => number;

const strokeOf =
  ({ key, modifiers }: Chord, held?: Held): Stroke =>
  (modes, keyboard) =>
    encodeKey({ key, modifiers: modifiers | (held?.() ?? 0) }, modes, keyboard);

export const ENTER: Stroke = strokeOf(parseKey('Enter'));

/** As `parseKey`, with an error that does not repeat the key, which may be a secret that was meant for `type`. */
function parseSecretKey(key: Key, index: number): Chord {
  try {
    return parseKey(key);
  } catch {
    throw new TtysnapError(
      'UNKNOWN_KEY',
      `Argument ${index + 1} of press is not a key. To send text, use \`type\`. Nothing was sent.`,
    );
  }
}

function typesCharacter({ key, modifiers }: Chord): boolean {
  const isCharacter = graphemes(key).length === 1 || /^(?:Space|Numpad(?!Enter))/.test(key);
  return isCharacter && (modifiers & ~MODIFIERS.Shift) === 0;
}

/** Keys for a message. With `hidesInput`, a key that types a character is left out. */
export function describeKeys(keys: readonly Key[], hidesInput: boolean): string {
  const isHidden = (key: Key): boolean => hidesInput && !isModifierName(key) && typesCharacter(parseKey(key));
  return keys.map((key) => (isHidden(key) ? '…' : quote(key))).join(', ');
}

/** All keys are checked before the first is sent. */
export function pressing(keys: readonly Key[], hidesInput: boolean = false, held?: Held): Stroke[] {
  if (keys.length === 0) throw new TtysnapError('UNKNOWN_KEY', 'press needs at least one key, such as "Enter".');
  return keys.map(hidesInput ? parseSecretKey : parseKey).map((chord) => strokeOf(chord, held));
}

/** All keys as one stroke. */
export function bursting(keys: readonly Key[], hidesInput: boolean, held: Held): Stroke {
  const strokes = pressing(keys, hidesInput, held);
  return (modes, keyboard) => {
    const encoded = strokes.map((stroke) => stroke(modes, keyboard));
    if (!encoded.slice(0, -1).includes('\x1b')) return encoded.join('');
    throw invalid('In a burst, Escape and the next key would be read as one. Send it with press. Nothing was sent.');
  };
}

/**
 * One stroke per character. A control character, or one made of several code points, has no key and is sent as it is.
 */
export function typing(text: string): Stroke[] {
  assertString(text, 'The text');
  return graphemes(text).map((char) =>
    /^(?:\P{Cc}|[\r\n\t]+)$/u.test(char) ? strokeOf(chordOfCharacter(char)) : () => char,
  );
}
