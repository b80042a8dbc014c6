import { expect, test } from 'vitest';
import { sh } from '../helpers/helpers.js';
import { expectToTellApart, failure, screen } from '../helpers/matchers.js';

test('each given part must hold', async () => {
  await expectToTellApart('toHaveCursor', [{ row: -2, col: 8, visible: true, shape: 'block' }], [{ row: 1, col: 7 }]);
});

test('a failure marks the cursor', async () => {
  expect(await failure(() => expect(screen).toHaveCursor({ row: 0 }))).toMatchSnapshot();
});

test('an empty expectation is refused', async () => {
  expect(await failure(() => expect(screen).toHaveCursor({}))).toContain('could never fail');
});

test('a timeout among expected values is refused with the place where it goes', async () => {
  const term = await sh('read x');
  expect(await failure(() => expect(term).toHaveCursor({ row: 0, timeout: 5 } as never))).toContain(
    'Give { timeout } to the matcher as its last argument.',
  );
});
