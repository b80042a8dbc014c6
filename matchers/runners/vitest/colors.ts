import { stripVTControlCharacters } from 'node:util';
import type { Thrown } from '../../support/thrown.js';

/**
 * Vitest's reporters expect colours only in an error's `diff`, which they print below its message. With colours in the
 * message, JUnit output gets fragments of the escape codes, and the HTML reporter shows the message twice.
 */
export function moveColorsToDiff(error: Thrown): void {
  const { message = '', stack, diff } = error;
  const pictureStart = message.lastIndexOf('\n\n', message.indexOf('\x1b'));
  if (diff || !message.includes('\x1b') || pictureStart < 0) return;
  error.message = message.slice(0, pictureStart);
  error.diff = message.slice(pictureStart + 2);
  error.stack = stack && stripVTControlCharacters(stack);
}
