// The commands that drive tabs, and how each becomes a part of a command line.
import type { Command } from 'commander';
import { CHECK_COMMAND } from './check-command.js';
import { EXPORT_COMMAND } from './export-command.js';
import { INPUT_COMMANDS } from './input-commands.js';
import { CLOSE_COMMAND, LIST_COMMAND, OPEN_COMMAND } from './life-commands.js';
import { MOUSE_COMMANDS } from './mouse-commands.js';
import { READ_COMMANDS, runWithSnapshot } from './read-commands.js';
import type { Caller, Reply, TabCommand } from './tab-command.js';

export const TAB_COMMANDS: readonly TabCommand[] = [
  OPEN_COMMAND,
  ...INPUT_COMMANDS,
  ...MOUSE_COMMANDS,
  ...READ_COMMANDS,
  CHECK_COMMAND,
  EXPORT_COMMAND,
  LIST_COMMAND,
  CLOSE_COMMAND,
];

export const findTabCommand = (name: string | undefined): TabCommand | undefined =>
  TAB_COMMANDS.find((command) => command.name === name);

export function declareTabCommand(parent: Command, tabCommand: TabCommand): Command {
  const command = parent.command(tabCommand.name).description(tabCommand.about);
  tabCommand.declare(command);
  if (tabCommand.offersSnapshot) command.option('--snapshot', 'then print the settled screen');
  return command;
}

/** Runs a command once `parsed`, which is its declaration, has parsed its words. */
export async function runTabCommand(tabCommand: TabCommand, parsed: Command, caller: Caller): Promise<Reply> {
  const named = parsed.registeredArguments.map((argument, index) => [argument.name(), parsed.processedArgs[index]]);
  const { snapshot, ...flags } = parsed.opts<{ snapshot?: boolean }>();
  const input = { ...Object.fromEntries(named), ...flags } as object;
  return snapshot ? runWithSnapshot(tabCommand, input, caller) : tabCommand.run(input, caller);
}
