import { describe, test } from 'vitest';
import { explore, type ExploreOptions } from '../../../src/explore.js';
import { spawnTerminal } from '../../../src/index.js';
import { errorOf, fixture, hasProbe } from '../../helpers/helpers.js';

const exploring = (traits: string, options: ExploreOptions = {}) =>
  explore(
    (size) =>
      spawnTerminal('/usr/bin/python3', ['-SB', fixture('explore/habits.py'), ...traits.split(' ')], {
        ...size,
        timeout: 2000,
      }),
    { quit: 'q', steps: 50, ...options },
  );
const messageOf = async (traits: string, options?: ExploreOptions) =>
  (await errorOf(() => exploring(traits, options))).message;
const pressing = (...keys: string[]) => ({
  replay: { actions: keys.map((key) => ({ call: 'press', args: [key] }) as const) },
});

describe.concurrent('no alarm is raised', () => {
  test.for([
    ['a dialog that q closes', '', pressing('?')],
    ['a form that q is typed into', '', pressing('/')],
    ['a question before quitting', 'asks', { quit: ['q', 'y'], steps: 1 }],
    ['a program that ignores Ctrl+Z', 'ignores-ctrl-z', { steps: 1 }],
    ['clicks', '', { mouse: true, steps: 21 }],
  ] as const)('by %s', async ([, traits, options], { expect }) => {
    expect(await exploring(traits, options)).toMatchObject({ steps: 'steps' in options ? options.steps : 1 });
  });

  test('by a key that quits', async ({ expect }) => {
    expect((await exploring('', { keys: ['Escape'] })).waysToQuit).toEqual(["press('Escape')"]);
  });

  test.runIf(hasProbe)('by a program that reads nothing until it has more room', async ({ expect }) => {
    const replay = { actions: [{ call: 'resize', args: [80, 4] }] } as const;
    expect(await exploring('waits-for-room', { replay })).toMatchObject({ steps: 1 });
  });

  test.for([
    ['needs-room', { cols: 30, rows: 7 }],
    ['needs-all-room', { cols: 80, rows: 24 }],
  ] as const)(
    'by an exit in a window that is too small for a program that %s',
    async ([traits, minSize], { expect }) => {
      expect(await exploring(traits)).toMatchObject({ steps: 50, minSize });
    },
  );
});

describe.concurrent('a bug is found', () => {
  test.for([
    ['a crash below the size that is refused', 'needs-room crashes-in-one-row', {}, /SIGABRT[^]*fails is 80x1\./],
    ['a silent exit', 'leaves-when-narrow', {}, /code 0 unasked[^]*fails is 36x24\.[^]*cols: 37, rows: 1/],
    [
      'a crash that ends with 0',
      'reports-on-x',
      pressing('x'),
      /^The program reported a crash, and exited with code 0 unasked/,
    ],
    ['a key that quits untidily', 'escapes-untidily', { keys: ['Escape'] }, /not restore[^]*press\('Escape'\)/],
    ['a key that never quits', 'never-quits', { steps: 1 }, /does not quit/],
    ['a frozen screen', 'freezes', pressing('x'), /has stopped answering/],
    ['a click in the top row', 'divides-by-row', { mouse: true, steps: 21 }, /click\(\{ row: 0[^]*ZeroDivisionError/],
    ['an untidy stop', 'stops-untidily', { steps: 1 }, /when it stops[^]*alternate screen/],
    ['a screen that stays blank', 'stays-blank', { steps: 1 }, /not come back after fg[^]*its text/],
    ['a program without a terminal', 'outlives-terminal', { steps: 1 }, /runs on when its terminal is gone/],
  ] as const)('%s', async ([, traits, options, expected], { expect }) => {
    expect(await messageOf(traits, options)).toMatch(expected);
  });

  test.runIf(hasProbe)('a crash after a debounce', async ({ expect }) => {
    expect(await messageOf('debounces', { keys: ['/', 'x'], steps: 200 })).toMatch(/2 actions[^]*LookupError/);
  });

  test.runIf(hasProbe)('a crash after a long debounce', async ({ expect }) => {
    expect(await messageOf('debounces slowly', pressing('/', 'x'))).toContain('LookupError');
  });

  test('an error that the program catches, once', async ({ expect }) => {
    const message = await messageOf('divides-by-row catches', { mouse: true, steps: 18 });
    expect(message).toMatch(/^The program exited with code 1 unasked[^]*It printed:\n {2}│ Oops/);
  });

  test('with the text of its error, and the largest window that has it', async ({ expect }) => {
    expect(await messageOf('panics-when-narrow')).toContain(
      [
        '  await term.resize(61, 24);\n',
        'The largest window that fails is 61x24.\n',
        'It printed:',
        "  │ thread 'main' panicked at src/ui.rs:7:9:",
        '  │ attempt to subtract with overflow\n',
        'Program:',
      ].join('\n'),
    );
  });

  test('and so is each other one, once', async ({ expect }) => {
    const message = await messageOf('crashes-in-one-row fails-on-x stays-blank', { keys: ['x'], steps: 100 });
    expect(message.split('\n\n')[0]).toBe(
      [
        'explore has found 3 bugs:',
        '  1. The program was ended by SIGABRT unasked, after resize(80, 1).',
        '  2. The program does not come back after fg.',
        "  3. The program exited with code 1 unasked, after press('x'), at habits.py:86.",
      ].join('\n'),
    );
  });
});

test.concurrent.for([
  ['asks', {}, 'List all that it takes'],
  ['no-mouse', { mouse: true, steps: 21 }, 'never asked for it'],
] as const)(
  'options that can check nothing in a program that %s are refused',
  async ([traits, options, text], { expect }) => {
    expect(await errorOf(() => exploring(traits, options))).toMatchObject({
      code: 'INVALID_OPTION',
      message: expect.stringContaining(text),
    });
  },
);

test("with trace: 'off', the last words of a crash do not repeat what the test has typed", async ({ expect }) => {
  const script = 'echo Name:; read name; echo Welcome; read line; echo "Error: $name"; seq 30; exit 3';
  async function start(size) {
    const term = await spawnTerminal('sh', ['-c', script], { ...size, ready: 'Name:', trace: 'off' });
    await term.type('hunter2\n');
    await term.waitFor('Welcome');
    return term;
  }
  const { message } = await errorOf(() => explore(start, pressing('Enter')));
  expect(message).toContain('code 3');
  expect(message).not.toContain('hunter2');
});
