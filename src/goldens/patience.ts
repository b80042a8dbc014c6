// Fail-fast: when a comparison gives up early on a program that is proven to sleep until the timeout.
import type { Screen } from '../screen/screen.js';
import { NO_PATIENCE, type Patience } from '../session/pace/goals.js';
import type { FailFastOptions, WaitOptions } from '../session/state/options.js';
import type { Subject } from '../session/subjects/subject.js';
import { isDebugging } from '../support/debugging.js';
import type { Call } from './call.js';

/** The wait before giving up. The test itself may be about to wake the program, with a signal or a store update. */
const DEFAULT_PATIENCE_MS = 1500;

/** `asked` holds the matcher's own options. `isDue` says whether a screen shows all that the test waits for. */
export function patienceOf(
  { scope }: Call,
  { session: { options } }: Subject,
  asked: FailFastOptions & WaitOptions,
  isDue: (screen: Screen) => boolean = () => true,
): Patience | undefined {
  const failFast = asked.failFast ?? options.failFast;
  const cannotTurnRunRed = scope?.isRunRed === true || scope?.isMeantToFail === true;
  if (failFast ?? (cannotTurnRunRed || isDebugging())) return NO_PATIENCE;
  if (failFast === false || (asked.timeout ?? options.timeout) !== undefined) return undefined;
  return (screen) => (isDue(screen) ? DEFAULT_PATIENCE_MS : Infinity);
}

export const mayFailFast = ({ session }: Subject, asked: FailFastOptions): boolean =>
  (asked.failFast ?? session.options.failFast) !== false;
