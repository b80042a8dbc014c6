// Tracks idle keepers, which stay alive briefly so that a later terminal can use them.
import { after } from '../../support/clock.js';
import { shared } from '../../support/shared.js';

export const IDLE_LIFETIME_MS = 1000;

const dismissals = shared('idle keepers', () => new Set<() => void>());

/** Calls `dismiss` after `IDLE_LIFETIME_MS`. Returns a cancel function. */
export function dismissLater(dismiss: () => void): () => void {
  const cancelTimer = after(IDLE_LIFETIME_MS, dismissNow, 'background');
  function cancel(): void {
    cancelTimer();
    dismissals.delete(dismissNow);
  }
  function dismissNow(): void {
    cancel();
    dismiss();
  }
  dismissals.add(dismissNow);
  return cancel;
}

export function dismissIdleKeepers(): void {
  for (const dismiss of dismissals) dismiss();
}
