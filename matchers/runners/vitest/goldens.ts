// Goldens in Vitest's snapshot state.
import * as vitest from 'vitest';
import { invalid } from '../../../src/support/validate.js';
import type { Goldens, SnapEntry } from '../../support/call.js';
import type { TestScope } from '../../support/test-scope.js';
import { withParts } from '../../support/loaded-parts.js';
import { assertSnapWritable, joinSave, idOfEntry, skipInline, snapPathOf } from '../snapshot-state.js';
import { assertTestIsKnown } from './concurrency.js';
import { currentSnapshotState, nextEntryOf, type SnapshotState, usesOwnExpect } from './internals.js';

type Context = vitest.MatcherState & { readonly snapshotState: SnapshotState; readonly assertion?: object };

/** The test of each scope. */
export const tasks = new WeakMap<TestScope, vitest.RunnerTestCase>();

/** `suite > test`, as in the keys of a `.snap` file. */
export function nameOf(task: vitest.RunnerTask): string {
  return task.suite ? `${nameOf(task.suite)} > ${task.name}` : task.name;
}

/** Vitest resets a test's counts when it repeats the test, so there may be nothing left to subtract. */
function counterFor(state: SnapshotState, testId: string): Goldens['count'] {
  return (status, change) => state[status].set(testId, Math.max((state[status].get(testId) ?? 0) + change, 0));
}

export function watchVitestSnapshots(): void {
  const state = currentSnapshotState();
  withParts((parts) =>
    parts.watchPlainSnapshots(state, {
      read: (write, { testId = '' }) => state[write].get(testId) ?? 0,
      takeBack: (write, { testId = '' }) => counterFor(state, testId)(write, -1),
    }),
  );
}

export function vitestGoldens(context: Context, scope: TestScope | undefined): Goldens {
  if (context.poll) {
    throw invalid(
      'A screen snapshot cannot be used with expect.poll. Pass the terminal to expect(), and it retries by itself.',
    );
  }
  if (!scope || !tasks.has(scope)) assertTestIsKnown();
  // With concurrent tests, the global `expect` assumes that it belongs to the test that started last.
  const task = (scope && tasks.get(scope)) ?? context.task;
  if (!task) throw invalid('A screen snapshot can only be taken by expect() inside a test.');
  const state: SnapshotState = context.snapshotState;

  const peek = (hint: string | undefined): SnapEntry => {
    const testName = hint ? `${nameOf(task)} > ${hint}` : nameOf(task);
    const expected = nextEntryOf(state, { testName, testId: task.id });
    return {
      key: expected.key,
      id: idOfEntry(state, expected.key),
      stored: expected.data,
      write(screen) {
        assertSnapWritable(state, screen.toString());
        state.match({ testName, testId: task.id, received: screen, isInline: false });
      },
      skip: () => expected.markAsChecked(),
    };
  };

  return {
    mode: state._updateSnapshot,
    testPath: task.file.filepath,
    snapPath: snapPathOf(state),
    peek,
    count: counterFor(state, task.id),
    skipInline: () => skipInline(state, peek(undefined)),
    joinSave: (step) => joinSave(state, step),
  };
}

/** Under `.resolves` and `.rejects`, Vitest keeps the stack of the user's call on the assertion. */
export function deferredSite({ assertion, promise }: Context): Error | undefined {
  return promise && assertion ? (vitest.chai.util.flag(assertion, 'error') as Error) : undefined;
}

/** The `expect` in a test's context counts its assertions separately. */
export function countAssertions(scope: TestScope | undefined): number {
  const context = (scope && tasks.get(scope))?.context;
  const own = context && usesOwnExpect(context) ? context.expect.getState().assertionCalls : 0;
  return vitest.expect.getState().assertionCalls + own;
}
