import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { defineConfig } from 'vitest/config';

const root = import.meta.dirname;

/** Another version of Ink, if the folder that test/helpers/pack.ts describes has one. */
function otherInk(modules = process.env.TTYSNAP_TEST_RUNNERS) {
  if (!modules || !existsSync(join(modules, 'ink'))) {
    return [];
  }
  const other = createRequire(join(modules, 'any.js'));
  return ['ink', 'react'].map((name) => ({ find: new RegExp(`^${name}$`), replacement: other.resolve(name) }));
}

/** These change what a worker has loaded, or need one with no open connection, so each gets a worker of its own. */
const ISOLATED = [
  'test/addons/{mount,ink}/*.test.ts',
  'test/tools/explore/explore.test.ts',
  'test/session/verdict/pairs.test.ts',
  'test/session/verdict/wrong-programs.test.ts',
  'test/process/linux/odd-proc.test.ts',
];

export default defineConfig({
  resolve: { alias: otherInk() },
  test: {
    projects: [
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
    setupFiles: ['./matchers/vitest.ts', './test/helpers/setup.ts'],
    globalSetup: './test/helpers/pack.ts',
    resolveSnapshotPath: (path, extension) =>
      join(root, '__snapshots__', relative(join(root, 'test'), path) + extension),
    // Generous, so that a loaded machine is never the reason for a failure.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 120_000 } },
    maxConcurrency: 200,
    // Most tests wait for a program for much of their time.
    maxWorkers: 2 * availableParallelism(),
    env: { TTYSNAP_PUBLISH: '0' },
  },
});
