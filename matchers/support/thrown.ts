// What the errors of a failed test have to tell a report.
import { inspect } from 'node:util';
import stripAnsi from 'strip-ansi';
import { findGoldens, mayHoldGolden } from '../../src/goldens/find.js';
import { escapeForTemplate } from '../../src/goldens/inline-source.js';
import type { Mismatch } from '../../src/records/output.js';
import { looksLikeGolden } from '../../src/screen/golden/parse.js';
import type { Redactor } from '../../src/screen/grid/redact.js';
import { messageOf } from '../../src/support/errors.js';
import { load } from '../../src/support/package.js';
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

const DEEPEST_FIELD = 8;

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

/** A reporter may print any field, as a value or as JSON. */
function printField(value: unknown): string {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value : '';
  if (value instanceof Error) return inspect(value, { depth: DEEPEST_FIELD, maxStringLength: null });
  const { format } = load('pretty-format') as typeof import('pretty-format');
  try {
    return format(value, { maxDepth: DEEPEST_FIELD, escapeString: false });
  } catch {
    return '';
  }
}

/** Takes secrets out of an error. A field that holds one becomes text, since its value may be the test's own object. */
export function redactThrown(error: Thrown | null, redactor: Redactor): void {
  if (redactor.isEmpty) return;
  for (const owner of ([error?.matcherResult, error] as unknown[]).filter(isRecord)) {
    const keys = new Set(['message', 'stack', 'cause', 'errors', ...Object.keys(owner)]);
    keys.delete('matcherResult');
    for (const key of [...keys].filter((each) => each in owner)) {
      const text = printField(owner[key]);
      if (redactor.isIn(text)) Reflect.set(owner, key, redactor.text(text));
    }
  }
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
