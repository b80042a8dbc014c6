// What the errors of a failed test have to tell a report.
import { inspect } from 'node:util';
import stripAnsi from 'strip-ansi';
import { findGoldens, mayHoldGolden } from '../../src/goldens/find.js';
import { escapeForTemplate } from '../../src/goldens/inline-source.js';
import type { Mismatch } from '../../src/records/output.js';
import { looksLikeGolden } from '../../src/screen/golden/parse.js';
import type { Redactor } from '../../src/screen/grid/redact.js';
import { messageOf } from '../../src/support/errors.js';
import { paragraphs } from '../../src/support/text.js';
import { isRecord } from '../../src/support/validate.js';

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
  /** Vitest prints it below the message. Jest has it in the message. */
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

/** Takes secrets out of an error, in all parts that a runner prints. */
export function redactThrown(error: Thrown | null, redactor: Redactor): void {
  for (const owner of ([error, error?.matcherResult] as unknown[]).filter(isRecord)) {
    for (const key of ['message', 'stack', 'diff', 'actual', 'expected']) {
      const text = owner[key];
      if (typeof text === 'string' && redactor.isIn(text)) Reflect.set(owner, key, redactor.text(text));
    }
  }
  const hasSecretCause = error?.cause !== undefined && redactor.isIn(inspect(error.cause));
  if (hasSecretCause) Reflect.set(error, 'cause', redactor.text(inspect(error.cause)));
}

export function redactMismatch({ label, expected, actual, message = '' }: Mismatch, redactor: Redactor): Mismatch {
  return {
    label: redactor.text(label),
    expected: expected && redactor.text(expected),
    actual: redactor.text(actual),
    message: redactor.text(message),
  };
}

/** An error as the runner prints it, without colour. A test can throw anything, `null` included. */
export function describeThrown(error: Thrown | null): string {
  return stripAnsi(paragraphs(messageOf(error), typeof error?.diff === 'string' ? error.diff : ''));
}

function goldensIn(printed: unknown): string[] {
  if (typeof printed !== 'string' || !mayHoldGolden(printed)) return [];
  if (looksLikeGolden(printed)) return [printed];
  return findGoldens('printed.snap', escapeForTemplate(printed)).map(({ text }) => text);
}

/** The screens that differ in a failed snapshot of the runner's own. */
export function mismatchesOf(error: Thrown | null): Mismatch[] {
  const compared = error?.matcherResult ?? error;
  const expected = goldensIn(compared?.expected);
  const label = stripAnsi(messageOf(error)).split('\n', 1).join();
  return goldensIn(compared?.actual)
    .map((actual, index) => ({ label, expected: expected[index], actual, message: describeThrown(error) }))
    .filter((mismatch) => mismatch.expected !== mismatch.actual);
}
