import { CommanderError } from 'commander';
import { errnoOf } from '../../support/errors.js';
import { workingFolder } from '../../support/paths.js';
import { invalid } from '../../support/validate.js';
import { output } from './output.js';
import { createProgram } from './program.js';
import { explainUsage } from './usage.js';

const words = process.argv.slice(2);
const ours = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
const command = ours.find((word) => !word.startsWith('-'));
output.isJson = ours.includes('--json');

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (errnoOf(error) !== 'EPIPE') process.exitCode = 1;
});

async function main(): Promise<void> {
  // After a command, as in `open tab node --version`, the flag is not meant for ttysnap.
  const stray = command && ours.slice(ours.indexOf(command)).find((word) => /^(?:-V|--version$)/.test(word));
  if (stray) throw new CommanderError(2, 'commander.unknownOption', `unknown option '${stray}'`);
  if (command !== undefined && workingFolder() === undefined) {
    throw new Error('The working folder has been deleted. Change to a folder that exists.');
  }
  await createProgram(command).parseAsync(words, { from: 'user' });
}

main().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) return output.fail(error);
  if (error.code === 'commander.help' && error.exitCode !== 0) process.exitCode = 2;
  else if (error.exitCode !== 0) output.fail(invalid(explainUsage(error, command)));
});
