// The commands that open, list and close tabs.
import { InvalidArgumentError } from 'commander';
import type { ExpectedExit } from '../../session/state/ending.js';
import { invalid } from '../../support/validate.js';
import type { OnTab, TabSettings } from '../tabs/messages.js';
import { collect, examples, expectExitFlag, integer, loadTheme, themeFlag, withSize, withTime } from './flags.js';
import { runOnTab, sendToTab, type TabCommand, withTab } from './tab-command.js';

interface OpenInput extends OnTab, Omit<TabSettings, 'env' | 'theme'> {
  readonly env?: readonly string[];
  readonly theme?: string;
}

function toVariable(setting: string): [name: string, value: string] {
  const cut = setting.indexOf('=');
  // The message leaves the setting out, since it may be a secret.
  if (cut < 1) throw invalid('--env must be a name, = and a value, as in --env LANG=de_DE.UTF-8.');
  return [setting.slice(0, cut), setting.slice(cut + 1)];
}

function colorSupport(text: string): string | number {
  if (/^(?:truecolor|256|16|none)$/.test(text)) return Number(text) || text;
  throw new InvalidArgumentError('It must be truecolor, 256, 16 or none.');
}

export const OPEN_COMMAND: TabCommand<OpenInput> = {
  name: 'open',
  about: 'start a program in a tab, or without a command, a shell',
  offersSnapshot: true,
  declare: (command) =>
    withTime(withSize(withTab(command).argument('[command...]', 'the program and its arguments')))
      .option('--seed <n>', 'make its random numbers the same in each run', integer)
      .option('--ready <text>', 'wait until this is on the screen')
      .option('--env <name=value>', 'set a variable; may be repeated', collect)
      .option('--sealed', "give it a test's variables and an empty home, and not yours")
      .option('--copy-from <dir>', 'run in a copy of this folder')
      .addOption(expectExitFlag())
      .option('--colors <colors>', 'truecolor, 256, 16 or none', colorSupport)
      .option('--terminal-type <type>', 'modern, xterm, linux or dumb')
      .addOption(themeFlag())
      .option('--graphics', 'tell the program that it may show images')
      .addHelpText(
        'after',
        examples('ttysnap open build', 'ttysnap open editor --cols 100 --rows 30 --snapshot -- vim -n notes.txt'),
      ),
  async run({ tab, env: settingsOfEnv, theme: themeName, ...others }, caller) {
    const env = settingsOfEnv && Object.fromEntries(settingsOfEnv.map(toVariable));
    const theme = await loadTheme(themeName);
    return runOnTab(caller, { action: 'open', tab, settings: { ...others, env, theme }, env: process.env });
  },
};

export const LIST_COMMAND: TabCommand = {
  name: 'list',
  about: 'list the tabs',
  declare() {},
  async run(_, caller) {
    const { tabs } = (await caller.send({ action: 'list' })) ?? { tabs: [] };
    const nameWidth = Math.max(...tabs.map(({ name }) => name.length));
    const lines = tabs.map(({ name, cols, rows, exit, command }) => {
      const state = exit ? `exited ${exit.signal ?? exit.code}` : 'running';
      return [name.padEnd(nameWidth), `${cols}x${rows}`.padEnd(7), state.padEnd(8), command].join('  ');
    });
    return { data: { tabs }, text: lines.join('\n') || 'No tabs.' };
  },
};

export const CLOSE_COMMAND: TabCommand<Partial<OnTab> & { all?: boolean; expectExit?: ExpectedExit }> = {
  name: 'close',
  about: 'end a tab and all that it started; fail if its program has ended badly',
  declare: (command) =>
    command
      .argument('[tab]', 'the name of the tab')
      .option('--all', 'end every tab, and only warn of bad endings')
      .addOption(expectExitFlag().conflicts('all')),
  async run({ tab, all = false, expectExit }, caller) {
    if (all === (tab !== undefined)) throw invalid('close needs either a tab or --all.');
    if (tab === undefined) return { data: (await caller.send({ action: 'stop' })) ?? { closed: [] } };
    await sendToTab(caller, { action: 'close', tab, expectExit });
    return { data: { closed: [tab] } };
  },
};
