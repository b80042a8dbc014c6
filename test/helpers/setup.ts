import fc from 'fast-check';
import { configure } from '../../src/index.js';
import { rounds } from './rounds.js';

fc.configureGlobal({
  seed: Number(process.env.TTYSNAP_TEST_SEED ?? 1),
  numRuns: rounds(1000),
});
configure({ timeout: 60_000 });
