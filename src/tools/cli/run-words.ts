// Runs a command that does not come from the command line itself.
import { Command, CommanderError } from 'commander';
import { invalid } from '../../support/validate.js';
import type { Caller, Reply, TabCommand } from './tab-command.js';
import { declareTabCommand, runTabCommand } from './tab-commands.js';
import { explainUsage } from './usage.js';
import { getOrCreate } from '../../support/collections.js';

const declarations = new Map<TabCommand, Command>();

/** The declaration of one command, which throws instead of printing or exiting. It can parse again and again. */
export function declareAlone(tabCommand: TabCommand): Command {
  return getOrCreate(declarations, tabCommand, () => {
    const parent = new Command('ttysnap').exitOverride().helpOption(false);
    return declareTabCommand(parent.configureOutput({ outputError: () => {} }), tabCommand);
  });
}

/** `words` are those after the command's name. */
export function runWords(tabCommand: TabCommand, words: readonly string[], caller: Caller): Promise<Reply> {
  const command = declareAlone(tabCommand);
  try {
    command.parse(words, { from: 'user' });
  } catch (error) {
    throw error instanceof CommanderError ? invalid(explainUsage(error, tabCommand.name)) : error;
  }
  return runTabCommand(tabCommand, command, caller);
}
