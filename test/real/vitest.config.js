export default {
  test: {
    include: ['test/real/sessions.js'],
    setupFiles: ['./matchers/vitest.ts'],
    testTimeout: 300_000,
    env: { TTYSNAP_PUBLISH: '0' },
  },
};
