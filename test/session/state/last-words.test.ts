import { expect, test } from 'vitest';
import { lastWordsIn } from '../../../src/session/state/last-words.js';
import { errorOf, sh } from '../../helpers/helpers.js';

const PAINT = '\x1b[?1049h\x1b[2J\x1b[HFiles\r\n\x1b[7mnotes\x1b[m\x1b[5;1Hready\x1b[?25l';
const PANIC = ["thread 'main' panicked at src/main.rs:4:5:", 'index out of bounds'];

test.for([
  ['nothing', '\x1b[?1049l', []],
  ['a message', '\x1b[?1049l\r\x1b[?1l\x1b>too small\r\n', ['too small']],
  ['a panic on the alternate screen', `\n${PANIC.join('\n')}\n\x1b[?1049l`, PANIC],
  ['a panic that is painted over', `${PANIC.join('\n')}\n\x1b[HFiles`, PANIC],
  ['colours', '\x1b[?1049l\x1b[35mKeyError\x1b[0m: 1\r\n', ['KeyError: 1']],
  [
    'a report in two parts',
    'Caught panic:\r\n\x1b[?25h\x1b[?1049lgoroutine 1 [running]:\r\n\tmain.go:3\r\n',
    ['Caught panic:', 'goroutine 1 [running]:', '    main.go:3'],
  ],
] as const)('after a paint comes %s', ([, output, lines]) => {
  expect(lastWordsIn(PAINT + output, 80)).toEqual(lines);
});

test('a report that the program has wrapped to a narrow window is joined', () => {
  const output = ['╭──╮', '╰──╯', 'KeyE', 'rror', ':', 'no', 'task', ''].join('\r\n');
  expect(lastWordsIn(PAINT + output, 4)).toEqual(['KeyError: no task']);
});

test('any failure shows a crash that went with the alternate screen', async () => {
  const term = await sh(`printf '${PAINT}${PANIC.join('\n').replaceAll("'", '')}\n\x1b[?1049l'`, { cols: 4 });
  expect((await errorOf(() => term.waitFor('never'))).message).toContain('│ index out of bounds');
});
