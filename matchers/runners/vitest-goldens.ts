// All use of Vitest's snapshot state, which is private or experimental.
import * as vitest from 'vitest';
import type { SnapshotStatus, UpdateMode } from '../../src/assert/slot.js';
import { invalid } from '../../src/support/validate.js';
import type { Goldens, SnapEntry } from '../support/call.js';
import type { TestScope } from '../support/test-scope.js';
import {
  assertSnapWritable,
  joinSave,
  rememberEntries,
  skipInline,
  type CommonSnapshotState,
} from './snapshot-state.js';

/** A count for each test's id. */
type Counter = Map<string, number>;

interface SnapshotState extends CommonSnapshotState, Record<SnapshotStatus, Counter> {
  readonly snapshotUpdateState: UpdateMode;
  readonly snapshotPath: string;
  probeExpectedSnapshot(options: { testName: string; testId: string }): {
    key: string;
    data?: string;
    markAsChecked(): void;
  };
}

type Context = vitest.MatcherState & { readonly snapshotState: SnapshotState; readonly assertion?: object };

/** The test of each scope. */
export const tasks = new WeakMap<TestScope, vitest.RunnerTestCase>();

/** `suite > test`, as in the keys of a `.snap` file. */
export function nameOf(task: vitest.RunnerTask): string {
  return task.suite ? `${nameOf(task.suite)} > ${task.name}` : task.name;
}

export function vitestGoldens(context: Context, scope: TestScope | undefined): Goldens {
  if (context.poll) {
    throw invalid(
      'A screen snapshot cannot be used with expect.poll. Pass the terminal to expect(), and it retries by itself.',
    );
  }
  // Under concurrency, the global `expect` takes the test that started last for its own.
  const task = (scope && tasks.get(scope)) ?? context.task;
  if (!task || !context.assertion) throw invalid('A screen snapshot can only be taken by expect() inside a test.');
  vitest.chai.util.flag(context.assertion, 'vitest-test', task);
  const state: SnapshotState = context.snapshotState;

  const peek = (hint: string | undefined): SnapEntry => {
    const testName = hint ? `${nameOf(task)} > ${hint}` : nameOf(task);
    const expected = state.probeExpectedSnapshot({ testName, testId: task.id });
    return {
      key: expected.key,
      stored: expected.data,
      write(screen) {
        assertSnapWritable(state, state.snapshotPath, screen.toString());
        vitest.Snapshots.toMatchSnapshot.call(context, screen, hint);
      },
      skip: () => expected.markAsChecked(),
      restore: rememberEntries(state, [expected.key]),
    };
  };

  return {
    mode: state.snapshotUpdateState,
    testPath: task.file.filepath,
    peek,
    count(status, change) {
      const counter = state[status];
      counter.set(task.id, (counter.get(task.id) ?? 0) + change);
    },
    skipInline: () => skipInline(state, peek(undefined)),
    joinSave: (step) => joinSave(state, step),
  };
}

/** Under `.resolves` and `.rejects`, Vitest keeps the stack of the user's call on the assertion. */
export function deferredSite({ assertion, promise }: Context): Error | undefined {
  return promise && assertion ? (vitest.chai.util.flag(assertion, 'error') as Error) : undefined;
}
