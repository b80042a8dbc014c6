// The errors of a failed test, as a runner holds them.
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../src/support/errors.js';
import { paragraphs } from '../../src/support/text.js';

interface Compared {
  expected?: unknown;
  actual?: unknown;
}

/** An error as a runner holds it. Vitest keeps what was compared on the error, and Jest in `matcherResult`. */
export interface Thrown extends Compared {
  name?: string | undefined;
  message?: string | undefined;
  stack?: string | undefined;
  cause?: unknown;
  /** Vitest prints the diff below the message. Jest includes it in the message. */
  diff?: unknown;
  matcherResult?: Compared | undefined;
}

/** Adds lines to the message of an error, where both runners will print them. */
export function append(error: Thrown, lines: readonly string[]): void {
  if (lines.length === 0 || typeof error !== 'object' || error === null) return;
  const extra = `\n\n${lines.join('\n')}`;
  const { message = '', stack } = error;
  Reflect.set(error, 'message', message + extra);
  Reflect.set(
    error,
    'stack',
    stack?.replace(message, (found) => found + extra),
  );
}

/** An error as the runner prints it, without colour. A test can throw anything, `null` included. */
export function describeThrown(error: Thrown | null): string {
  return stripVTControlCharacters(paragraphs(messageOf(error), typeof error?.diff === 'string' ? error.diff : ''));
}
