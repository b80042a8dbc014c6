// The runner's built-in matchers cannot see inside our objects, so some of them could never fail on one.
import { Screen } from '../../src/screen/screen.js';
import { isKind } from '../../src/support/shared.js';
import { invalid, isRecord, isRegExp } from '../../src/support/validate.js';
import { Locator, misusedLocator } from '../../src/terminal/locator.js';
import { Terminal } from '../../src/terminal/terminal.js';
import { Transcript } from '../../src/terminal/transcript.js';

/** These matchers treat anything that is not a list as an empty list. */
const ABOUT_CONTENT: readonly string[] = ['toContain', 'toContainEqual'];
const ABOUT_EQUALITY: readonly string[] = ['toBe', 'toEqual', 'toStrictEqual'];

/** Whether `expected` is a string, a RegExp, `expect.stringContaining` or `expect.stringMatching`. */
function isText(expected: unknown): boolean {
  const sample = isRecord(expected) && 'sample' in expected ? expected.sample : expected;
  return typeof sample === 'string' || isRegExp(sample);
}

/** Throws for a built-in matcher whose result would not depend on the screen, and names the matcher to use. */
export function assertCanFail(name: string, received: unknown, expected: unknown): void {
  if (received instanceof Locator) throw misusedLocator();
  const refuse = (kind: string, remedy: string): void => {
    const looksForText = ABOUT_CONTENT.includes(name) || (ABOUT_EQUALITY.includes(name) && isText(expected));
    if (looksForText) throw invalid(`${name} cannot look into a ${kind}. Use ${remedy}.toContainText().`);
  };
  if (received instanceof Screen) refuse('screen', 'expect(screen)');
  if (received instanceof Transcript) refuse('transcript', 'await expect(term.transcript)');
  if (received instanceof Terminal || isKind(received, 'agent')) refuse('terminal', 'await expect(term)');
}
