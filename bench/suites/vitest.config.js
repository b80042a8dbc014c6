export default {
  test: {
    include: ['goldens.js', 'meant-to-fail.js', 'ticker.js'],
    setupFiles: ['../../dist/vitest.js'],
    resolveSnapshotPath: () => process.env.GOLDENS,
    maxConcurrency: 20,
    testTimeout: 20_000,
  },
};
