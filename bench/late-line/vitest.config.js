export default {
  test: {
    include: ['late.js'],
    setupFiles: ['../../dist/vitest.js'],
    resolveSnapshotPath: () => process.env.GOLDENS,
    testTimeout: 120_000,
  },
};
