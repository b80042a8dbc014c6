// Extracts what a report needs from the errors of a failed test.
import { inspect } from 'node:util';
import stripAnsi from 'strip-ansi';
import type { Mismatch } from '../../src/goldens/call.js';
import { sidesOf } from '../../src/goldens/mismatch.js';
import { findGoldens } from '../../src/goldens/storage/find.js';
import { escapeForTemplate } from '../../src/goldens/storage/inline-source.js';
import { mayHoldGolden } from '../../src/goldens/storage/signs.js';
import { looksLikeGolden } from '../../src/screen/golden/parse.js';
import type { Redactor } from '../../src/screen/masks/redact.js';
import type { FailedWait, SessionReader } from '../../src/session/session.js';
import { messageOf } from '../../src/support/errors.js';
import { load } from '../../src/support/package.js';
import { isRecord } from '../../src/support/validate.js';
import { describeThrown, type Thrown } from './thrown.js';

const DEEPEST_FIELD = 8;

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

/**
 * Removes secrets from an error. A field that holds one is replaced by text, because its value may be an object of the
 * test's, which must not be changed.
 */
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

export function redactMismatch(
  { label, expected, actual, message = '', theme }: Mismatch,
  redactor: Redactor,
): Mismatch {
  return {
    label: redactor.text(label),
    expected: expected && redactor.text(expected),
    actual: redactor.text(actual),
    message: redactor.text(stripAnsi(message)),
    theme,
  };
}

function goldensIn(printed: unknown): string[] {
  if (typeof printed !== 'string' || !mayHoldGolden(printed)) return [];
  if (looksLikeGolden(printed)) return [printed];
  return findGoldens('printed.snap', escapeForTemplate(printed)).map(({ text }) => text);
}

/** The screens that differ in a failure of one of the runner's own snapshot matchers. */
export function mismatchesOf(error: Thrown | null): Mismatch[] {
  const compared = error?.matcherResult ?? error;
  const expected = goldensIn(compared?.expected);
  const label = stripAnsi(messageOf(error)).split('\n', 1).join();
  return goldensIn(compared?.actual)
    .map((actual, index) => ({ label, expected: expected[index], actual, message: describeThrown(error) }))
    .filter((mismatch) => mismatch.expected !== mismatch.actual);
}

/** What a terminal showed when the test failed, for a failure that compared no screen, such as a timeout. */
export function lastScreenOf(session: SessionReader, failedWait: FailedWait | undefined): Mismatch {
  const { masked, state } = failedWait?.screen ?? session.engine.screen();
  const label = failedWait?.label ?? `The last screen of ${session.name}`;
  return { label, ...sidesOf(undefined, masked), theme: state.theme };
}
