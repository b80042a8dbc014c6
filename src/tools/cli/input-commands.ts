// The commands that send keys and text, and that change a tab's size and time.
import type { Size } from '../../session/session.js';
import { codeOf, CommandError } from '../../support/command-error.js';
import { messageOf } from '../../support/errors.js';
import { invalid } from '../../support/validate.js';
import type { OnTab } from '../tabs/messages.js';
import { examples, heldModifiers, integer, type ModifierFlags, withModifiers, withSize } from './flags.js';
import { runOnTab, sendToTab, type TabCommand, withTab } from './tab-command.js';

/** As timeout(1) has it, since most failing commands exit with 1. */
const TIMEOUT_EXIT_CODE = 124;

const EXEC_COMMAND: TabCommand<OnTab & { line: string; wait?: boolean; timeout?: number }> = {
  name: 'exec',
  about: 'type a line and Enter, opening a shell if need be',
  offersSnapshot: true,
  declare: (command) =>
    withTab(command)
      .argument('<line>', 'the line to type')
      .option('--wait', "print the output, and exit with the command's status")
      .option('--timeout <ms>', 'with --wait, give up after this long and exit with 124 (default: never)', integer),
  async run(input, caller) {
    if (input.timeout !== undefined && !input.wait) throw invalid('--timeout needs --wait.');
    try {
      const result = await sendToTab(caller, { action: 'exec', ...input, env: process.env });
      return { data: result, text: result.output, exitCode: result.exitCode };
    } catch (error) {
      if (codeOf(error) !== 'WAIT_TIMEOUT') throw error;
      throw new CommandError('WAIT_TIMEOUT', messageOf(error), TIMEOUT_EXIT_CODE);
    }
  },
};

function textCommand(call: 'type' | 'paste', about: string): TabCommand<OnTab & { text: string }> {
  return {
    name: call,
    about,
    offersSnapshot: true,
    declare: (command) => withTab(command).argument('<text>', `the text to ${call}`),
    run: ({ tab, text }, caller) => runOnTab(caller, { action: 'perform', tab, input: { call, args: [text] } }),
  };
}

const PRESS_COMMAND: TabCommand<OnTab & ModifierFlags & { keys: string[] }> = {
  name: 'press',
  about: 'press keys or chords',
  offersSnapshot: true,
  declare: (command) =>
    withModifiers(withTab(command))
      .argument('<keys...>', 'such as Down, Enter, Escape, Tab, F5, q or Ctrl+C')
      .addHelpText(
        'after',
        examples('ttysnap press app Down Down Enter --snapshot', 'ttysnap press app Ctrl+A    (or: A --ctrl)'),
      ),
  run({ tab, keys, ...flags }, caller) {
    const chords = keys.map((key) => [...heldModifiers(flags), key].join('+'));
    return runOnTab(caller, { action: 'perform', tab, input: { call: 'press', args: chords } });
  },
};

const RESIZE_COMMAND: TabCommand<OnTab & Partial<Size>> = {
  name: 'resize',
  about: 'change the size',
  offersSnapshot: true,
  declare: (command) => withSize(withTab(command)),
  run(input, caller) {
    if (input.cols === undefined && input.rows === undefined) throw invalid('resize needs --cols or --rows.');
    return runOnTab(caller, { action: 'resize', ...input });
  },
};

const ADVANCE_COMMAND: TabCommand<OnTab & { ms: number }> = {
  name: 'advance',
  about: 'move the clock of a tab that was opened with --clock',
  offersSnapshot: true,
  declare: (command) => withTab(command).argument('<ms>', 'by how many milliseconds', integer),
  run: (input, caller) => runOnTab(caller, { action: 'advance', ...input }),
};

export const INPUT_COMMANDS: readonly TabCommand[] = [
  EXEC_COMMAND,
  textCommand('type', 'type text, one key at a time, with no Enter'),
  textCommand('paste', 'paste text'),
  PRESS_COMMAND,
  RESIZE_COMMAND,
  ADVANCE_COMMAND,
];
