// The rules for reading and writing one golden, wherever it is kept.
import type { Content } from '../screen/cells/content.js';
import { type GoldenError, normalizeGolden, parseGolden } from '../screen/golden/parse.js';
import type { Screen } from '../screen/screen.js';
import type { Call } from './call.js';

/** Which goldens may be written: `all` with `-u`, `none` in CI. */
export type UpdateMode = 'all' | 'new' | 'none';

/** The kinds of snapshot that a runner counts for its summary. */
export type SnapshotStatus = 'added' | 'matched' | 'unmatched' | 'updated';

/** Which goldens may be written, and where their results are counted. */
export interface GoldenPolicy {
  readonly mode: UpdateMode;
  /** Adds 1 to a count in the summary, or undoes that with -1. */
  readonly count: (status: SnapshotStatus, change: 1 | -1) => void;
}

export const OTHER_SCREEN =
  'An earlier call in this run gave this golden another screen. Give each screen a golden of its own, and mask what differs from one repeat to the next.';

export interface ImageStore {
  /** The PNG of an image, if it is there. */
  read(hash: string): Buffer | undefined;
  /** Stores the images of a golden, and returns an undo function. */
  keep(content: Content): () => void;
}

/** The place where one golden is kept. */
export interface Slot {
  /** `The golden "menu 1"`. */
  readonly name: string;
  readonly stored: string | undefined;
  /** An earlier call in this run has claimed the golden, so not even `-u` may change it. */
  readonly isTaken: boolean;
  /** What to do about a mismatch, if running with `-u` is not the answer. */
  readonly advice?: string | undefined;
  /** Every picture was written with the details of format 2 in view, so one in format 1 had none. */
  readonly isPicture?: boolean;
  /** Where the pixels of the golden's images are kept. */
  readonly images: ImageStore;
  /** Notes that the golden was used without being written. */
  use?(): void;
  /** Claims the golden for the rest of this run, like `Claims.take`. */
  take(golden: string): (() => void) | undefined;
  /**
   * Stores a screen, and returns an undo function. If the runner writes it, it is counted and undone like the runner's
   * own snapshots.
   */
  write(screen: Screen): (() => void) | 'written by the runner';
}

const mayRecord = ({ scope }: Call): boolean => scope?.mayRecordGoldens ?? true;

/** Whether this call may write the golden. */
export function mayWrite(call: Call, { mode }: GoldenPolicy, slot: Slot): boolean {
  if (slot.isTaken || !mayRecord(call)) return false;
  return mode === 'all' || (mode === 'new' && slot.stored === undefined);
}

export function holdsGolden(slot: Slot, golden: string): boolean {
  return slot.stored !== undefined && normalizeGolden(slot.stored) === golden;
}

function count(call: Call, policy: GoldenPolicy, status: SnapshotStatus): void {
  // Jest would fail the whole run for a mismatch that the test expects.
  if (mayRecord(call)) policy.count(status, 1);
}

/** Counts a golden as failed, and leaves it as it is. */
export function reject(call: Call, policy: GoldenPolicy, slot: Slot): void {
  slot.use?.();
  count(call, policy, 'unmatched');
}

/** Compares, counts, and writes if the mode allows. */
export function commit(
  call: Call,
  policy: GoldenPolicy,
  slot: Slot,
  screen: Screen,
): 'passed' | 'differs' | 'has another screen' {
  const golden = screen.toString();
  const isWritable = mayWrite(call, policy, slot);
  // Without this, two different screens that share a golden would both pass under `-u`.
  const giveBack = isWritable ? slot.take(golden) : undefined;
  if (giveBack) call.scope?.onRollBack(giveBack);
  const isStored = holdsGolden(slot, golden);
  if (isWritable ? !giveBack : !isStored) {
    reject(call, policy, slot);
    return isWritable ? 'has another screen' : 'differs';
  }
  if (isStored) {
    slot.use?.();
    count(call, policy, 'matched');
  } else {
    write(call, policy, slot, screen);
  }
  // A golden that matches gets its images too, so that its next change can be shown beside them.
  if (policy.mode !== 'none' && mayRecord(call)) {
    const removeImages = slot.images.keep(screen.content);
    call.scope?.onRollBack(removeImages);
  }
  return 'passed';
}

function write(call: Call, policy: GoldenPolicy, slot: Slot, screen: Screen): void {
  let undo: ReturnType<Slot['write']>;
  try {
    undo = slot.write(screen);
  } catch (error) {
    reject(call, policy, slot);
    throw error;
  }
  if (undo === 'written by the runner') return;
  const status = slot.stored === undefined ? 'added' : 'updated';
  // The undo callback lives until the file ends. It captures only `count`, since the policy may retain a terminal.
  const { count: addToCount } = policy;
  addToCount(status, 1);
  call.scope?.onRollBack(() => {
    undo();
    addToCount(status, -1);
  });
}

export function readStored(slot: Slot): Content | GoldenError | undefined {
  try {
    return slot.stored === undefined ? undefined : parseGolden(slot.stored);
  } catch (error) {
    return error as GoldenError;
  }
}
