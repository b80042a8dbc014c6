import '../../../src/mount.js';
import { existsSync } from 'node:fs';
import { Box, Text, useInput } from 'ink';
import { createElement as h, useState } from 'react';
import { describe, expect, test } from 'vitest';
import { explore, type ExploreOptions } from '../../../src/explore.js';
import {
  listTerminals,
  mountTerminal,
  type Screen,
  spawnNode,
  spawnTerminal,
  type Terminal,
} from '../../../src/index.js';
import { render } from '../../../src/ink.js';
import { errorOf, fixture, hasProbe, need, scratch, sh } from '../../helpers/helpers.js';
import { rounds } from '../../helpers/rounds.js';

const ready = { ready: 'Pick a task' };
/** A hang is confirmed for as long as the terminal's timeout. */
const impatient = (start: (size: object) => Promise<Terminal>) => async (size: object) => {
  const term = await start(size);
  Object.assign(term.session.options, { timeout: 1000 });
  return term;
};
const ansi =
  (...traits: string[]) =>
  (size: object) =>
    spawnNode(fixture('explore/menu.cjs'), traits, { ...size, ...ready });
const curses = (bug: string) => (size: object) =>
  spawnTerminal('/usr/bin/python3', ['-B', fixture('explore/menu.py'), bug], { ...size, ...ready });

function Tabs({ bug }: { bug: string }) {
  const names = ['Files', 'Logs', 'Help'];
  const [tab, setTab] = useState(0);
  useInput((_, key) => setTab((old) => (old + (key.upArrow ? -1 : 1)) % (bug === 'shows-none' ? 4 : 3)));
  const name = bug === 'throws' ? names[tab]!.toUpperCase() : names.at(tab);
  return h(Box, null, h(Text, { wrap: 'truncate' }, `tab ${name}`));
}
const ink = (bug: string) => (size: object) => render(h(Tabs, { bug }), size);

const MENU: ExploreOptions = { keys: ['Up', 'Down', 'Tab'], quit: 'q' };
const oneMark = (screen: Screen) => expect(screen.findAll('>').length).toBeLessThanOrEqual(1);

/** The message of a finding up to its picture or details. */
const gist = async (exploring: Promise<unknown>) =>
  (await errorOf(() => exploring)).message
    .split('\n\n')
    .slice(0, 2)
    .join(' ')
    .replace(/\n +await term\./g, ' ');

describe('a planted bug is found, and shrunk', () => {
  // A search goes on after its finding, so each is told where to look.
  const checks = { suspend: false, hangUp: false };
  const IN_KEYS = { minSize: { cols: 80, rows: 24 }, steps: 130 };
  const IN_SIZES = { steps: 24 };
  const TAB = "press('Tab');";
  test.concurrent.for([
    [
      'a crash at the end of a list',
      ansi('runs-past-end'),
      IN_KEYS,
      `exited with code 1 unasked. It takes 12 actions:`,
    ],
    ['a crash on wide text', ansi('ascii-only'), { ...IN_KEYS, text: ['a', '漢'] }, `It takes 1 action: type('漢');`],
    ['a crash at a small start', ansi('needs-room-to-start'), { steps: 1 }, 'It does so when it is started at 19x24.'],
    [
      'a bad code at the end',
      ansi('fails-at-quit'),
      { steps: 1 },
      'exited with code 3 as it quit. It takes only the key',
    ],
    ['leftovers', ansi('never-clears'), IN_SIZES, 'leaves old text on the screen. It takes 2 actions: resize('],
    [
      'a mode that is left on',
      ansi('keeps-mouse'),
      IN_KEYS,
      `terminal. It takes 1 action and the keys that quit: ${TAB}`,
    ],
    [
      'a broken invariant',
      ansi('two-marks'),
      { ...IN_KEYS, invariant: oneMark },
      'breaks the invariant. It takes 2 actions:',
    ],
    ['a division by zero', curses('divides-by-height'), IN_SIZES, 'code 1 unasked. It takes 1 action: resize(80, 1);'],
    ['a write past the edge', curses('writes-past-edge'), IN_SIZES, 'code 1 unasked. It takes 1 action: resize('],
    [
      'a missing endwin',
      curses('skips-endwin'),
      { steps: 1 },
      'does not restore the terminal. It takes only the keys that quit.',
    ],
    [
      'an error in a render',
      ink('throws'),
      { quit: undefined },
      "has thrown an error unasked. It takes 1 action: press('Up');",
    ],
    [
      'an undefined on the screen',
      ink('shows-none'),
      { quit: undefined, invariant: (screen: Screen) => expect(screen).not.toContainText('undefined') },
      'breaks the invariant. It takes 3 actions:',
    ],
  ] as const)('%s', async ([, start, options, expected], { expect }) => {
    expect(await gist(explore(start, { ...MENU, checks, ...options }))).toContain(expected);
  });

  test.runIf(hasProbe).concurrent.for([
    [
      'an endless loop',
      impatient(ansi('loops-when-narrow')),
      { steps: 18, minSize: { cols: 6, rows: 24 } },
      'does not stop computing. It takes 1 action: resize(',
    ],
    [
      'a deadlock',
      impatient(curses('deadlocks')),
      { ...IN_KEYS, steps: 160 },
      `does not read its input. It takes 3 actions: press('Tab'); press('Up');`,
    ],
  ] as const)('%s', async ([, start, options, expected], { expect }) => {
    expect(await gist(explore(start, { keys: MENU.keys, checks, ...options }))).toContain(expected);
  });
});

describe('no alarm is raised', () => {
  const steps = Math.max(rounds(1000), 130);
  const shell = (script: string) => (size: object) => sh(script, size);
  test.concurrent.for([
    ['a scroll offset', ansi('long'), { ...MENU, invariant: oneMark }],
    ['a state in which the key does not quit', ansi('ignores-quit'), MENU],
    ['a spinner', ansi('spinner'), MENU],
    ['curses', curses(''), MENU],
    ['lines that only the terminal moves', shell('stty -echo; seq 1000 1040; cat >/dev/null'), {}],
    ['a line for each resize', shell('trap "stty size" WINCH; stty size; while :; do read x; done'), {}],
  ] as const)('by %s', async ([, start, options], { expect }) => {
    expect(await explore(start, { ...options, steps })).toMatchObject({ steps });
  });

  test('by a repaint that comes long after the screen has settled', async () => {
    const resize = (cols: number, rows: number) => ({ call: 'resize', args: [cols, rows] }) as const;
    const replay = { actions: [resize(80, 2), resize(80, 24)] };
    expect(await explore(ansi('repaints-late'), { replay })).toMatchObject({ steps: 2 });
    expect(await explore(ansi('repaints-late'), { steps: 14 })).toMatchObject({ steps: 14 });
  });

  test('by dialog, in the windows that it handles', async ({ skip }) => {
    need(skip, 'dialog');
    const args = ['--menu', 'Pick a task', '10', '30', '3', 'a', 'one', 'b', 'two'];
    const start = (size: object) => spawnTerminal('dialog', args, { ...size, ...ready });
    const options = { keys: ['Up', 'Down'], minSize: { cols: 40, rows: 14 }, steps: 8 };
    expect(await explore(start, options)).toMatchObject({ steps: 8 });
  });
});

test('a finding gives the screen, the remedies, the seed, a test and a trace', async () => {
  const script = `trap '[ "$(stty size)" = "24 6" ] && printf "Oh no,\\n it\\n broke\\n" && exit' WINCH; echo up; while :; do read x; done`;
  const error = await errorOf(() =>
    explore((size) => spawnTerminal('sh', ['-c', script], size), { seed: 7, steps: 40 }),
  );
  const [text, trace] = error.message.split('\n\nTrace: ');
  expect(error.code).toBe('BUG_FOUND');
  expect(text).toMatchInlineSnapshot(`
    "The program exited with code 1 unasked.

    It takes 1 action:
      await term.resize(6, 24);

    The largest window that fails is 6x24.

    It printed:
      │ Oh no, it broke

    Program: sh -c "trap '[ "$(stty size)" = "24 6" ] && printf "Oh no,\\n it\\n b…" (117 characters) (exited with code 1)
    Last inputs: resize(6, 24)

    If the program need not handle so small a window, pass minSize: { cols: 7, rows: 1 }.
    To accept all such findings, pass checks: { exit: false }.

    The seed is 7. This test fails in the same way:

    test('passes the exit check', async () => {
      await explore(() => spawnTerminal('sh', ['-c', 'trap \\'[ "$(stty size)" = "24 6" ] && printf "Oh no,\\\\n it\\\\n broke\\\\n" && exit\\' WINCH; echo up; while :; do read x; done'], { cols: 80, rows: 24 }), {
        replay: {
          actions: [
            { call: 'resize', args: [6, 24] },
          ],
        },
      });
    }, 60_000);"
  `);
  expect(existsSync(trace!)).toBe(true);
  expect(listTerminals()).toEqual([]);
});

test('one seed gives one result, and another seed tries other actions', async () => {
  async function inputsFor(seed: number) {
    const inputs: string[] = [];
    const start = (size: object) =>
      mountTerminal(({ stdin, stdout }) => {
        stdin.setRawMode(true).on('data', (key) => inputs.push(`${key} ${stdout.columns}`));
        stdout.write('x');
      }, size);
    return { inputs, ...(await explore(start, { keys: ['a', 'b'], steps: 300, seed })) };
  }
  const first = await inputsFor(1);
  expect(await inputsFor(1)).toEqual(first);
  expect((await inputsFor(2)).inputs).not.toEqual(first.inputs);
  expect(new Set(first.inputs.map((input) => input[0]))).toEqual(new Set('ab'));
});

test('minSize and checks accept what the message says', async () => {
  const options = { minSize: { rows: 2 }, steps: 50 };
  expect(await explore(curses('divides-by-height'), options)).toMatchObject({ steps: 50 });
  expect(await explore(curses('divides-by-height'), { checks: { exit: false }, steps: 50 })).toMatchObject({
    steps: 50,
  });
});

test('an exit that does not come again is still told', async () => {
  const script = `trap 'mkdir once 2>/dev/null && exit 4' WINCH; echo up; while :; do read x; done`;
  const cwd = scratch();
  const error = await errorOf(() => explore((size) => sh(script, { ...size, cwd }), { steps: 4 }));
  expect(error.message).toContain('That did not happen again on a fresh start');
});

test('a program that ends at once, or shows nothing, is no pass', async () => {
  const ended = explore((size) => sh('echo bye', size), { checks: { exit: false } });
  await expect(ended).rejects.toThrow('Only a program that runs on can be explored.');
  await expect(explore((size) => sh('read x', { ...size, timeout: 200 }))).rejects.toThrow('painted nothing');
});

test("a search that the test's timeout cuts short is no pass", { timeout: 3000 }, async () => {
  await expect(explore(curses(''), { steps: 1_000_000 })).rejects.toThrow(
    /cut explore short, after \d+ of 1000000 steps/,
  );
});

test.for([
  [{ keys: ['Dwon'] }, 'Did you mean "Down"?'],
  [{ checks: { leftover: false } }, 'Did you mean "leftovers"?'],
  [{ steps: 0 }, 'steps must be from 1'],
  [{ invariant: () => false }, 'gave false, which asserts nothing'],
  [{ invariant: async () => {} }, 'cannot take an async function'],
] as const)('the options %j are refused', async ([options, message]) => {
  await expect(explore(curses(''), options as never)).rejects.toThrow(message);
  expect(listTerminals()).toEqual([]);
});
