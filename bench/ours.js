export * from '../dist/index.js';

// A terminal records its trace only inside a test, so the benchmark poses as one.
globalThis[Symbol.for('ttysnap.scope')].scope = () => ({ name: 'bench', deadline: Infinity });
