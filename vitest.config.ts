import { join, relative } from 'node:path';
import { defineConfig } from 'vitest/config';

const root = import.meta.dirname;

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['./matchers/vitest.ts', './test/support/setup.ts'],
    globalSetup: './test/support/pack.ts',
    resolveSnapshotPath: (path, extension) =>
      join(root, '__snapshots__', relative(join(root, 'test'), path) + extension),
    // Generous, so that a loaded machine is never the reason for a failure.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: '100%',
    env: { TTYSNAP_PUBLISH: '0' },
  },
});
