// The private parts of a snapshot state that are the same in Vitest and Jest.
import { isPromise } from 'node:util/types';
import type { UpdateMode } from '../../src/goldens/slot.js';
import { mayHoldGolden } from '../../src/goldens/storage/signs.js';
import { required } from '../../src/support/collections.js';
import { messageOf, writeFailure } from '../../src/support/errors.js';
import { assertReplaceable } from '../../src/support/replace-file.js';
import type { Shape } from '../../src/support/shape.js';
import { quote } from '../../src/support/text.js';
import type { SaveStep, SnapEntry } from '../support/call.js';

/** What the runner's snapshot matchers pass to `match`. */
export interface MatchRequest {
  readonly testName?: string;
  readonly received?: unknown;
  readonly testId?: string | undefined;
  readonly testIdentity?: unknown;
  readonly isInline?: boolean | undefined;
  readonly inlineSnapshot?: string | undefined;
  /** Has the stack of an inline snapshot's call. */
  readonly error?: Error;
  /** In Vitest, the file of `toMatchFileSnapshot`. */
  readonly rawSnapshot?: { readonly file: string; readonly content?: string } | undefined;
}

/** A snapshot that the runner will write outside its `.snap` file. */
export interface QueuedSnapshot {
  readonly snapshot: string;
}

export interface CommonSnapshotState {
  readonly snapshotPath?: string;
  readonly _snapshotPath?: string;
  readonly _updateSnapshot: UpdateMode;
  readonly _snapshotData: Record<string, string | undefined>;
  readonly _inlineSnapshots: QueuedSnapshot[];
  readonly _rawSnapshots?: QueuedSnapshot[];
  /** The keys that no test has used. With `-u`, the runner deletes them. */
  readonly _uncheckedKeys: Set<string>;
  match(request: MatchRequest): { readonly key: string; readonly pass: boolean };
  /** Returns a promise in Vitest. */
  save(): object;
}

export const SNAPSHOT_STATE_SHAPE: Shape<CommonSnapshotState> = {
  _updateSnapshot: 'string',
  _snapshotData: 'object',
  _inlineSnapshots: 'object',
  _uncheckedKeys: 'object',
  match: 'function',
  save: 'function',
};

export const snapPathOf = (state: CommonSnapshotState): string => required(state.snapshotPath ?? state._snapshotPath);

/** An id for an entry that is unique among all goldens of a run. */
export const idOfEntry = (state: CommonSnapshotState, key: string): string => `${snapPathOf(state)}\n${key}`;

/** An inline snapshot uses up an entry's number. An entry that is stored under that number stays obsolete. */
export function skipInline(state: CommonSnapshotState, entry: SnapEntry): void {
  const wasUnchecked = state._uncheckedKeys.has(entry.key);
  entry.skip();
  if (wasUnchecked) state._uncheckedKeys.add(entry.key);
}

const joinedSteps = new WeakSet<SaveStep>();

/**
 * Runs `step` around the runner's save. The runner finds its own inline snapshots by line and column, so we must not
 * edit a test file before it has saved.
 */
export function joinSave(state: CommonSnapshotState, step: SaveStep): void {
  if (joinedSteps.has(step)) return;
  joinedSteps.add(step);
  const save = state.save.bind(state);
  state.save = () => {
    const finish = step.prepareSave();
    const status = save();
    if (isPromise(status)) return status.finally(finish);
    finish();
    return status;
  };
}

/**
 * Stops `-u` from deleting the snapshots that a failed test with goldens never reached. `separator` is what comes
 * between the test's name and a hint.
 */
export function keepGoldensOf(state: CommonSnapshotState, testName: string, separator: string): void {
  const keys = Object.keys(state._snapshotData).filter((key) => {
    const name = key.replace(/ \d+$/, '');
    return name === testName || name.startsWith(testName + separator);
  });
  if (!keys.some((key) => mayHoldGolden(state._snapshotData[key] ?? ''))) return;
  for (const key of keys) state._uncheckedKeys.delete(key);
}

const checkedStates = new WeakSet<CommonSnapshotState>();

/** The runner overwrites its `.snap` file in place, so a full disk would empty the file. This checks beforehand. */
export function assertSnapWritable(state: CommonSnapshotState, golden: string): void {
  if (checkedStates.has(state)) return;
  const path = snapPathOf(state);
  try {
    assertReplaceable(path, JSON.stringify(state._snapshotData) + golden);
  } catch (error) {
    throw writeFailure(`${quote(path, 300)} cannot be written, and is left as it was: ${messageOf(error)}`);
  }
  checkedStates.add(state);
}
