// Twenty goldens of a program that sleeps. With WORD set, all are wrong.
import { expect, test } from 'vitest';
import { spawnTerminal } from '../../dist/index.js';

const { WORD = 'right', FAIL_FAST } = process.env;

test.each(Array.from({ length: 20 }, (_, index) => index))('golden %i', async (index) => {
  const options = FAIL_FAST ? { failFast: true } : {};
  const term = await spawnTerminal('sh', ['-c', `echo ${WORD} ${index}; read x`], options);
  await expect(term).toMatchScreenSnapshot();
});
