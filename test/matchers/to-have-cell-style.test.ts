import { expect, test } from 'vitest';
import { buttons, finding } from '../helpers/matchers.js';

test('each given part of the style must hold', async () => {
  const ok = (await buttons()).getByText('OK').last();
  await expect(ok).toHaveCellStyle({ bold: true, fg: 'green' });
  await expect(ok).not.toHaveCellStyle({ bold: true, fg: 'red' });
});

test('a style that only some cells have does not hold', async () => {
  await expect((await buttons()).getByText('gone')).not.toHaveCellStyle({ fg: 'green' });
});

test('a failure gives each style of the match', async () => {
  const term = await buttons();
  expect(await finding(() => expect(term.getByText('gone')).toHaveCellStyle({ fg: 'green' }))).toMatchSnapshot();
});

test('several matches fail', async () => {
  const term = await buttons();
  expect(await finding(() => expect(term.getByText('OK')).toHaveCellStyle({ bold: false }))).toMatchSnapshot();
});

test('no match fails, even with .not', async () => {
  const term = await buttons();
  expect(await finding(() => expect(term.getByText('nowhere')).not.toHaveCellStyle({ bold: true }))).toMatchSnapshot();
});
