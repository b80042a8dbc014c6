import { load } from '../../../src/support/package.js';
import { jestGoldens, type JestContext } from './goldens.js';
import { guardJestBuiltIns } from './internals.js';
import { installJestLifecycle, type JestApi } from './lifecycle.js';
import type { RunnerAdapter } from '../runner-adapter.js';

/** Jest answers for this name itself, so it works with `injectGlobals: false` and needs no dependency. */
const globals = load('@jest/globals') as JestApi & {
  expect: Record<'extend' | 'addSnapshotSerializer', (value: object) => void>;
};

export const jestAdapter: RunnerAdapter<JestContext> = {
  addMatchers: (matchers) => globals.expect.extend(matchers),
  addSerializer: (serializer) => globals.expect.addSnapshotSerializer(serializer),
  guardBuiltIns: guardJestBuiltIns,
  installLifecycle: () => installJestLifecycle(globals),
  goldens: jestGoldens,
  deferredSite: (context) => context.error,
};
