// All use of Jest's snapshot state. Its own matchers call `dontThrow()`, which would let a test run on after a
// wrong screen, so we call the state as they do.
import type { SnapshotStatus, UpdateMode } from '../../src/assert/slot.js';
import { invalid } from '../../src/support/validate.js';
import type { Goldens, SnapEntry } from '../support/call.js';
import {
  assertSnapWritable,
  joinSave,
  rememberEntries,
  skipInline,
  type CommonSnapshotState,
} from './snapshot-state.js';

type Counts = Record<SnapshotStatus, number>;

interface SnapshotState extends CommonSnapshotState, Counts {
  readonly _updateSnapshot: UpdateMode;
  readonly _snapshotPath: string;
  readonly _counters: Map<string, number>;
  /** From 30.5, a retry takes back what the failed attempt counted here. */
  _recordFor?(testIdentity: unknown): { counts: Counts } | undefined;
  match(options: object): { pass: boolean };
  fail(testName: string, received: unknown, key: undefined, testIdentity: unknown): void;
}

export interface JestContext {
  readonly snapshotState?: SnapshotState;
  readonly testPath: string;
  /** Under `.resolves` and `.rejects`, it has the stack of the user's call. */
  readonly error?: Error;
  readonly currentTestName?: string;
  readonly currentConcurrentTestName?: () => string | undefined;
  readonly currentTestIdentity?: () => unknown;
}

export function jestGoldens(context: JestContext): Goldens {
  const { snapshotState: state, testPath } = context;
  const test = context.currentConcurrentTestName?.() ?? context.currentTestName;
  if (!state || test === undefined) throw invalid('A screen snapshot can only be taken by expect() inside a test.');
  const testIdentity = context.currentTestIdentity?.();

  const count: Goldens['count'] = (status, change) => {
    state[status] += change;
    const attempt = state._recordFor?.(testIdentity);
    if (attempt) attempt.counts[status] += change;
  };

  const peek = (hint: string | undefined): SnapEntry => {
    const testName = hint ? `${test}: ${hint}` : test;
    const key = `${testName} ${(state._counters.get(testName) ?? 0) + 1}`;
    // Jest 30 spells out line breaks in a key.
    const spelledKey = key.replaceAll('\r', '\\r').replaceAll('\n', '\\n');
    return {
      key,
      stored: state._snapshotData[key] ?? state._snapshotData[spelledKey],
      write(screen) {
        assertSnapWritable(state, state._snapshotPath, screen.toString());
        state.match({ testName, testIdentity, received: screen, isInline: false });
      },
      skip() {
        state.fail(testName, undefined, undefined, testIdentity);
        count('unmatched', -1);
      },
      restore: rememberEntries(state, [key, spelledKey]),
    };
  };

  return {
    mode: state._updateSnapshot,
    testPath,
    peek,
    count,
    skipInline: () => skipInline(state, peek(undefined)),
    joinSave: (step) => joinSave(state, step),
  };
}
