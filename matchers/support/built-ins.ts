// A runner's own matchers see our objects from the outside, where some of them can never fail.
import { Agent } from '../../src/agent/agent.js';
import { Screen } from '../../src/screen/screen.js';
import { invalid } from '../../src/support/validate.js';
import { Locator, misusedLocator } from '../../src/terminal/locator.js';
import { Terminal } from '../../src/terminal/terminal.js';
import { Transcript } from '../../src/terminal/transcript.js';

/** These take anything that is no list for an empty one. */
export const ABOUT_CONTENT: readonly string[] = ['toContain', 'toContainEqual'];

/** Refuses a built-in matcher whose result would not depend on the screen, and names the one to use. */
export function assertCanFail(name: string, received: unknown): void {
  if (received instanceof Locator) throw misusedLocator();
  if (!ABOUT_CONTENT.includes(name)) return;
  if (received instanceof Screen) {
    throw invalid(`${name} cannot look into a screen. Use expect(screen).toContainText().`);
  }
  if (received instanceof Transcript) {
    throw invalid(`${name} cannot look into a transcript. Use await expect(term.transcript).toContainText().`);
  }
  if (received instanceof Terminal || received instanceof Agent) {
    throw invalid(`${name} cannot look into a terminal. Use await expect(term).toContainText().`);
  }
}
