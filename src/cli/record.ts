import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { followSession, Painter } from '../daemon/painter.js';
import { CommandError } from '../daemon/protocol.js';
import { decodeInput } from '../input/decode.js';
import { INITIAL_MODES } from '../screen/modes.js';
import { errnoOf, messageOf } from '../support/errors.js';
import { replaceFile } from '../support/replace-file.js';
import { count, quote } from '../support/text.js';
import { invalid } from '../support/validate.js';
import { spawnTerminal } from '../terminal/spawn.js';
import type { Terminal } from '../terminal/terminal.js';
import { output } from './output.js';
import { StepRecorder } from './recording.js';
import { printTest } from './test-script.js';
import { requireTty, windowSize, withUserTerminal } from './user-terminal.js';

export interface RecordFlags {
  readonly output?: string;
  readonly runner: 'vitest' | 'jest';
  readonly force?: boolean;
  readonly cols?: number;
  readonly rows?: number;
}

/** Lets the person use the program until it exits or they stop. */
async function interact(terminal: Terminal, recorder: StepRecorder): Promise<void> {
  const painter = new Painter();
  const decoder = new StringDecoder();
  let rest = '';
  let taken = 0;
  let queue: Promise<unknown> = Promise.resolve();
  let stop: () => void;
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  const draw = (): void => {
    const screen = terminal.screen();
    // Keys stay in the plain encoding, which can be read back into names.
    const { mouseTracking } = screen.modes;
    const modes = {
      ...INITIAL_MODES,
      bracketedPaste: true,
      mouseEncoding: 'sgr' as const,
      mouseTracking: mouseTracking === 'motion' ? 'drag' : mouseTracking,
    };
    const help = `Recording. Ctrl+] takes a snapshot (${taken} so far). Ctrl+\\ stops.`;
    const status =
      windowSize().rows > screen.rows ? `\x1b7\x1b[${screen.rows + 1}H\x1b[7m${help}\x1b[m\x1b[K\x1b8` : '';
    process.stdout.write(painter.paint(screen, modes) + status);
  };
  const snapshot = (): Promise<void> => recorder.snapshot().then(() => (taken++, draw()));
  const onInput = (bytes: string): void => {
    const decoded = decodeInput(rest + decoder.write(Buffer.from(bytes, 'latin1')));
    rest = decoded.rest;
    for (const gesture of decoded.gestures) {
      const key = gesture.kind === 'key' && gesture.key;
      if (key === 'Ctrl+\\') return stop();
      // A key that comes just as the program exits is dropped, as it is in any terminal.
      queue = queue.then(() => (key === 'Ctrl+]' ? snapshot() : recorder.play(gesture))).catch(() => {});
    }
  };
  await withUserTerminal(onInput, async (interrupted) => {
    const unfollow = followSession(terminal.session, draw);
    process.stdout.on('resize', () => (painter.forget(), draw()));
    await Promise.race([stopped, interrupted, terminal.session.exited]);
    await queue;
    await recorder.finish();
    unfollow();
    process.stdout.removeAllListeners('resize');
  });
}

export async function record(command: readonly string[], flags: RecordFlags): Promise<void> {
  requireTty('record');
  const file = flags.output ?? 'recorded.test.js';
  if (existsSync(file) && !flags.force)
    throw invalid(`${quote(file)} exists. Name another file with -o, or pass --force to replace it.`);
  const window = windowSize();
  const size = {
    cols: flags.cols ?? Math.min(window.cols, 80),
    rows: flags.rows ?? Math.max(Math.min(window.rows - 1, 24), 1),
  };
  if (size.cols > window.cols || size.rows > window.rows)
    throw invalid(`Your window is ${window.cols}x${window.rows}, which is too small for ${size.cols}x${size.rows}.`);

  const terminal = await spawnTerminal(command[0]!, command.slice(1), size);
  const recorder = new StepRecorder(terminal);
  await interact(terminal, recorder).finally(() => terminal.close());
  const { steps, ready } = recorder;
  const style = flags.runner === 'jest' && /\.(?:mjs|[cm]?tsx?)$/i.test(file) ? 'jest-import' : flags.runner;
  const test = printTest(
    { title: command.map((word) => basename(word)).join(' '), command, options: { ...size, ready }, steps },
    style,
  );
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (flags.force) replaceFile(file, test);
    else writeFileSync(file, test, { flag: 'wx' });
  } catch (error) {
    const reason = errnoOf(error) === 'EEXIST' ? 'it has appeared in the meantime' : messageOf(error);
    throw new CommandError('FAILED', `Cannot write ${quote(file)}: ${reason}. Here is the test:\n\n${test}`);
  }
  const snapshots = steps.filter((step) => 'golden' in step).length;
  output.result(
    { file, snapshots },
    `Wrote ${file}, with ${count(snapshots, 'snapshot')}. Run it with: npx ${flags.runner} ${file}`,
  );
}
