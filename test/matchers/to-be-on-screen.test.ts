import { expect, test } from 'vitest';
import { buttons, failure, finding, screen } from '../helpers/matchers.js';

test('a match needs both its text and its style', async () => {
  const term = await buttons();
  await expect(term.getByText('OK')).toBeOnScreen();
  await expect(term.getByText('OK', { style: { fg: 'red' } })).not.toBeOnScreen();
});

test('a failure gives the style that the text has', async () => {
  const term = await buttons();
  expect(
    await finding(() => expect(term.getByText('gone', { style: { dim: true } })).toBeOnScreen()),
  ).toMatchSnapshot();
});

test('a screen is refused', async () => {
  expect(await failure(() => expect(screen).toBeOnScreen())).toContain('needs a locator');
});
