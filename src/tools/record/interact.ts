import { StringDecoder } from 'node:string_decoder';
import { decodeInput } from '../../emulator/input/decode.js';
import { INITIAL_MODES, type Modes } from '../../screen/modes.js';
import type { Screen } from '../../screen/screen.js';
import { deferred } from '../../support/clock.js';
import type { Terminal } from '../../terminal/terminal.js';
import { followSession, Painter } from '../attach/painter.js';
import { windowSize, withUserTerminal } from '../attach/user-terminal.js';
import type { StepRecorder } from './step-recorder.js';

const STOP_KEY = 'Ctrl+\\';
const SNAPSHOT_KEY = 'Ctrl+]';

/** The user's keys stay in the plain encoding, which can be decoded into key names. */
function inputModesFor({ modes }: Screen): Modes {
  const mouseTracking = modes.mouseTracking === 'motion' ? 'drag' : modes.mouseTracking;
  return { ...INITIAL_MODES, bracketedPaste: true, mouseEncoding: 'sgr', mouseTracking };
}

/** A line of help below the screen, if the window has room for it. */
function statusLine(screen: Screen, snapshotCount: number): string {
  if (windowSize().rows <= screen.rows) return '';
  const help = `Recording. ${SNAPSHOT_KEY} takes a snapshot (${snapshotCount} so far). ${STOP_KEY} stops.`;
  return `\x1b7\x1b[${screen.rows + 1}H\x1b[7m${help}\x1b[m\x1b[K\x1b8`;
}

/** Lets the user work with the program until it exits or they stop the recording. */
export async function interact(terminal: Terminal, recorder: StepRecorder): Promise<void> {
  const painter = new Painter();
  const decoder = new StringDecoder();
  const stop = deferred<void>();
  let unfinishedInput = '';
  let snapshotCount = 0;
  let queue: Promise<void> = Promise.resolve();

  function draw(): void {
    const screen = terminal.screen();
    process.stdout.write(painter.paint(screen, inputModesFor(screen)) + statusLine(screen, snapshotCount));
  }

  function redraw(): void {
    painter.forget();
    draw();
  }

  async function takeSnapshot(): Promise<void> {
    await recorder.snapshot();
    snapshotCount++;
    draw();
  }

  function onInput(bytes: string): void {
    const { actions, rest } = decodeInput(unfinishedInput + decoder.write(Buffer.from(bytes, 'latin1')));
    unfinishedInput = rest;
    for (const action of actions) {
      const key = action.call === 'press' ? action.args[0] : undefined;
      if (key === STOP_KEY) return stop.resolve();
      // A key that comes just as the program exits is dropped, as it is in any terminal.
      queue = queue.then(() => (key === SNAPSHOT_KEY ? takeSnapshot() : recorder.play(action))).catch(() => {});
    }
  }

  await withUserTerminal(onInput, async (interrupted) => {
    const unfollow = followSession(terminal.session, draw);
    process.stdout.on('resize', redraw);
    await Promise.race([stop.promise, interrupted, terminal.session.exited]);
    await queue;
    await recorder.finish();
    unfollow();
    process.stdout.off('resize', redraw);
  });
}
