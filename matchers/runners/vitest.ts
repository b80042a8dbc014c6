import { expect } from 'vitest';
import type { RunnerAdapter } from './runner-adapter.js';
import { guardVitestBuiltIns } from './vitest-built-ins.js';
import { deferredSite, vitestGoldens } from './vitest-goldens.js';
import { installVitestLifecycle } from './vitest-lifecycle.js';

export const vitestAdapter: RunnerAdapter = {
  addMatchers: (matchers) => expect.extend(matchers),
  addSerializer: (serializer) => expect.addSnapshotSerializer(serializer),
  guardBuiltIns: guardVitestBuiltIns,
  installLifecycle: installVitestLifecycle,
  goldens: vitestGoldens,
  deferredSite,
};
