import { expect } from 'vitest';
import type { RunnerAdapter } from '../runner-adapter.js';
import { guardVitestBuiltIns } from './internals.js';
import { deferredSite, vitestGoldens } from './goldens.js';
import { installVitestLifecycle } from './lifecycle.js';

export const vitestAdapter: RunnerAdapter = {
  addMatchers: (matchers) => expect.extend(matchers),
  addSerializer: (serializer) => expect.addSnapshotSerializer(serializer),
  guardBuiltIns: guardVitestBuiltIns,
  installLifecycle: installVitestLifecycle,
  goldens: vitestGoldens,
  deferredSite,
};
