import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assertGolden } from '../../src/assert.js';
import { anyLines, runCommand } from '../../src/index.js';
import { errorOf, run, scratch, sh } from '../helpers/helpers.js';
import { failure } from '../helpers/matchers.js';
import { rounds } from '../helpers/rounds.js';
import { scripted, transcriptOf } from '../helpers/scripted.js';

test('text that has scrolled off is found', async () => {
  const { transcript } = await run('echo WARN; seq 30');
  await expect(transcript).toContainText('WARN');
  await expect(transcript).toContainOnRow(0, 'WARN');
  expect(await failure(() => expect(transcript).not.toContainText('WARN'))).toContain('"WARN" is in the transcript');
});

test('the golden has styles, links and the exit, and no frame', async () => {
  const { transcript } = await run(
    String.raw`printf '\n\033[1mUsage:\033[m x  \n\n\033]8;;https://example.com/a\007docs\033]8;;\007\n\n'; exit 2`,
  );
  await expect(transcript).toMatchInlineScreenSnapshot(`
    transcript exit 2
    │
    │ ‹bold:Usage:› x
    │
    │ ‹link(https://example.com/a):docs›
  `);
});

test('the header names a signal', async () => {
  const term = await run('echo bye; kill -TERM $$');
  await expect(term).toHaveExited({ signal: 'SIGTERM' });
  expect(String(term.transcript)).toBe('transcript signal SIGTERM\n│ bye');
});

test('a line that was redrawn appears in its last form', () => {
  expect(transcriptOf('a\n10%\r100%\nb\n\x1b[A\x1b[Kc\n', { rows: 5 }).lines()).toEqual(['a', '100%', 'c']);
});

test('the alternate screen is no part of it', () => {
  expect(transcriptOf('before\n\x1b[?1049hmenu').text()).toBe('before');
});

test('lines that the program clears are gone', () => {
  const { term, program } = scripted();
  program.print('1\r\n2\r\n3\r\n4\r\n5');
  expect(term.transcript.lines()).toHaveLength(5);
  program.print('\x1b[H\x1b[2J\x1b[3Jnew');
  expect(term.transcript.text()).toBe('new');
});

test('an open synchronized update is not seen, even one that clears', () => {
  const { term, program } = scripted();
  program.print('1\r\n2\r\n3\r\n4');
  expect(term.transcript.text()).toBe('1\n2\n3\n4');
  program.print('\x1b[?2026h\x1b[2J\x1b[3J\x1b[Hhalf');
  expect(term.transcript.text()).toBe('1\n2\n3\n4');
});

const printed = fc
  .array(
    fc.constantFrom(
      'a',
      'word',
      ' ',
      '   ',
      '日本',
      'é',
      '👍',
      '\n',
      '\n',
      '\x1b[44m',
      '\x1b[1;31m',
      '\x1b[m',
      '\x1b[K\n',
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((parts) => parts.join(''));
const size = fc.record({ cols: fc.integer({ min: 2, max: 20 }), rows: fc.integer({ min: 2, max: 5 }) });

test('the golden of printed text does not depend on the size of the terminal', () => {
  fc.assert(
    fc.property(printed, size, (text, small) => {
      expect(String(transcriptOf(text, small))).toBe(String(transcriptOf(text, { cols: 300, rows: 70 })));
    }),
  );
});

test('reading as the output comes gives what one reading at the end gives', () => {
  const step = fc.oneof(printed, fc.constantFrom('\x1b[3J', '\x1b[2J', '\x1bc', '\x1b[2A'), size);
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const [eager, lazy] = [scripted(), scripted()];
      for (const each of steps) {
        for (const { term, program } of [eager, lazy]) {
          if (typeof each === 'string') {
            program.print(each.replaceAll('\n', '\r\n'));
          } else {
            term.session.resize(each.cols, each.rows);
          }
        }
        eager.term.transcript.text();
      }
      expect(String(eager.term.transcript)).toBe(String(lazy.term.transcript));
    }),
    { numRuns: rounds(100) },
  );
});

describe('fromNow', () => {
  function after(before: string, later: string) {
    const { term, program } = scripted();
    program.print(before);
    const transcript = term.transcript.fromNow();
    program.print(later);
    return transcript;
  }

  test.each([
    ['holds nothing at first', 'ready\r\n', '', []],
    ['leaves out the start of a line', 'old\r\n> ', 'typed\r\n  next', ['typed', '  next']],
    ['sees the same text again after a clear', 'ready\r\n', '\x1b[H\x1b[2J\x1b[3Jready', ['ready']],
    ['sees the same text again after a reset', '1\r\n2\r\n3\r\n4', '\x1bc4', ['4']],
    ['sees a line above that is drawn again', 'a\r\nb\r\n', '\x1b[2A\x1b[K  c', ['  c']],
    ['goes on after a full row', 'x'.repeat(20), 'yz', ['yz']],
    ['starts inside an escape sequence', 'a\x1b[3', '1mred', ['red']],
    ['starts on the alternate screen', '\x1b[?1049hmenu', 'more\x1b[?1049lbye', ['bye']],
  ])('%s', (_, before, later, lines) => {
    expect(after(before, later).lines()).toEqual(lines);
  });

  test('keeps a style that was set before', () => {
    expect(String(after('\x1b[32mold\r\n', 'new'))).toBe('transcript running\n│ ‹green:new›');
  });

  test('shows no old text after a resize', () => {
    const { term, program } = scripted();
    program.print(`${'old '.repeat(12)}\r\n`);
    const later = term.transcript.fromNow();
    program.print('new\r\n');
    term.session.resize(7, 6);
    expect(later.lines()).toEqual(['new']);
  });

  test('waits for the second occurrence', async () => {
    const term = await sh('stty -echo; while echo restarted; do read x; done', { ready: 'restarted' });
    const later = term.transcript.fromNow();
    await expect(later.waitFor('restarted', { timeout: 50 })).rejects.toMatchObject({ code: 'WAIT_TIMEOUT' });
    await term.press('Enter');
    expect((await later.waitFor((each) => each.lines().length > 0)).text()).toBe('restarted');
  });
});

describe('once lines are lost to the scrollback limit', () => {
  const lossy = async () => (await run('echo WARN; seq 30', { scrollback: 10 })).transcript;

  test.each<[string, (transcript: any) => unknown]>([
    ['.not', (transcript) => expect(transcript).not.toContainText('WARN')],
    ['a golden', (transcript) => assertGolden(transcript, join(scratch(), 'a.txt'))],
    ['toMatchScreen', (transcript) => expect(transcript).toMatchScreen([anyLines, '30'])],
    ['a row number', (transcript) => expect(transcript).toContainOnRow(0, '16')],
    ['text()', (transcript) => transcript.text()],
    ['a contains() that finds nothing', (transcript) => transcript.contains('WARN')],
  ])('%s is refused, with the limit', async (_, use) => {
    const transcript = await lossy();
    expect(await failure(() => use(transcript))).toContain('lost 16 rows to the scrollback limit of 10 rows');
  });

  test('what is left can be found', async () => {
    await expect(await lossy()).toContainText('30');
  });

  test('a clear makes it whole again', () => {
    expect(transcriptOf('1\n2\n3\n4\n5\n6\x1b[H\x1b[2J\x1b[3Jnew', { scrollback: 1 }).text()).toBe('new');
  });

  test('rows that a narrower window pushes out count too', () => {
    const { term, program } = scripted({ scrollback: 1 });
    program.print(`${'x'.repeat(19)}\r\n`.repeat(3));
    term.session.resize(4, 3);
    expect(() => term.transcript.text()).toThrow('scrollback limit');
  });
});

test('more links than are remembered are refused by name, unless their targets are left out', async () => {
  const { transcript } = await run(
    String.raw`for n in $(seq 4100); do printf '\r\033]8;;u%s\007x\033]8;;\007' $n; done`,
  );
  const golden = 'transcript exit 0\n│ ‹link:x›';
  expect(await failure(() => expect(transcript).toMatchScreen(golden))).toContain('limit of 4096 different links');
  await expect(transcript).toMatchScreen(golden, { links: false });
});

test('a transcript that keeps changing says what changed', async () => {
  const { term, cycle, clock } = scripted();
  cycle(50, 'a', 'b');
  expect(await failure(() => clock.run(expect(term.transcript).toMatchScreen('a')))).toContain(
    'The transcript never settled',
  );
});

test('a failure shows the exit and each change, and cuts a long line around its mark', async () => {
  const { transcript } = await run(`echo one; printf '%0600d-x\n' 0; exit 3`, { expectExit: { code: 3 } });
  const golden = `transcript exit 0\n│ zero\n│ ‹red:one›\n│ ${'0'.repeat(600)}-y`;
  expect(await failure(() => expect(transcript).toMatchScreen(golden))).toMatchSnapshot();
});

test.each<[string, (transcript: any) => unknown, string]>([
  ['a region', (transcript) => expect(transcript).toMatchScreen('a', { region: { rows: 1 } }), 'no region'],
  ['a rectangle', (transcript) => expect(transcript).toMatchScreenSnapshot({ mask: { row: 0 } }), 'no rectangle'],
  ['a cursor', (transcript) => expect(transcript).toHaveCursor({ row: 0 }), 'was given a transcript'],
  ['toContain', (transcript) => expect(transcript).not.toContain('a'), 'cannot look into a transcript'],
  ['a plain snapshot while it runs', (transcript) => expect(transcript).toMatchSnapshot(), 'still runs'],
  [
    'the golden of a screen',
    (transcript) => expect(transcript).toMatchScreen('screen 2x1\n┌──┐\n│a │\n└──┘'),
    'same kind',
  ],
])('%s is refused', async (_, use, words) => {
  expect(await failure(() => use(transcriptOf('a')))).toContain(words);
});

test('toEqual tells transcripts apart', () => {
  expect(transcriptOf('a')).not.toEqual(transcriptOf('b'));
});

describe('runCommand', () => {
  test('a program that does not end fails with its screen', async () => {
    const error = await errorOf(() => runCommand('cat', { timeout: 50 }));
    expect(error).toMatchObject({ code: 'WAIT_TIMEOUT', message: expect.stringContaining('the program to exit') });
  });
});

test('after an exit, a failure has the last 50 lines, which a small screen has lost', async () => {
  const term = await sh('echo early; echo cannot find module; seq 49; exit 1', { expectExit: { code: 1 } });
  const message = await failure(() => term.waitFor('Ready'));
  expect(message).toContain('The last 50 lines of its output:\n  │ cannot find module\n  │ 1\n');
  expect(message).not.toContain('│ early');
});
