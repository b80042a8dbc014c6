export default { test: { include: ['late.js'], setupFiles: ['../../dist/vitest.js'], testTimeout: 120_000 } };
