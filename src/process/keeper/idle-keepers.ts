// Keepers that have nothing to keep, and wait a moment for a later terminal.
import { after } from '../../support/clock.js';
import { shared } from '../../support/shared.js';

export const IDLE_LIFETIME_MS = 1000;

const dismissals = shared('idle keepers', () => new Set<() => void>());

/** Calls `dismiss` once the keeper has waited long enough. Gives a function that cancels that. */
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
