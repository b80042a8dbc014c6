import { expect, test } from 'vitest';
import { draw, expectToTellApart, failure, screen } from '../helpers/matchers.js';

test('text on another row does not count', async () => {
  await expectToTellApart('toContainOnRow', [1, 'Test'], [0, 'Test']);
});

test('a negative row counts from the bottom', async () => {
  await expectToTellApart('toContainOnRow', [-2, /Test$/], [-1, /Test$/]);
});

test('a failure names the row that has the text', async () => {
  expect(await failure(() => expect(screen).toContainOnRow(0, '> Test'))).toMatchSnapshot();
});

test('a failure does not blame a row that holds half the text', async () => {
  expect(await failure(() => expect(draw(`${' '.repeat(13)}hello`)).toContainOnRow(0, 'hello'))).toContain(
    'goes on in the next',
  );
});

test('a row outside the screen is refused, even with .not', async () => {
  expect(await failure(() => expect(screen).not.toContainOnRow(3, 'x'))).toContain('There is no row 3');
});

test('a marker of two lines is refused', async () => {
  expect(await failure(() => expect(screen).not.toContainOnRow(0, 'a\nb'))).toContain('line break');
});
