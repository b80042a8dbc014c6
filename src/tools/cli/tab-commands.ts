import type { Command } from 'commander';
import type { ProfileOptions } from '../../screen/terminal-profile.js';
import type { Size } from '../../session/session.js';
import type { TimeOptions } from '../../session/state/options.js';
import { codeOf } from '../../support/command-error.js';
import { invalid } from '../../support/validate.js';
import { addCheckCommand } from './check-command.js';
import { examples, heldModifiers, integer, type ModifierFlags, withModifiers, withSize, withTime } from './flags.js';
import { addMouseCommands } from './mouse-commands.js';
import { output } from './output.js';
import { addReadCommands } from './read-commands.js';
import { type AddTabCommand, performOnTab, runOnTab, sendIfRunning, sendToTab } from './tab-request.js';

function addInputCommands(add: AddTabCommand): void {
  add('type <tab> <text>', 'type text, one key at a time').action((tab: string, text: string) =>
    performOnTab(tab, { call: 'type', args: [text] }),
  );
  add('paste <tab> <text>', 'paste text').action((tab: string, text: string) =>
    performOnTab(tab, { call: 'paste', args: [text] }),
  );
  withModifiers(add('press <tab> <key...>', 'press keys or chords'))
    .addHelpText('after', examples('ttysnap press app Down Down Enter', 'ttysnap press app Ctrl+A    (or: A --ctrl)'))
    .action((tab: string, keys: string[], flags: ModifierFlags) =>
      performOnTab(tab, { call: 'press', args: keys.map((key) => [...heldModifiers(flags), key].join('+')) }),
    );
  withSize(add('resize <tab>', 'change the size')).action((tab: string, size: Partial<Size>) => {
    if (size.cols === undefined && size.rows === undefined) throw invalid('resize needs --cols or --rows.');
    return runOnTab({ action: 'resize', tab, ...size });
  });
  add('advance <tab>', 'move the clock of a tab that was opened with --clock')
    .argument('<ms>', 'by how many milliseconds', integer)
    .action((tab: string, ms: number) => runOnTab({ action: 'advance', tab, ms }));
}

async function execLine(tab: string, line: string, flags: { wait?: boolean; timeout?: number }): Promise<void> {
  if (flags.timeout !== undefined && !flags.wait) throw invalid('--timeout needs --wait.');
  try {
    const result = await sendToTab({ action: 'exec', tab, line, ...flags });
    output.result(result, result.output);
    process.exitCode = result.exitCode;
  } catch (error) {
    output.fail(error);
    // Exit with 124, as timeout(1) does, since most failing commands exit with 1.
    if (codeOf(error) === 'WAIT_TIMEOUT') process.exitCode = 124;
  }
}

async function attachTo(tab: string): Promise<void> {
  const { attachToTab } = await import('../tabs/attach-client.js');
  const reason = await attachToTab(tab, output.warn);
  output.result({ reason }, reason);
}

async function listTabs(): Promise<void> {
  const { tabs } = (await sendIfRunning({ action: 'list' })) ?? { tabs: [] };
  const nameWidth = Math.max(...tabs.map(({ name }) => name.length));
  const lines = tabs.map(({ name, cols, rows, exit, command }) => {
    const state = exit ? `exited ${exit.signal ?? exit.code}` : 'running';
    return [name.padEnd(nameWidth), `${cols}x${rows}`.padEnd(7), state.padEnd(8), command].join('  ');
  });
  output.result({ tabs }, lines.join('\n') || 'No tabs.');
}

async function closeTabs(tab: string | undefined, { all = false }: { all?: boolean }): Promise<void> {
  if (all === (tab !== undefined)) throw invalid('close needs either a tab or --all.');
  if (tab === undefined) {
    output.result((await sendIfRunning({ action: 'stop' })) ?? { closed: [] });
    return;
  }
  await sendToTab({ action: 'close', tab });
  output.result({ closed: [tab] });
}

/** The commands that drive the tabs of this folder's runtime. */
export function addTabCommands(program: Command): void {
  const add: AddTabCommand = (usage, about) => program.command(usage).description(about).helpGroup('Drive terminals:');
  withTime(withSize(add('open <tab> [command...]', 'make sure that a tab exists: a shell, or a command')))
    .option('--seed <n>', 'make its random numbers the same in each run', integer)
    .option('--colors <colors>', 'truecolor, 256, 16 or none', (text) => Number(text) || text)
    .option('--terminal-type <type>', 'modern, xterm, linux or dumb')
    .addHelpText(
      'after',
      examples('ttysnap open build', 'ttysnap open editor --cols 100 --rows 30 -- vim -n notes.txt'),
    )
    .action((tab: string, command: string[], flags: Partial<Size> & ProfileOptions & TimeOptions) =>
      runOnTab({ action: 'open', tab, command, ...flags }),
    );
  add('exec <tab> <line>', 'type a line and Enter, opening a shell if need be')
    .option('--wait', "print the output, and exit with the command's status")
    .option('--timeout <ms>', 'with --wait, give up after this long and exit with 124 (default: never)', integer)
    .action(execLine);
  addInputCommands(add);
  addMouseCommands(add);
  addReadCommands(add);
  addCheckCommand(add);
  add('attach <tab>', 'use a tab from your own terminal; Ctrl+] detaches').action(attachTo);
  add('list', 'list the tabs of this folder').action(listTabs);
  add('close [tab]', 'end a tab and all that it started')
    .option('--all', 'end every tab, and the runtime')
    .action(closeTabs);
}
