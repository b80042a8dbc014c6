import fc from 'fast-check';
import { configure } from '../../src/index.js';

fc.configureGlobal({
  seed: Number(process.env.TTYSNAP_TEST_SEED ?? 1),
  numRuns: Number(process.env.TTYSNAP_TEST_RUNS ?? 200),
});
configure({ timeout: 15_000 });
