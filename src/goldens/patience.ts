// When a comparison gives up on a program that is proven to sleep until its timeout.
import type { Screen } from '../screen/screen.js';
import { NO_PATIENCE, type Patience } from '../session/pace/goals.js';
import type { FailFastOptions, WaitOptions } from '../session/state/options.js';
import type { Subject } from '../session/subjects/subject.js';
import { isDebugging } from '../support/debugging.js';
import type { Call } from './call.js';

/** The test itself may be about to wake the program, as with a signal or a change to a store. */
const DEFAULT_PATIENCE_MS = 1500;

/** `asked` are the matcher's own options. `isDue` tells whether the test has been shown all that it waits for. */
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
