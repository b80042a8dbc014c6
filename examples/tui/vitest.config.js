export default { test: { globalSetup: './build.js', setupFiles: ['ttysnap/vitest'], testTimeout: 30_000 } };
