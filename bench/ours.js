export * from '../dist/index.js';

// A terminal records its trace only inside a test, so the benchmark poses as one.
globalThis[Symbol.for('ttysnap.shared')].get('scope').findScope = () => ({
  name: 'bench',
  execution: { source: 'bench', round: '', startedAt: 0 },
  timeLeftMs: Infinity,
  ownerFor: () => ({ kind: 'test', name: 'bench' }),
  noteWaitEnded() {},
  letGo() {},
});

export { assertGolden } from '../dist/assert.js';
