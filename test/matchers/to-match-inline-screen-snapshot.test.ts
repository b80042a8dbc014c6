import { expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { failure, screen } from '../helpers/matchers.js';

test('cursor: false leaves the cursor out of a golden', () => {
  expect(renderScreen('a', { cols: 2, rows: 1 })).toMatchInlineScreenSnapshot(
    { cursor: false },
    'screen 2x1\n┌──┐\n│a │\n└──┘',
  );
});

test('a golden that is no string is refused', async () => {
  expect(await failure(() => expect(screen).toMatchInlineScreenSnapshot({}, 1 as never))).toContain(
    'The golden must be a string',
  );
});
