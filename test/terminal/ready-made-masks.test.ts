import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Mask, masks, parseScreen, renderScreen } from '../../src/index.js';
import { options, output } from '../helpers/arbitraries.js';
import { rounds } from '../helpers/rounds.js';
import { transcriptOf } from '../helpers/scripted.js';

const lines = (text: string, mask: Mask | Mask[]) =>
  String(transcriptOf(text, { mask }))
    .split('\n')
    .slice(1)
    .map((line) => line.slice(2));
const golden = (text: string, mask: Mask | Mask[], cols = 70) => String(renderScreen(text, { cols, rows: 8, mask }));

const VALUES: [string, Mask, string[]][] = [
  ['duration', masks.duration, ['7ms', '1.25s', '<1ms', '1m 30.5s', '12 seconds', '2h', '830µs', '.5s', '1e-05s']],
  ['time', masks.time, ['9:05', '23:59:59', '09:05:59.123Z', '9:05:01 PM', '10:00:00+01:00']],
  ['date', masks.date, ['2026-01-31', '1/2/26', '31.12.2026', 'Sat Jan  3 2026', 'September 30, 2026', '3 May 2026']],
  ['version', masks.version, ['1.2.3', '10.20.300-beta.1+build5']],
  ['uuid', masks.uuid, ['123e4567-e89b-12d3-a456-426614174000', 'FFFFFFFF-0000-4000-8000-00000000000A']],
  ['port', masks.port, ['localhost:80', 'localhost:51734']],
  ['spinner', masks.spinner, ['⠋', '◐', '⣾']],
  ['path', masks.path('/srv/app', 'app'), ['/srv/app']],
];

const LAYOUTS: Record<string, (value: string) => string> = {
  'running text': (value) => `PASS (${value})   3 files\n> `,
  'text with a bar': (value) => `done ${value} | 3 files │ ok\nnext`,
  'a column aligned left': (value) => `a  ${value.padEnd(36)} ok`,
  'a column aligned right': (value) => `${value.padStart(36)}  ok`,
  'a word aligned right': (value) => `file ${`took=${value},`.padStart(45)}`,
  'padded brackets': (value) => `[${value.padStart(36)}] ok`,
  'a box': (value) => `╭${'─'.repeat(42)}╮\n│ ${`at ${value}`.padEnd(41)}│\n╰${'─'.repeat(42)}╯`,
  'the title of a box': (value) => `╭${` ${value} `.padEnd(42, '─')}╮\n│${' '.repeat(42)}│`,
  'the foot of a box, on the right': (value) => `│${' '.repeat(42)}│\n└${` ${value} ─`.padStart(42, '─')}┘`,
  'the titles of two boxes': (value) => `┌${value.padEnd(38, '─')}┐┌b──┐\n│${' '.repeat(38)}││   │`,
  'a branch of a tree': (value) => `${value} ├── a ${value}\n${value} └── b`,
  'a table': (value) => `+${'-'.repeat(36)}+----+\n|${value.padStart(36)}| ok |\n|${value.padEnd(36)}| no |`,
};

describe.each(VALUES)('masks.%s', (name, mask, values) => {
  test('stands in for each form of its value', () => {
    const standIn = { port: 'localhost:<port>', path: '<app>' }[name] ?? `<${name}>`;
    expect(values.flatMap((value) => lines(`a ${value}.`, mask))).toEqual(values.map(() => `a ${standIn}.`));
  });

  test.each(Object.keys(LAYOUTS))('gives one golden in %s', (layout) => {
    const texts = values.map(LAYOUTS[layout]);
    expect(new Set(texts.map((text) => lines(text, mask).join('\n'))).size).toBe(1);
    expect(new Set(texts.map((text) => golden(text, mask))).size).toBe(1);
  });
});

test.each<[keyof typeof masks, string]>([
  ['duration', '3 messages in h264s, 5MB'],
  ['time', 'at a.js:10:15, 1:2'],
  ['date', 'version 1.2.3, 12 Marks'],
  ['version', 'at 127.0.0.1, 1.5 times'],
  ['port', 'report 12, a.js:10'],
  ['spinner', '⣀⣤⣶ ● ○'],
  ['stack', 'look at this (really)'],
])('masks.%s leaves %j alone', (name, text) => {
  expect(lines(text, masks[name] as Mask)).toEqual([text]);
});

test('masks.path leaves a longer name alone', () => {
  expect(lines('/srv/app2 /srv/app.bak /srv/app/x', masks.path('/srv/app/', 'app'))).toEqual([
    '/srv/app2 /srv/app.bak <app>/x',
  ]);
});

test('a right border keeps its column', () => {
  expect(lines('│ in 7ms          │ x │', masks.duration)).toEqual(['│ in <duration>   │ x │']);
  expect(lines('╭─────────────────┬───╮\n│ in 7ms          │ x │', masks.duration)[1]).toBe('│ in <duration>   │ x │');
});

test('a corner keeps its column, and the edge goes on up to it', () => {
  expect(lines('╭── in 7ms ──────────╮\n│                    │', masks.duration)[0]).toBe('╭─ in <duration> ────╮');
});

test('a progress bar in the edge of a box keeps its length', () => {
  const edge = (done: number) => `╭ 7ms ${'━'.repeat(done).padEnd(6, '─')}${' '.repeat(10)}╮\n│${' '.repeat(21)}│`;
  expect(lines(edge(2), masks.duration)[0]).toBe('╭ <duration> ━━────   ╮');
  expect(lines(edge(4), masks.duration)[0]).toBe('╭ <duration> ━━━━──   ╮');
});

test('in a full box, the stand-ins give way alike for values of any length', () => {
  const masked = (text: string) => lines(`│${text.padEnd(20)}│`, [masks.duration, masks.version]);
  expect(masked('x 7ms 1.2.3 ok')).toEqual(masked('x 1.25s 10.20.30 ok'));
});

test.each([
  [
    'Node',
    '    at f (/a/b.js:1:2)',
    '    at async /a/b.js:10:2\n    at new Promise (<anonymous>)\n    at node:internal/main:3:4',
  ],
  [
    'Python',
    '  File "a.py", line 1, in f\n    g()\n    ^^^',
    '  File "<string>", line 1\n  File "b.py", line 22, in <module>\n    x',
  ],
  ['Java', '\tat a.B.c(B.java:1)', '\tat a.B.c(Native Method)\n\t... 3 more'],
])('masks.stack makes one line of a trace from %s, on a screen too', (_, short, long) => {
  const around = (frames: string) => `Error: no\n${frames}\nbye`;
  expect([short, long].map((frames) => lines(around(frames), masks.stack))).toEqual(
    Array(2).fill(['Error: no', '<stack>', 'bye']),
  );
  expect(golden(around(long), masks.stack)).toBe(golden(around(short), masks.stack));
});

describe('replace', () => {
  test('is plain replacement in a transcript', () => {
    expect(lines('a 12   b', { pattern: /\d+/, replace: '<n>' })).toEqual(['a <n>   b']);
  });

  test('joins the lines that a match spans', () => {
    expect(
      lines('a [1\n2] b\nWARN x\nc', [
        { pattern: /\[[^]*?\]/, replace: '…' },
        { pattern: /^WARN.*\n/, replace: '' },
      ]),
    ).toEqual(['a … b', 'c']);
  });

  test('with flow, gives the screen that the program would give with the stand-in', () => {
    const words = fc
      .array(fc.constantFrom('a', 'word', ' ', '  ', '日', '\n', '#'), { maxLength: 12 })
      .map((parts) => parts.join('').replace(/ +\n/g, '\n'));
    fc.assert(
      fc.property(words, fc.integer({ min: 1, max: 25 }), fc.integer({ min: 6, max: 14 }), (text, length, cols) => {
        const screenOf = (value: string, mask?: Mask) =>
          String(renderScreen(`${text.replaceAll('#', `(${value})`)}> `, { cols, rows: 60, mask }));
        expect(screenOf('7'.repeat(length), { pattern: /7+/, replace: '<n>', flow: true })).toBe(screenOf('<n>'));
      }),
      { numRuns: rounds(500) },
    );
  });

  test('with flow, grows a full screen and hides nothing', () => {
    const screen = renderScreen('7abc', { cols: 4, rows: 1 }).mask({ pattern: '7', replace: '<n>', flow: true });
    expect(screen.lines()).toEqual(['<n>a', 'bc']);
  });

  test('with flow, leaves a whole golden of any screen', () => {
    const mask = [
      { pattern: /[a日]+\n?/, replace: '<日>', flow: true },
      { ...masks.duration, pattern: /Hi|é/ },
    ];
    fc.assert(
      fc.property(output, options, (text, size) => {
        const masked = String(renderScreen(text, { ...size, mask }));
        expect(String(parseScreen(masked))).toBe(masked);
      }),
      { numRuns: rounds(1000) },
    );
  });
});

test.each<[string, Mask[], string, string]>([
  [
    'the exception of an indented traceback',
    [masks.stack],
    '    File "a.py", line 1, in f\n      f()\n    ValueError: x',
    '<stack>\n    ValueError: x',
  ],
  [
    'the exception in a group',
    [masks.stack],
    '  |   File "a.py", line 1\n  |     f()\n  | ValueError',
    '  | <stack>\n  | ValueError',
  ],
  [
    'nothing of a recursion',
    [masks.stack],
    '  File "a", line 1\n    f()\n  [Previous line repeated 9 more times]\n  File "a", line 2',
    '<stack>',
  ],
  [
    'nothing of a path with brackets',
    [masks.stack],
    '    at f (/a (1)/b.js:1:2)\n    at eval (eval at g (/a.js:1:1), <anonymous>:1:7)',
    '<stack>',
  ],
  [
    "the rest of a file's name",
    [masks.version],
    'app-1.2.3-linux.zip app-1.2.3-beta.1.tgz',
    'app-<version>-linux.zip app-<version>.tgz',
  ],
  ['no year after a time', [masks.date, masks.time], 'Sat Jan  3 09:05:59 UTC 2026', '<date> <time> UTC <date>'],
])('the masks leave %s', (_, mask, text, masked) => {
  expect(lines(text, mask).join('\n')).toBe(masked);
});

test.each([
  ['at C:\\work\\app\\src\\a.js:3', 'at /work/app/src/a.js:3'],
  ['\x1b[36mC:\\work\\app\\src\\a.js\x1b[m and \\n', '\x1b[36m/work/app/src/a.js\x1b[m and \\n'],
  ["{ path: 'C:\\\\work\\\\app\\\\src\\\\a.js' }", "{ path: '/work/app/src/a.js' }"],
  ['C:/work/app/src\\a.js', '/work/app/src/a.js'],
  ['│ C:\\work\\app\\a.js    │', '│ /work/app/a.js      │'],
])('a path of Windows gives the golden of Unix: %j', (onWindows, onUnix) => {
  function goldensOf(text: string, folder: string) {
    const mask = masks.path(folder, 'root');
    return [String(renderScreen(text, { mask })), String(transcriptOf(text, { mask }))];
  }
  const expected = goldensOf(onUnix, '/work/app');
  expect(expected.map((golden) => golden.includes('<root>'))).toEqual([true, true]);
  expect(goldensOf(onWindows, 'C:\\work\\app')).toEqual(expected);
});
