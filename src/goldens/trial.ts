// Assertions that are retried on each new screen. Their failures are expected, and they must not store snapshots.
import type { Screen } from '../screen/screen.js';
import { shared } from '../support/shared.js';
import { invalid, isRecord } from '../support/validate.js';

export type ScreenAssertions = (screen: Screen) => unknown;

/** The names of the calls whose callbacks are running, innermost last. */
const trials = shared('trial owners', (): string[] => []);

/** The name of the call whose callback is running, if any. */
export const currentTrial = (): string | undefined => trials.at(-1);

/** Runs the callback that was passed to `owner` on a screen. Returns what it threw, or undefined. */
export function attempt(owner: string, assertions: ScreenAssertions, screen: Screen): { error: unknown } | undefined {
  let returned: unknown;
  trials.push(owner);
  try {
    returned = assertions(screen);
  } catch (error) {
    return { error };
  } finally {
    trials.pop();
  }
  // Vitest's matchers return their own thenable, which is not a Promise instance.
  if (isRecord(returned) && Reflect.get(returned, Symbol.toStringTag) === 'Promise') {
    (returned as unknown as Promise<unknown>).catch(() => {});
    throw invalid(`${owner} cannot take an async function. Assert on the screen that it is given, with no await.`);
  }
  if (typeof returned !== 'boolean') return undefined;
  throw invalid(`The function of ${owner} gave ${returned}, which asserts nothing. Call expect() in it.`);
}

export function refuseSnapshotInTrial(): void {
  const owner = currentTrial();
  if (owner) throw invalid(`A snapshot inside ${owner} would store the first frame. Take it afterwards.`);
}
