import { Text } from 'ink';
import SelectInput from 'ink-select-input';
import Spinner from 'ink-spinner';
import { UncontrolledTextInput } from 'ink-text-input';
import { createElement as h } from 'react';
import { masks } from 'ttysnap';
import { render } from 'ttysnap/ink';
import { expect, test, vi } from 'vitest';

const size = { cols: 24, rows: 4 };

test('a text input submits what was typed and corrected', async () => {
  const onSubmit = vi.fn();
  const term = await render(h(UncontrolledTextInput, { placeholder: 'Your name', onSubmit }), size);
  await term.type('Adx');
  await term.press('Backspace', 'a');
  await expect(term).toMatchScreenSnapshot();
  await term.press('Enter');
  expect(onSubmit).toHaveBeenCalledWith('Ada');
});

test('a select gives the item that was picked', async () => {
  const onSelect = vi.fn();
  const items = ['Build', 'Test', 'Deploy'].map((label) => ({ label, value: label }));
  const term = await render(h(SelectInput, { items, onSelect }), size);
  await term.press('Down');
  await expect(term).toMatchScreenSnapshot();
  await term.press('Enter');
  expect(onSelect).toHaveBeenCalledWith(items[1]);
});

function Status({ isDone }) {
  return isDone ? h(Text, { color: 'green' }, 'Saved') : h(Text, null, h(Spinner), ' Saving');
}

test('a spinner gives way to the result', async () => {
  const term = await render(h(Status), { ...size, mask: masks.spinner });
  await expect(term).toMatchScreenSnapshot();
  await term.rerender(h(Status, { isDone: true }));
  await expect(term).toMatchScreen('Saved');
});
