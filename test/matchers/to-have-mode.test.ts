import { expect, test } from 'vitest';
import { expectToTellApart, failure, screen } from '../helpers/matchers.js';

test('only a mode that is on passes', async () => {
  await expectToTellApart('toHaveMode', ['bracketedPaste'], ['alternateScreen']);
});

test('a failure lists the modes that are on', async () => {
  expect(await failure(() => expect(screen).toHaveMode('mouse'))).toMatchSnapshot();
});

test('a misspelt mode is refused, even with .not', async () => {
  expect(await failure(() => expect(screen).not.toHaveMode('alternativeScreen' as never))).toContain(
    'Did you mean "alternateScreen"?',
  );
});
