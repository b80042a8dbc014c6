import { Text, useApp, useInput } from 'ink';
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

function Confirm({ save }) {
  const { exit } = useApp();
  useInput((input) => {
    if (input === 'y') {
      save();
      exit();
    }
    if (input === 'n') {
      exit(new Error('Cancelled'));
    }
  });
  return h(Text, null, 'Save? y/n');
}

test('y saves and exits', async () => {
  const term = await render(h(Confirm, { save: vi.fn() }));
  await term.press('y');
  await expect(term).toHaveExited({ code: 0 });
});

test('n exits with an error', async () => {
  const term = await render(h(Confirm));
  await term.press('n');
  await expect(term).toHaveExited({ code: 1 });
  await expect(term.result).rejects.toThrow('Cancelled');
});

test('a handler that throws rejects its key', async () => {
  const save = vi.fn(() => {
    throw new Error('The disk is full');
  });
  const term = await render(h(Confirm, { save }));
  await expect(term.press('y')).rejects.toThrow('The disk is full');
});
