// Runs the commands on the standard input, each as soon as its line has come.
import type * as Readline from 'node:readline';
import { codeOf, CommandError, exitCodeOf } from '../../support/command-error.js';
import { messageOf } from '../../support/errors.js';
import { splitWords } from '../../support/shell-words.js';
import { didYouMean } from '../../support/similar.js';
import { invalid } from '../../support/validate.js';
import { output } from './output.js';
import { runWords } from './run-words.js';
import { RuntimeCaller } from './runtime-caller.js';
import type { Caller } from './tab-command.js';
import { findTabCommand, TAB_COMMANDS } from './tab-commands.js';
import { load } from '../../support/package.js';

const BYTE_ORDER_MARK = /^\ufeff/;

function unknownCommand(name: string): Error {
  const names = TAB_COMMANDS.map((command) => command.name);
  return invalid(
    `It starts with no command that batch can run.${didYouMean(name, names) || ` Those are: ${names.join(', ')}.`}`,
  );
}

/** Returns the command's exit code. What it prints gets a heading, which leaves out the arguments: one may be a secret. */
async function runLine(line: string, lineNumber: number, caller: Caller): Promise<number> {
  const words = splitWords(line.replace(BYTE_ORDER_MARK, ''));
  const [name, ...rest] = words[0] === 'ttysnap' ? words.slice(1) : words;
  if (name === undefined) return 0;
  const command = findTabCommand(name);
  if (!command) throw unknownCommand(name);
  const { data, text, aside, exitCode = 0 } = await runWords(command, rest, caller);
  const printed = [text, aside].filter(Boolean).join('\n');
  output.result(data, printed && `=== line ${lineNumber}: ${name}\n${printed}`);
  return exitCode;
}

export async function runBatch(): Promise<void> {
  // This file is loaded with each command, since its compiled code is then kept. No other command needs that module.
  const { createInterface } = load('node:readline') as typeof Readline;
  const caller = new RuntimeCaller();
  let lineNumber = 0;
  try {
    for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
      const exitCode = await runLine(line, ++lineNumber, caller);
      if (exitCode !== 0) throw new CommandError('FAILED', `Its command exited with code ${exitCode}.`, exitCode);
    }
  } catch (error) {
    const message = `Line ${lineNumber} failed, and no later one was run. ${messageOf(error)}`;
    throw new CommandError(codeOf(error), message, exitCodeOf(error));
  } finally {
    caller.disconnect();
    process.stdin.destroy();
  }
}
