// Assertions that are tried on screen after screen. Their failures are expected, and they must store nothing.
import { shared } from '../../src/support/shared.js';
import { invalid } from '../../src/support/validate.js';

const trials = shared('trials', () => ({ depth: 0 }));

export function asTrial<T>(assertions: () => T): T {
  trials.depth++;
  try {
    return assertions();
  } finally {
    trials.depth--;
  }
}

export const isTrial = (): boolean => trials.depth > 0;

export function refuseSnapshotInTrial(): void {
  if (isTrial()) throw invalid('A snapshot inside toSatisfyScreen would store the first frame. Take it afterwards.');
}
