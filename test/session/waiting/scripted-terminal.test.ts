import { expect, test } from 'vitest';
import { scripted } from '../../helpers/scripted.js';

test('a whole terminal works on a backend that has no process', async () => {
  const { term, program, clock } = scripted();
  program.onInput = (text) => program.print(text === 'q' ? 'bye' : `\r\n${JSON.stringify(text)}`);
  program.onResize = (cols, rows) => program.print(`\x1b[H\x1b[J${cols}x${rows}`);
  program.print('\x1b[?1000;1006hSave');

  await clock.run(term.press('Down'));
  await clock.run(expect(term).toMatchScreen(['Save', '"\\u001b[B"']));
  await clock.run(term.getByText('Save').click());
  expect(program.writes.slice(1).map(({ text }) => text)).toEqual(['\x1b[<0;2;1M', '\x1b[<0;2;1m']);
  await clock.run(term.waitForSettled());
  await clock.run(term.resize(6, 1));
  await clock.run(
    expect(term).toMatchInlineScreenSnapshot(`
      screen 6x1 cursor 0,3
      ┌──────┐
      │6x1   │
      └──────┘
    `),
  );

  clock.after(10, () => program.exit({ code: 4, signal: null }));
  await clock.run(expect(term).toHaveExited({ code: 4 }));
  await expect(term.press('x')).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
});

test('what needs a process says that there is none', async () => {
  const { term, clock } = scripted();
  expect(() => term.pid).toThrow('has no process');
  await expect(clock.run(term.signal('SIGTERM'))).rejects.toThrow('has no process');
});

test("a program's query is answered through its backend", () => {
  const { program } = scripted();
  program.print('ab\x1b[6n');
  expect(program.writes).toEqual([{ time: 0, text: '\x1b[1;3R' }]);
});

test('no more answers are queued for a program that has left megabytes unread', () => {
  const { program } = scripted();
  program.queuedBytes = 4_000_000;
  program.print('\x1b[6n');
  expect(program.writes).toEqual([]);
});

test('what a program prints as it is hung up on does not reach the screen', async () => {
  const { term, program, clock } = scripted();
  program.print('menu');
  await clock.run(term.close());
  program.print('\rHangup');
  expect(term.screen().text()).toBe('menu');
});

test('the answers to a run of queries go in one write', () => {
  const { program } = scripted();
  program.print('\x1b[5n\x1b[6n\x1b[5n');
  expect(program.writes.map(({ text }) => text)).toEqual(['\x1b[0n\x1b[1;1R\x1b[0n']);
});
