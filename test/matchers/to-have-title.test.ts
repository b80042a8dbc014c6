import { expect, test } from 'vitest';
import { expectToTellApart, failure, screen } from '../helpers/matchers.js';

test('a string must be the whole title', async () => {
  await expectToTellApart('toHaveTitle', ['Tasks'], ['Task']);
});

test('a pattern may match a part', async () => {
  await expectToTellApart('toHaveTitle', [/^Task/], [/^ask/]);
});

test('a failure gives both titles', async () => {
  expect(await failure(() => expect(screen).toHaveTitle('Jobs'))).toMatchSnapshot();
});
