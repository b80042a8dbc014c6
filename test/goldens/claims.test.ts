import { expect, test } from 'vitest';
import { winnerOf } from '../../src/goldens/claims.js';

/** `a1 x` is a claim for the screen x by the first execution of the file a, and `a1 -x` takes it back. */
const parse = (entry: string) => ({
  holder: entry[0],
  execution: entry.slice(0, 2),
  digest: entry.at(-1)!,
  ...(entry.includes('-') && { isWithdrawal: true as const }),
});

test.each([
  ['the first claim holds', 'a1 x, b1 y', 'x'],
  ['one that is taken back does not', 'a1 x, b1 y, a1 -x', 'y'],
  ['a screen that two tests have claimed holds when one fails', 'a1 x, a1 x, b1 y, a1 -x', 'x'],
  ['a rerun of a file starts afresh', 'b1 x, a1 x, a2 y, b2 z', 'y'],
  ['nothing holds once all is taken back', 'a1 x, a1 -x', undefined],
])('%s', (_, log, winner) => {
  expect(winnerOf(log.split(', ').map(parse))?.digest).toBe(winner);
});
