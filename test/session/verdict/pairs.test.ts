// Each ordinary test passes its right program and fails the broken one, however the program is started.
import '../../../src/mount.js';
import { join } from 'node:path';
import { describe, type ExpectStatic, type Mock, test, vi } from 'vitest';
import { checkGoldenFile } from '../../../src/goldens/check-golden-file.js';
import { mountTerminal, spawnNode, spawnTerminal, type Terminal, type TerminalOptions } from '../../../src/index.js';
import { finishLastInput } from '../../../src/session/verdict/last-input.js';
import { adviseMatcher, endingError } from '../../../src/session/verdict/verdict.js';
import { start } from '../../fixtures/pairs.js';
import { errorOf, fixture, hasProbe, hasTracer, scratch } from '../../helpers/helpers.js';

const PROGRAM = fixture('pairs.js');
const CLOCK = { clock: '2026-01-01T09:00:00Z' };

interface Launch {
  readonly args: [name: string, form: 'right' | 'broken'];
  readonly options: TerminalOptions;
  /** Only a pair that calls it has this. */
  readonly git: Mock | undefined;
}

const forProcess = ({ options, git }: Launch) => ({
  ...options,
  files: { 'notes.txt': 'milk' },
  commands: git && { git },
});

const mount = ({ args: [name, form], options, git }: Launch, more = {}) =>
  mountTerminal((io) => start(name, form === 'broken', io, git), { ...options, ...more });

/** The variable is read as the program is forked, which is before the call gives its promise. */
function withoutProbe(spawn: () => Promise<Terminal>) {
  vi.stubEnv('TTYSNAP_IDLE_PROBE', '0');
  const spawning = spawn();
  vi.unstubAllEnvs();
  return spawning;
}

/** Nothing tells the quiet window that a program waits for a processor, so it is wider, as the manual advises. */
const unprobed = (launch: Launch) =>
  spawnTerminal(process.execPath, [PROGRAM, ...launch.args], {
    settle: launch.git ? 1500 : 450,
    ...forProcess(launch),
  });

const traced = (launch: Launch, time: TerminalOptions) =>
  spawnTerminal(process.execPath, [PROGRAM, ...launch.args], { ...forProcess(launch), ...time });

const WAYS = {
  'the probe': (launch: Launch) => spawnTerminal(process.execPath, [PROGRAM, ...launch.args], forProcess(launch)),
  'no probe': (launch: Launch) => withoutProbe(() => unprobed(launch)),
  fastForward: (launch: Launch) => traced(launch, { fastForward: true }),
  'the clock of the tracer': (launch: Launch) => traced(launch, CLOCK),
  'spawnNode and fastForward': (launch: Launch) =>
    spawnNode(PROGRAM, launch.args, { ...forProcess(launch), fastForward: true }),
  spawnNode: (launch: Launch) => spawnNode(PROGRAM, launch.args, forProcess(launch)),
  'spawnNode and a clock': (launch: Launch) => spawnNode(PROGRAM, launch.args, { ...forProcess(launch), ...CLOCK }),
  'a mount': (launch: Launch) => mount(launch),
  'a mount and a clock': (launch: Launch) => mount(launch, CLOCK),
};

type Way = keyof typeof WAYS;
const MOUNTS: Way[] = ['a mount', 'a mount and a clock'];
const CLOCKS: Way[] = ['the clock of the tracer', 'spawnNode and a clock', 'a mount and a clock'];
const TRACED: Way[] = ['fastForward', 'the clock of the tracer', 'spawnNode and fastForward'];
const allBut = (ways: Way[]) => (Object.keys(WAYS) as Way[]).filter((way) => !ways.includes(way));

interface Tools {
  readonly expect: ExpectStatic;
  readonly git: Mock;
  /** A check that cannot pass need not wait for long. */
  readonly limit: { readonly timeout?: number };
  /** Writes the golden of a right program, and compares that of a broken one. */
  readonly golden: (term: Terminal) => Promise<void>;
}

interface Pair {
  readonly program: string;
  readonly ready: string;
  readonly test: (term: Terminal, tools: Tools) => Promise<unknown>;
  readonly failure: RegExp;
  readonly options?: TerminalOptions;
  readonly usesGit?: true;
  readonly only?: Way[];
}

const afterKey =
  (key: string, check: Pair['test']): Pair['test'] =>
  async (term, tools) => {
    await term.press(key);
    await check(term, tools);
  };

const savedAndNoCrash = (program: string, only?: Way[]): Pair => ({
  program,
  ready: 'Save?',
  test: afterKey('s', (term, { expect }) => expect(term).toContainText('Saved')),
  failure: /does not say that it should|Command failed/,
  only,
});

const PAIRS: Record<string, Pair> = {
  'Up stays on the first item': {
    program: 'menu',
    ready: 'Build',
    test: afterKey('Up', (term, { expect, limit }) => expect(term).toContainText('> Build', limit)),
    failure: /"> Build" is not on the screen/,
  },
  'the same with a throttled paint': {
    program: 'throttled menu',
    ready: 'Build',
    test: afterKey('Up', (term, { expect, limit }) => expect(term).toContainText('> Build', limit)),
    failure: /"> Build" is not on the screen/,
  },
  'the same with waitFor': {
    program: 'throttled menu',
    ready: 'Build',
    test: afterKey('Up', (term, { limit }) => term.waitFor('> Build', limit)),
    failure: /while waiting for "> Build"/,
  },
  'the same with a style': {
    program: 'throttled menu',
    ready: 'Build',
    test: afterKey('Up', (term, { expect, limit }) =>
      expect(term.getByText('Build')).toHaveCellStyle({ bold: true }, limit),
    ),
    failure: /Received: no style/,
  },
  'a resize keeps the footer': {
    program: 'footer',
    ready: 'q quits',
    async test(term, { expect, limit }) {
      await term.resize(30, 5);
      await expect(term).toContainText('q quits', limit);
    },
    failure: /"q quits" is not on the screen/,
  },
  'n does not push': {
    program: 'push',
    ready: 'Push?',
    usesGit: true,
    test: afterKey('n', async (_, { expect, git }) => expect(git).not.toHaveBeenCalled()),
    failure: /to not be called at all/,
  },
  'y pushes': {
    program: 'push',
    ready: 'Push?',
    usesGit: true,
    test: afterKey('y', async (_, { expect, git }) => expect(git).toHaveBeenCalled()),
    failure: /to be called at least once/,
  },
  'y pushes, behind a timer with no delay': {
    program: 'deferred push',
    ready: 'Push?',
    usesGit: true,
    test: afterKey('y', async (_, { expect, git }) => expect(git).toHaveBeenCalled()),
    failure: /to be called at least once/,
  },
  'Escape shows no error': {
    program: 'error on Escape',
    ready: 'Delete?',
    test: afterKey('Escape', (term, { expect }) => expect(term).not.toContainText('Error', { settle: 150 })),
    failure: /"Error" is on the screen/,
  },
  'n deletes nothing': {
    program: 'cleaner',
    ready: 'Delete?',
    test: afterKey('n', async (term, { expect }) => expect(term.files()).toEqual({ 'notes.txt': 'milk' })),
    failure: /expected \{\} to deeply equal/,
    only: allBut(MOUNTS),
  },
  'Escape shows a short message in a program that polls': {
    program: 'cancel',
    ready: 'Delete?',
    test: afterKey('Escape', (term, { expect, limit }) => expect(term).toContainText('Cancelled', limit)),
    failure: /"Cancelled" is not on the screen/,
  },
  "Escape has passed readline's timer": {
    program: 'readline',
    ready: 'Rebase?',
    usesGit: true,
    test: afterKey('Escape', async (_, { expect, git }) => expect(git).toHaveBeenCalled()),
    failure: /to be called at least once/,
  },
  'no error shows, not even for a while': {
    program: 'toast',
    ready: 'Editor',
    async test(term, { expect }) {
      await term.press('s');
      await expect(term).toContainText('Saved');
      await expect(term).not.toContainText('Error');
    },
    failure: /"Error" is on the screen/,
  },
  'a key dismisses a toast': {
    program: 'dismiss',
    ready: 'Editor',
    async test(term, { expect, limit }) {
      await term.press('t');
      await expect(term).toContainText('Tip');
      await term.press('d');
      await expect(term).not.toContainText('Tip', limit.timeout ? { timeout: 4500 } : {});
    },
    failure: /"Tip" is on the screen/,
    only: CLOCKS,
  },
  'no error has scrolled off': {
    program: 'log',
    ready: 'Build?',
    test: afterKey('b', (term, { expect }) => expect(term).not.toContainText('Error')),
    failure: /"Error" is on the screen, or has scrolled off/,
  },
  'no error is wrapped': {
    program: 'wrapper',
    ready: 'Copy?',
    test: afterKey('c', (term, { expect }) => expect(term).not.toContainText('permission denied')),
    failure: /It goes on over a line break/,
  },
  'Loading has gone once Done shows': {
    program: 'loader',
    ready: 'Load?',
    async test(term, { expect }) {
      await term.press('l');
      await term.waitFor('Done');
      await expect(term).not.toContainText('Loading');
    },
    failure: /"Loading" is on the screen/,
  },
  'Loading comes and goes': {
    program: 'loader',
    ready: 'Load?',
    async test(term, { expect, limit }) {
      await term.press('l');
      await expect(term).toContainText('Loading');
      await expect(term).not.toContainText('Loading', limit);
    },
    failure: /"Loading" is on the screen/,
  },
  'a box clears': {
    program: 'box',
    ready: 'Say:',
    async test(term, { expect, limit }) {
      await term.submit('hello');
      await expect(term).not.toContainText('hello', limit);
    },
    failure: /"hello" is on the screen/,
  },
  'a second ? closes the help': {
    program: 'help',
    ready: 'List',
    async test(term, { expect, limit }) {
      await term.press('?', '?');
      await expect(term).not.toContainText('Help', limit);
    },
    failure: /"Help" is on the screen/,
  },
  'Working shows while the program computes': {
    program: 'worker',
    ready: 'Start?',
    test: afterKey('s', (term, { expect, limit }) => expect(term).toContainText('Working', limit)),
    failure: /"Working" is not on the screen/,
    // A component that computes holds up the test itself.
    only: allBut(MOUNTS),
  },
  'Saved is not overwritten': {
    program: 'saver',
    ready: 'Save?',
    test: afterKey('s', (term, { expect, limit }) => expect(term).toContainText('Saved', limit)),
    failure: /"Saved" is not on the screen/,
  },
  'a golden has the result of a debounce': {
    program: 'search',
    ready: 'Find:',
    test: afterKey('b', (term, { golden }) => golden(term)),
    failure: /"Build" → "no match"/,
    // With a clock, a golden looks once.
    only: allBut(CLOCKS),
  },
  'a golden has a caret that blinks': {
    program: 'caret',
    ready: 'Name:',
    test: afterKey('Left', (term, { golden }) => golden(term)),
    failure: /does not match:\n.*inverse/,
    only: allBut(CLOCKS),
  },
  'a child does not crash the program after Saved': savedAndNoCrash('late child'),
  'nor does one that it blocks on': savedAndNoCrash('late blocking child'),
  'nor does it crash 200 ms later': savedAndNoCrash('slow crash'),
  // The kernel does not tell a timer that repeats from one that does not.
  'nor on a later timer': savedAndNoCrash('late timer', allBut(['the probe', 'no probe', 'fastForward'])),
  'the program exits with the code that is expected': {
    program: 'refuser',
    ready: 'Task?',
    options: { expectExit: { code: 2 } },
    test: afterKey('x', (term, { expect }) => expect(term).toContainText('No such task')),
    failure: /expected to end with \{ code: 2 \}, but it was still running/,
  },
};

/** Runs a pair's test, with the verdict that a runner's plugin would give. */
async function runTest(pair: Pair, way: Way, form: 'right' | 'broken', expect: ExpectStatic, goldenPath: string) {
  const git = vi.fn();
  const options = { cols: 40, rows: 6, ready: pair.ready, ...pair.options };
  const term = await WAYS[way]({ args: [pair.program, form], options, git: pair.usesGit && git });
  const limit = form === 'broken' ? { timeout: 1500 } : {};
  async function golden() {
    const claims = { isSettledOn: () => false, take: () => () => {} };
    const check = { call: { name: 'golden', color: false }, absolutePath: goldenPath, givenPath: 'golden', claims };
    const mode = form === 'right' ? 'new' : 'none';
    const { status, message } = await checkGoldenFile(
      term.subject,
      { ...check, mode, assertEnding() {} },
      limit.timeout ? { timeout: 3000 } : {},
    );
    if (status === 'unmatched') {
      throw new Error(message);
    }
  }
  try {
    await pair.test(term, { expect, git, limit, golden });
    await finishLastInput(term.session, 'closed with its test');
    await term.session.close();
    const verdict = endingError(term.session, adviseMatcher);
    if (verdict) {
      throw verdict;
    }
  } finally {
    await term.session.close();
    term.session.noteEndingStated();
  }
}

/** The stress run repeats each test, and tries only the right programs. */
const repeats = Number(process.env.TTYSNAP_TEST_PAIR_REPEATS ?? 0);
const ways = allBut([...(hasProbe ? [] : (['the probe'] as Way[])), ...(hasTracer ? [] : TRACED)]);

// The ways run side by side, since most of the time is spent waiting. The pairs of one way take turns.
describe.concurrent.each(ways)('with %s', (way) => {
  for (const [title, pair] of Object.entries(PAIRS).filter(([, { only }]) => only?.includes(way) ?? true)) {
    test(title, { concurrent: false, repeats }, async ({ expect }) => {
      const goldenPath = join(scratch(), 'golden.screen');
      await runTest(pair, way, 'right', expect, goldenPath);
      if (repeats === 0) {
        const { message } = await errorOf(() => runTest(pair, way, 'broken', expect, goldenPath));
        expect(message).toMatch(pair.failure);
      }
    });
  }
});
