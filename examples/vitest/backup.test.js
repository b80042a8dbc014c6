// `npm run coverage` shows that no test runs the branch for --verify.
import { spawnNode } from 'ttysnap';
import { expect, test } from 'vitest';

test('a backup of 45 seconds is tested at once, with no mask', async () => {
  const term = await spawnNode('backup.js', { clock: '2026-01-01T09:00:00Z', seed: 1, cols: 60, rows: 3 });
  await expect(term).toMatchScreenSnapshot('running', { after: 'Backup' });
  await term.clock.advance(44_000);
  await expect(term).not.toHaveExited();
  await term.clock.advance(1000);
  await expect(term).toHaveExited({ code: 0 });
  await expect(term).toMatchScreenSnapshot('done');
});
