// All that ttysnap takes from inside Vitest: its snapshot state, its worker, and the built-in matchers.
import { chai, expect } from 'vitest';
import type { SnapshotStatus } from '../../../src/assert/slot.js';
import { type Shape, withShape } from '../../../src/support/shape.js';
import { isFirstUse } from '../../../src/support/shared.js';
import { assertCanFail, LOOKING_FOR_TEXT } from '../../support/built-ins.js';
import { type CommonSnapshotState, SNAPSHOT_STATE_SHAPE } from '../snapshot-state.js';
import type { FetchedBuild } from './vite-build.js';

/** A count for each test's id. */
type Counter = Map<string, number>;

export interface SnapshotState extends CommonSnapshotState, Record<SnapshotStatus, Counter> {
  probeExpectedSnapshot(options: { testName: string; testId: string }): {
    key: string;
    data?: string;
    markAsChecked(): void;
  };
}

/** The snapshot state of the test file that is running. */
export function currentSnapshotState(): SnapshotState {
  const shape: Shape<SnapshotState> = { ...SNAPSHOT_STATE_SHAPE, probeExpectedSnapshot: 'function', added: 'object' };
  return withShape(expect.getState().snapshotState, shape, 'Vitest');
}

export interface WorkerState {
  readonly config: {
    readonly watch?: boolean;
    readonly experimental?: { readonly viteModuleRunner?: boolean };
    /** Vitest 5 has the folder, and wants coverage in a file there. */
    readonly coverage?: {
      readonly enabled: boolean;
      readonly provider?: string;
      readonly coverageFilesDirectory?: string;
    };
  };
  readonly ctx: { readonly projectName: string };
  readonly environment: { readonly name: string; readonly viteEnvironment?: string };
  readonly rpc: {
    ensureModuleGraphEntry(path: string, importer: string): Promise<void>;
    fetch(url: string, importer: undefined, environment: string): Promise<FetchedBuild>;
    onAfterSuiteRun(run: {
      coverage: unknown;
      testFiles: string[];
      environment: string;
      projectName: string;
    }): Promise<void>;
  };
}

export function workerState(): WorkerState {
  const shape: Shape<WorkerState> = { config: 'object', ctx: 'object', environment: 'object', rpc: 'object' };
  return withShape(Reflect.get(globalThis, '__vitest_worker__'), shape, 'Vitest');
}

type AssertionMethod = (this: object, ...args: unknown[]) => unknown;

function guard(name: string, builtIn: AssertionMethod): AssertionMethod {
  return function guarded(...args) {
    try {
      assertCanFail(name, chai.util.flag(this, 'object'), args[0]);
      return builtIn.apply(this, args);
    } catch (error) {
      // The failures of a user's other tests must not seem to come from ttysnap.
      if (error instanceof Error) Error.captureStackTrace(error, guarded);
      throw error;
    }
  };
}

export function guardVitestBuiltIns(): void {
  const { prototype } = chai.Assertion;
  const methods = withShape<Record<string, AssertionMethod | undefined>>(prototype, { assert: 'function' }, 'Vitest');
  // With `isolate: false`, each file's setup meets the same prototype again.
  if (!isFirstUse(methods, 'built-ins')) return;
  // Each built-in matcher gives its result to `assert`.
  for (const name of ['assert', ...LOOKING_FOR_TEXT]) {
    const builtIn = methods[name];
    if (builtIn) methods[name] = guard(name, builtIn);
  }
}
