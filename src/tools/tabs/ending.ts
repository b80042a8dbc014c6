// Judges how the program of a tab has ended.
import { assertExpectedExit, type ExpectedExit } from '../../session/state/ending.js';
import { awaitDemandedExit, finishLastInput } from '../../session/verdict/last-input.js';
import { type Advisor, endingError } from '../../session/verdict/verdict.js';
import { describeExit } from '../../support/exit-status.js';
import type { Warn } from '../../support/problem.js';
import { quote } from '../../support/text.js';
import { Shell } from '../../terminal/shell.js';
import type { Tab } from './tab.js';
import type { Tabs } from './tabs.js';

export const adviseFlag: Advisor = ({ signal, code }) => `pass --expect-exit ${signal ?? code}`;

/** The error for an ending that none of `stated` accepts. */
function errorOf({ terminal }: Tab, stated: readonly ExpectedExit[]): Error | undefined {
  const allTerms = stated.length > 0 ? stated.map((each) => ({ stated: each })) : [{}];
  const errors = allTerms.map((terms) => endingError(terminal.session, adviseFlag, terms));
  return errors.includes(undefined) ? undefined : errors.at(-1);
}

/** For a tab that is closed. */
export function warnOfBadEnding(tab: Tab, warn: Warn, stated: readonly ExpectedExit[] = tab.statedEndings): void {
  const error = errorOf(tab, stated);
  const { exitBeforeClose: exit } = tab.terminal.session;
  if (!error) return;
  const news = exit ? `The program ${describeExit(exit)}.` : error.message.split('\n')[0];
  warn(`The tab ${quote(tab.name)} has ended badly. ${news}`);
}

/** Lets the program finish with its last key, as the end of a test does, and then closes the tab. */
function finishAndClose(tabs: Tabs, tab: Tab, stated: readonly ExpectedExit[]): Promise<void> {
  const { session } = tab.terminal;
  return tabs.close(tab, async () => {
    await finishLastInput(session, 'closed by hand');
    await awaitDemandedExit(session, { stated: stated.at(-1) });
  });
}

/** A shell exits with the status of its last command, which is no fault of its own. */
export async function closeTab(tabs: Tabs, tab: Tab, expected: ExpectedExit | undefined, warn: Warn): Promise<void> {
  if (expected !== undefined) assertExpectedExit(expected, '--expect-exit');
  const stated = expected === undefined ? tab.statedEndings : [expected];
  await finishAndClose(tabs, tab, stated);
  if (tab.terminal instanceof Shell) return warnOfBadEnding(tab, warn, stated);
  const error = errorOf(tab, stated);
  if (error) throw error;
}

/** Returns the names of the tabs. */
export async function closeAllTabs(tabs: Tabs, warn: Warn): Promise<string[]> {
  const all = tabs.list();
  await Promise.all(all.map((tab) => finishAndClose(tabs, tab, tab.statedEndings)));
  for (const tab of all) warnOfBadEnding(tab, warn);
  return all.map(({ name }) => name);
}
