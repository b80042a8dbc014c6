export default {
  test: {
    include: ['goldens.js'],
    setupFiles: ['../../dist/vitest.js'],
    resolveSnapshotPath: () => process.env.GOLDENS,
    testTimeout: 20_000,
  },
};
