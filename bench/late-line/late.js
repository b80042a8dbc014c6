// The program paints the golden and, 50 ms later, one more line. Every run but the control must fail.
import { expect, test } from 'vitest';
import { spawnTerminal } from '../../dist/index.js';

async function check(rest, timeout) {
  const term = await spawnTerminal('sh', ['-c', `echo golden; ${rest}; read x`], { cols: 8, rows: 3, trace: 'off' });
  await term.waitFor('golden', { settle: 0, timeout: 60_000 });
  await expect(term).toMatchScreenSnapshot({ cursor: false, timeout });
}

test('control', () => check('true', 60_000));
test.concurrent.each(Array.from({ length: Number(process.env.RUNS) }, (_, n) => n))('run %i', () =>
  check('sleep 0.05; echo late', 1000),
);
