export default {
  test: { include: ['test/agents/real-agents.js'], setupFiles: ['./matchers/vitest.ts'], testTimeout: 180_000 },
};
