// Stores goldens in Jest's snapshot state. Jest's snapshot matchers call `dontThrow()`, which would let a test continue
// after a wrong screen. So we skip them and call the state directly, in the way that they do.
import { invalid } from '../../../src/support/validate.js';
import type { Goldens, SnapEntry } from '../../support/call.js';
import { withParts } from '../../support/loaded-parts.js';
import { assertSnapWritable, joinSave, idOfEntry, skipInline, snapPathOf } from '../snapshot-state.js';
import type { SnapshotState } from './internals.js';

export interface JestContext {
  readonly snapshotState?: SnapshotState;
  readonly testPath: string;
  /** Under `.resolves` and `.rejects`, this error has the stack of the user's call. */
  readonly error?: Error;
  readonly currentTestName?: string;
  readonly currentConcurrentTestName?: () => string | undefined;
  readonly currentTestIdentity?: () => unknown;
}

function counterFor(state: SnapshotState, testIdentity: unknown): Goldens['count'] {
  return (status, change) => {
    const attempt = state._recordFor?.(testIdentity);
    for (const counts of attempt ? [state, attempt.counts] : [state]) {
      counts[status] = Math.max(counts[status] + change, 0);
    }
  };
}

export function watchJestSnapshots(state: SnapshotState): void {
  withParts((parts) =>
    parts.watchPlainSnapshots(state, {
      read: (write) => state[write],
      takeBack: (write, { testIdentity }) => counterFor(state, testIdentity)(write, -1),
    }),
  );
}

export function jestGoldens(context: JestContext): Goldens {
  const { snapshotState: state, testPath } = context;
  const test = context.currentConcurrentTestName?.() ?? context.currentTestName;
  if (!state || test === undefined) throw invalid('A screen snapshot can only be taken by expect() inside a test.');
  const testIdentity = context.currentTestIdentity?.();

  const count = counterFor(state, testIdentity);

  const peek = (hint: string | undefined): SnapEntry => {
    const testName = hint ? `${test}: ${hint}` : test;
    const key = `${testName} ${(state._counters.get(testName) ?? 0) + 1}`;
    // Jest 30 escapes line breaks in a key.
    const spelledKey = key.replaceAll('\r', '\\r').replaceAll('\n', '\\n');
    return {
      key,
      id: idOfEntry(state, key),
      stored: state._snapshotData[key] ?? state._snapshotData[spelledKey],
      write(screen) {
        assertSnapWritable(state, screen.toString());
        state.match({ testName, testIdentity, received: screen, isInline: false });
      },
      skip() {
        state.fail(testName, undefined, undefined, testIdentity);
        count('unmatched', -1);
      },
    };
  };

  return {
    mode: state._updateSnapshot,
    testPath,
    snapPath: snapPathOf(state),
    peek,
    count,
    skipInline: () => skipInline(state, peek(undefined)),
    joinSave: (step) => joinSave(state, step),
  };
}
