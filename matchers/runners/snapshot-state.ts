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

/** What a runner's snapshot matcher asks of the state. */
export interface MatchRequest {
  readonly testName?: string;
  readonly received?: unknown;
  readonly testId?: string | undefined;
  readonly testIdentity?: unknown;
  readonly isInline?: boolean | undefined;
  readonly inlineSnapshot?: string | undefined;
  /** It has the stack of an inline snapshot's call. */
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
  /** It gives a promise in Vitest. */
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

const pathOf = (state: CommonSnapshotState): string => required(state.snapshotPath ?? state._snapshotPath);

/** Names an entry among all goldens of a run. */
export const idOfEntry = (state: CommonSnapshotState, key: string): string => `${pathOf(state)}\n${key}`;

/** An inline snapshot takes an entry's number, and leaves an entry that is stored under it obsolete. */
export function skipInline(state: CommonSnapshotState, entry: SnapEntry): void {
  const wasUnchecked = state._uncheckedKeys.has(entry.key);
  entry.skip();
  if (wasUnchecked) state._uncheckedKeys.add(entry.key);
}

const joinedSteps = new WeakSet<SaveStep>();

/** The runner finds its own inline snapshots by line and column, so nothing may move in a test file before it saves. */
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
 * Keeps `-u` from deleting the snapshots that a test with goldens did not reach because it failed. `separator` comes
 * before a hint.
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

/** A runner overwrites its `.snap` file in place, so a full disk would empty it. This finds that out beforehand. */
export function assertSnapWritable(state: CommonSnapshotState, golden: string): void {
  if (checkedStates.has(state)) return;
  const path = pathOf(state);
  try {
    assertReplaceable(path, JSON.stringify(state._snapshotData) + golden);
  } catch (error) {
    throw writeFailure(`${quote(path, 300)} cannot be written, and is left as it was: ${messageOf(error)}`);
  }
  checkedStates.add(state);
}
