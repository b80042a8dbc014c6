// Ends a run with the keys that quit. A dialog or a form may take those, so only a program that answers nothing hangs.
import type { Action } from '../../emulator/input/action.js';
import { MAX_SIZE } from '../../screen/cells/grid.js';
import { restorationFault } from './exits.js';
import type { Fault } from './finding.js';
import type { Inspector } from './inspector.js';
import { type ExploreOptions, pressesOf, quitKeysOf, resizeTo } from './options.js';
import { LONG_WAIT_MS, type Patience, QUICK, rest, untilEnd } from './patience.js';

/** The first tries may only close a dialog. */
const MOST_TRIES = 3;

export interface Quitting {
  /** Whether the program has ended, has gone on although it answers, or has shown no sign of life. */
  readonly outcome: 'ended' | 'answered' | 'ignored' | 'silent';
  readonly fault?: Fault | undefined;
}

/** Sends each action and lets the program respond. Stops at a hang, which it returns, or once `isDone`. */
async function send(
  inspector: Inspector,
  actions: readonly Action[],
  patience: Patience,
  isDone: () => boolean,
): Promise<Fault | undefined> {
  for (const action of actions) {
    if (isDone()) break;
    await inspector.perform(action);
    const hang = await inspector.findHang(patience.stallMs);
    if (hang) return hang;
    await rest(inspector.session, patience.settleMs);
  }
  return undefined;
}

function endingFault(inspector: Inspector, { checks = {} }: ExploreOptions): Fault | undefined {
  const exit = inspector.exit();
  if (checks.exit !== false && !exit.isClean) return exit.asFault('as it quit');
  return restorationFault(inspector.session, checks);
}

/** A resize and back, and each listed key. */
function pokes({ session }: Inspector, options: ExploreOptions): Action[] {
  const { cols, rows } = session.size;
  const otherCols = cols < MAX_SIZE ? cols + 1 : cols - 1;
  return [resizeTo({ cols: otherCols, rows }), resizeTo({ cols, rows }), ...pressesOf(options)];
}

export async function quit(inspector: Inspector, options: ExploreOptions, { stallMs }: Patience): Promise<Quitting> {
  const { session } = inspector;
  const presses = quitKeysOf(options).map((key): Action => ({ call: 'press', args: [key] }));
  const outputBefore = inspector.outputLength;
  const hasAnswered = (): boolean => inspector.outputLength > outputBefore;
  let hang: Fault | undefined;
  for (let tries = 0; tries < MOST_TRIES && !hang && !session.isOver; tries++) {
    hang = await send(inspector, presses, { settleMs: QUICK.settleMs, stallMs }, () => session.isOver);
    if (!hang) await untilEnd(session, LONG_WAIT_MS);
  }
  const hasAnsweredQuit = hasAnswered();
  const isKnown = (): boolean => session.isOver || hasAnswered();
  hang ??= await send(inspector, pokes(inspector, options), { settleMs: LONG_WAIT_MS, stallMs }, isKnown);
  if (!hang && !hasAnswered()) await untilEnd(session, stallMs);

  if (session.isOver) return { outcome: 'ended', fault: endingFault(inspector, options) };
  if (hang || !hasAnswered()) return { outcome: 'silent', fault: hang };
  return { outcome: hasAnsweredQuit ? 'answered' : 'ignored' };
}
