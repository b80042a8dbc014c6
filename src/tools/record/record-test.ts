import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Size } from '../../session/session.js';
import { itemAt } from '../../support/collections.js';
import { CommandError } from '../../support/command-error.js';
import { errnoOf, messageOf } from '../../support/errors.js';
import { replaceFile } from '../../support/replace-file.js';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { spawnTerminal } from '../../terminal/spawn.js';
import { assertTty, windowSize } from '../attach/user-terminal.js';
import { interact } from './interact.js';
import { StepRecorder } from './step-recorder.js';
import { printTest, type Runner } from './test-script.js';
import { chooseWorkplace, type PlaceFlags } from './workplace.js';

export interface RecordOptions extends PlaceFlags {
  readonly output?: string;
  readonly runner: Runner;
  readonly force?: boolean;
  readonly cols?: number;
  readonly rows?: number;
}

function sizeFor({ cols, rows }: RecordOptions): Size {
  const window = windowSize();
  const size = { cols: cols ?? Math.min(window.cols, 80), rows: rows ?? Math.max(Math.min(window.rows - 1, 24), 1) };
  if (size.cols <= window.cols && size.rows <= window.rows) return size;
  throw invalid(`Your window is ${window.cols}x${window.rows}, which is too small for ${size.cols}x${size.rows}.`);
}

/** A recording cannot be repeated, so a test that cannot be saved is included in the error message. */
function saveTest(file: string, test: string, mayReplace: boolean): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (mayReplace) replaceFile(file, test);
    else writeFileSync(file, test, { flag: 'wx' });
  } catch (error) {
    const reason = errnoOf(error) === 'EEXIST' ? 'it has appeared in the meantime' : messageOf(error);
    throw new CommandError('FAILED', `Cannot write ${quote(file)}: ${reason}. Here is the test:\n\n${test}`);
  }
}

/** Runs a command in the user's terminal, and writes what they did as a test. */
export async function recordTest(
  command: readonly string[],
  options: RecordOptions,
): Promise<{ file: string; snapshots: number; variables: string[] }> {
  const { output: file = 'recorded.test.js', force = false, runner } = options;
  assertTty('record');
  if (existsSync(file) && !force) {
    throw invalid(`${quote(file)} exists. Name another file with -o, or pass --force to replace it.`);
  }
  const size = sizeFor(options);
  const workplace = chooseWorkplace(command, options, file);
  const terminal = await spawnTerminal(itemAt(workplace.command, 0), workplace.command.slice(1), {
    ...size,
    ...workplace.options,
  });
  const recorder = new StepRecorder(terminal);
  await interact(terminal, recorder).finally(() => terminal.session.close());
  const { steps, ready } = recorder;
  const secrets = terminal.session.secrets.read().values;
  const { code, variables } = printTest({ workplace, size, ready, steps, secrets }, file, runner);
  saveTest(file, code, force);
  return { file, snapshots: steps.filter((step) => 'golden' in step).length, variables };
}
