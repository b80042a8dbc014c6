import type { Clock } from '../../support/clock.js';
import type { PacedSession } from './paced-session.js';

/** Reading the screen after each chunk of a flood would cost more than parsing it. */
const FLOOD_READ_INTERVAL_MS = 20;

/** Resolves at the first event after the one numbered `eventCount`, or after `ms`. */
export function pauseUntilEvent(
  session: PacedSession,
  eventCount: number,
  ms: number,
  clock: Clock = session.clock,
): Promise<void> {
  const { engine } = session;
  if (ms <= 0) return clock.sleep(0);
  const isInFlood = (): boolean => engine.history.isFlooded && !session.isOver;
  const hasMissedEvent = eventCount !== session.eventCount;
  if (hasMissedEvent && !isInFlood()) return Promise.resolve();

  const longestMs = isInFlood() ? Math.min(ms, FLOOD_READ_INTERVAL_MS) : ms;
  const isShort = longestMs <= FLOOD_READ_INTERVAL_MS;
  return new Promise((resolve) => {
    const cancelTimer = clock.after(longestMs, wake);
    const unsubscribe = session.subscribe(() => {
      if (!isShort || !isInFlood()) wake();
    });
    function wake(): void {
      cancelTimer();
      unsubscribe();
      resolve();
    }
  });
}
