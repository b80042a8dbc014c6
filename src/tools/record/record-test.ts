import type { Size } from '../../session/session.js';
import { itemAt } from '../../support/collections.js';
import { invalid } from '../../support/validate.js';
import { spawnTerminal } from '../../terminal/spawn.js';
import { assertTty, windowSize } from '../attach/user-terminal.js';
import { interact } from './interact.js';
import { StepRecorder } from './step-recorder.js';
import { assertMayWrite, type TestFlags, writeTest, type WrittenTest } from './test-file.js';
import { chooseWorkplace } from './workplace.js';

export interface RecordOptions extends TestFlags, Partial<Size> {}

function sizeFor({ cols, rows }: RecordOptions): Size {
  const window = windowSize();
  const size = { cols: cols ?? Math.min(window.cols, 80), rows: rows ?? Math.max(Math.min(window.rows - 1, 24), 1) };
  if (size.cols <= window.cols && size.rows <= window.rows) return size;
  throw invalid(`Your window is ${window.cols}x${window.rows}, which is too small for ${size.cols}x${size.rows}.`);
}

/** Runs a command in the user's terminal, and writes what they did as a test. */
export async function recordTest(command: readonly string[], options: RecordOptions): Promise<WrittenTest> {
  assertTty('record');
  assertMayWrite(options);
  const size = sizeFor(options);
  const workplace = chooseWorkplace(command, options, options.output);
  const terminal = await spawnTerminal(itemAt(workplace.command, 0), workplace.command.slice(1), {
    ...size,
    ...workplace.options,
  });
  const recorder = new StepRecorder(terminal);
  await interact(terminal, recorder).finally(() => terminal.session.close());
  const secrets = terminal.session.secrets.read().values;
  return writeTest({ workplace, options: size, outline: recorder.outline, secrets, env: process.env }, options);
}
