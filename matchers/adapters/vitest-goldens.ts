// All use of Vitest's snapshot state, which is private or experimental.
import * as vitest from 'vitest';
import { invalid } from '../../src/support/validate.js';
import type { Goldens } from '../support/call.js';
import type { TestScope } from '../support/test-scope.js';

type Counter = { increment(testId: string): void };

interface SnapshotState extends Record<'added' | 'matched' | 'unmatched' | 'updated', Counter> {
  readonly snapshotUpdateState: Goldens['mode'];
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

export function vitestGoldens(context: Context, site: Error, scope: TestScope | undefined): Goldens {
  if (context.poll)
    throw invalid(
      'A screen snapshot cannot be used with expect.poll. Pass the terminal to expect(), and it retries by itself.',
    );
  // Under concurrency, the global `expect` takes the test that started last for its own.
  const task = (scope && tasks.get(scope)) ?? context.task;
  if (!task || !context.assertion) throw invalid('A screen snapshot can only be taken by expect() inside a test.');
  vitest.chai.util.flag(context.assertion, 'vitest-test', task);
  vitest.chai.util.flag(context.assertion, 'error', site);
  const state: SnapshotState = context.snapshotState;
  const probe = (hint: string | undefined): ReturnType<SnapshotState['probeExpectedSnapshot']> =>
    state.probeExpectedSnapshot({ testName: hint ? `${nameOf(task)} > ${hint}` : nameOf(task), testId: task.id });
  return {
    mode: state.snapshotUpdateState,
    testPath: task.file.filepath,
    peek: (hint) => ({ key: probe(hint).key, stored: probe(hint).data }),
    match: (screen, hint) => vitest.Snapshots.toMatchSnapshot.call(context, screen, hint).pass,
    matchInline: (screen, stored) => vitest.Snapshots.toMatchInlineSnapshot.call(context, screen, stored).pass,
    fail(hint) {
      probe(hint).markAsChecked();
      state.unmatched.increment(task.id);
    },
    count: (status) => state[status].increment(task.id),
  };
}
