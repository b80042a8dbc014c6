// The rules for reading and writing one golden, wherever it is kept.
import { normalizeGolden } from '../../src/golden/parse.js';
import type { Screen } from '../../src/screen/screen.js';
import { invalid } from '../../src/support/validate.js';
import type { Call, Goldens, SnapshotStatus, UpdateMode } from './call.js';
import type { TestScope } from './test-scope.js';

/** The place where one golden is kept. */
export interface Slot {
  /** `The golden "menu 1"`. */
  readonly name: string;
  readonly stored: string | undefined;
  /** An earlier call in this run has settled what the golden is, so not even `-u` may change it. */
  readonly isTaken: boolean;
  /** Whether `write` goes through the runner, which then counts it. */
  readonly isWrittenByRunner?: true;
  /** What to do about a mismatch, where that is not to run with `-u`. */
  readonly advice?: string | undefined;
  /** Notes that the golden was used without being written. */
  use?(): void;
  /** Settles what the golden is for the rest of this run, and gives the function that undoes that. */
  take?(golden: string): () => void;
  /** Stores a screen, and gives the function that undoes that. */
  write(screen: Screen): () => void;
}

/** The test that a call belongs to. */
export function scopeOf({ scope }: Call): TestScope {
  if (scope) return scope;
  throw invalid('A screen snapshot can only be taken by expect() inside a test.');
}

/** Which goldens this call may write. A test that is meant to fail shows wrong screens, so it writes none. */
export function modeOf(call: Call, goldens: Goldens, slot: Slot): UpdateMode {
  const isFree = !slot.isTaken && !call.scope?.isMeantToFail && !call.scope?.isOver;
  return isFree ? goldens.mode : 'none';
}

export function mayWrite(mode: UpdateMode, slot: Slot): boolean {
  return mode === 'all' || (mode === 'new' && slot.stored === undefined);
}

export function holdsGolden(slot: Slot, golden: string): boolean {
  return slot.stored !== undefined && normalizeGolden(slot.stored) === golden;
}

function count(call: Call, goldens: Goldens, status: SnapshotStatus): void {
  // Jest would fail the whole run for a mismatch that the test expects.
  if (!call.scope?.isMeantToFail && !call.scope?.isOver) goldens.count(status, 1);
}

/** Counts a golden as failed, and leaves it as it is. */
export function reject(call: Call, goldens: Goldens, slot: Slot): void {
  slot.use?.();
  count(call, goldens, 'unmatched');
}

/** Compares, counts, and writes if the mode allows. Tells whether the screen passed. */
export function commit(call: Call, goldens: Goldens, slot: Slot, screen: Screen): boolean {
  const golden = screen.toString();
  const isWritable = mayWrite(modeOf(call, goldens, slot), slot);
  if (holdsGolden(slot, golden)) {
    slot.use?.();
    count(call, goldens, 'matched');
  } else if (isWritable) {
    write(call, goldens, slot, screen);
  } else {
    reject(call, goldens, slot);
    return false;
  }
  // Without this, two different screens that share a golden would both pass under `-u`.
  if (isWritable && slot.take) call.scope?.onRollBack(slot.take(golden));
  return true;
}

function write(call: Call, goldens: Goldens, slot: Slot, screen: Screen): void {
  let undo: () => void;
  try {
    undo = slot.write(screen);
  } catch (error) {
    reject(call, goldens, slot);
    throw error;
  }
  const status = slot.stored === undefined ? 'added' : 'updated';
  if (!slot.isWrittenByRunner) goldens.count(status, 1);
  call.scope?.onRollBack(() => {
    undo();
    goldens.count(status, -1);
  });
}
