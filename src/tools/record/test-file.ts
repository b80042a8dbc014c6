// The file that `record` and `export` write.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CommandError } from '../../support/command-error.js';
import { errnoOf, messageOf } from '../../support/errors.js';
import { replaceFile } from '../../support/replace-file.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { printTest, type Recording, type Runner } from './test-script.js';
import type { PlaceFlags } from './workplace.js';

export interface TestFlags extends PlaceFlags {
  readonly output: string;
  readonly runner: Runner;
  readonly force?: boolean;
}

export interface WrittenTest {
  readonly file: string;
  readonly snapshots: number;
  /** The variables from which the test reads secrets. */
  readonly variables: readonly string[];
}

export function assertMayWrite({ output: file, force }: TestFlags): void {
  if (!existsSync(file) || force) return;
  throw invalid(`${quote(file)} exists. Name another file with -o, or pass --force to replace it.`);
}

/** A recording cannot be repeated, so a test that cannot be saved is included in the error message. */
export function writeTest(recording: Recording, { output: file, runner, force }: TestFlags): WrittenTest {
  const { code, variables } = printTest(recording, file, runner);
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (force) replaceFile(file, code);
    else writeFileSync(file, code, { flag: 'wx' });
  } catch (error) {
    const reason = errnoOf(error) === 'EEXIST' ? 'it has appeared in the meantime' : messageOf(error);
    throw new CommandError('FAILED', `Cannot write ${quote(file)}: ${reason}. Here is the test:\n\n${code}`);
  }
  const snapshots = recording.outline.steps.filter(({ kind }) => kind === 'golden' || kind === 'file').length;
  return { file, snapshots, variables };
}
