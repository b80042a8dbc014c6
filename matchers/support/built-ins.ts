// A runner's own matchers see our objects from the outside, where some of them can never fail.
import { Screen } from '../../src/screen/screen.js';
import { isKind } from '../../src/support/shared.js';
import { invalid, isRecord, isRegExp } from '../../src/support/validate.js';
import { Locator, misusedLocator } from '../../src/terminal/locator.js';
import { Terminal } from '../../src/terminal/terminal.js';
import { Transcript } from '../../src/terminal/transcript.js';

/** These take anything that is no list for an empty one. */
const ABOUT_CONTENT: readonly string[] = ['toContain', 'toContainEqual'];
const ABOUT_EQUALITY: readonly string[] = ['toBe', 'toEqual', 'toStrictEqual'];

/** Whether it is a string, `expect.stringContaining` or `expect.stringMatching`. */
function isText(expected: unknown): boolean {
  const sample = isRecord(expected) && 'sample' in expected ? expected.sample : expected;
  return typeof sample === 'string' || isRegExp(sample);
}

/** Refuses a built-in matcher whose result would not depend on the screen, and names the one to use. */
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
