#!/usr/bin/env node
import { CommanderError } from 'commander';
import { errnoOf } from '../support/errors.js';
import { invalid } from '../support/validate.js';
import { output } from './output.js';
import { createProgram } from './program.js';

const words = process.argv.slice(2);
output.isJson = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined).includes('--json');

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => errnoOf(error) === 'EPIPE' || (process.exitCode = 1));

createProgram()
  .parseAsync(words, { from: 'user' })
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) return output.fail(error);
    if (error.exitCode === 0) return;
    if (error.code === 'commander.help') process.exitCode = 2;
    else
      output.fail(
        invalid(
          `${error.message.replace(/^error: /, '')}\nSee: ttysnap ${/^[a-z-]+$/.test(words[0] ?? '') && error.code !== 'commander.unknownCommand' ? `${words[0]} ` : ''}--help`,
        ),
      );
  });
