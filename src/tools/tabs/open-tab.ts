import { isDeepStrictEqual } from 'node:util';
import { sizeOf } from '../../emulator/emulator.js';
import { CommandError } from '../../support/command-error.js';
import type { Warn } from '../../support/problem.js';
import { quote } from '../../support/text.js';
import { warnOfBadEnding } from './ending.js';
import type { ActionResult, Opening, TabSettings } from './messages.js';
import type { Tab } from './tab.js';
import type { Tabs } from './tabs.js';

const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** What a running tab has that differs from what is asked for. The values stay out, since one may be a secret. */
function differencesOf({ settings, terminal }: Tab, asked: TabSettings): string[] {
  const running: Record<string, unknown> = { command: [], ...settings, ...terminal.session.size };
  const wanted: Record<string, unknown> = { command: [], ...asked, ...sizeOf(asked) };
  return Object.keys({ ...running, ...wanted })
    .filter((name) => !isDeepStrictEqual(running[name], wanted[name]))
    .map((name) => (name === 'command' ? name : flagOf(name)));
}

/** Starts a program, unless the tab is running the very same. A running tab is never ended. */
export async function openTab(tabs: Tabs, request: Opening, warn: Warn): Promise<ActionResult<'open'>> {
  const { tab, old } = await tabs.ensure(request, ({ terminal }) => !terminal.isAlive);
  if (tab !== old) {
    if (old) warnOfBadEnding(old, (warning) => warn(`${warning} The tab now runs the new command.`));
    return { ...tab.describe(), created: true };
  }
  const differences = differencesOf(tab, request.settings ?? {});
  const state = `The tab ${quote(tab.name)} is already running`;
  if (differences.length > 0) {
    const advice = 'It is left as it is. Close it first, or choose another name.';
    throw new CommandError('TAB_IN_USE', `${state}, with another ${differences.join(', ')}. ${advice}`);
  }
  if (tab.settings.command?.length) warn(`${state} this command, and goes on. For a fresh start, close it first.`);
  return { ...tab.describe(), created: false };
}
