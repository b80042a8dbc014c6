import { chordOfCharacter, graphemes, parseKey, type Chord, type Key } from '../input/key-names.js';
import { encodeKey } from '../input/keys.js';
import { TtysnapError } from '../support/errors.js';
import { isString } from '../support/validate.js';
import type { Stroke } from './delivery.js';

const strokeOf =
  (chord: Chord): Stroke =>
  (modes) =>
    encodeKey(chord, modes);

export const ENTER: Stroke = strokeOf(parseKey('Enter'));

/** All keys are checked before the first is sent. */
export function pressing(keys: readonly Key[]): Stroke[] {
  if (keys.length === 0) throw new TtysnapError('UNKNOWN_KEY', 'press needs at least one key, such as "Enter".');
  return keys.map(parseKey).map(strokeOf);
}

/** One stroke a character. A control character, or one of several code points, has no key and is sent as it is. */
export function typing(text: string): Stroke[] {
  isString(text, 'The text');
  return graphemes(text).map((char) =>
    /^(?:\P{Cc}|[\r\n\t]+)$/u.test(char) ? strokeOf(chordOfCharacter(char)) : () => char,
  );
}
