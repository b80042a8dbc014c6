// Wrong programs are made from a right one, and no ordinary test of the right one may pass them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  mountTerminal,
  runCommand,
  spawnNode,
  spawnTerminal,
  type Terminal,
  type TerminalIo,
} from '../../../src/index.js';
import { adviseMatcher, endingError } from '../../../src/session/verdict/verdict.js';
import { errorOf, hasProbe, scratch } from '../../helpers/helpers.js';
import { rounds } from '../../helpers/rounds.js';

type Step =
  | { kind: 'print'; stream: 'stdout' | 'stderr'; words: string[]; style: number }
  | { kind: 'read' }
  | { kind: 'end'; how: number | string };
type Print = Extract<Step, { kind: 'print' }>;

const RIGHT: Step[] = [
  { kind: 'print', stream: 'stdout', words: ['Pick', 'a', 'task'], style: 34 },
  { kind: 'print', stream: 'stderr', words: ['no', 'config'], style: 33 },
  { kind: 'read' },
  { kind: 'print', stream: 'stdout', words: ['Saved', 'it'], style: 32 },
  { kind: 'print', stream: 'stderr', words: ['took', 'long'], style: 0 },
  { kind: 'read' },
];
const PRINTS = [0, 1, 3, 4];

const lineOf = ({ words, style }: Print) => `\x1b[${style}m${words.join(' ')}\x1b[m`;

function toShell(step: Step) {
  if (step.kind === 'read') {
    return 'read x';
  }
  if (step.kind === 'print') {
    return `echo '${lineOf(step)}' ${step.stream === 'stderr' ? '>&2' : ''}`;
  }
  return typeof step.how === 'number' ? `exit ${step.how}` : `kill -${step.how.slice(3)} $$`;
}

async function perform(steps: Step[], io: Pick<TerminalIo, 'stdin' | 'stdout' | 'stderr'>, print: typeof lineOf) {
  for (const step of steps) {
    if (step.kind === 'print') {
      io[step.stream].write(`${print(step)}\n`);
    } else if (step.kind === 'read') {
      await new Promise((resolve) => io.stdin.once('data', resolve));
    } else if (typeof step.how === 'number') {
      process.exit(step.how);
    } else {
      await new Promise(() => process.kill(process.pid, step.how));
    }
  }
  io.stdin.pause();
}

const script = (steps: Step[]) => ['-c', steps.map(toShell).join('\n')];
const OPTIONS = { cols: 20, rows: 8, failFast: true, timeout: hasProbe ? 5000 : 1000 };

const STARTS: Record<string, (steps: Step[]) => Promise<Terminal>> = {
  spawnTerminal: (steps) => spawnTerminal('sh', script(steps), OPTIONS),
  'a piped stderr': (steps) => spawnTerminal('sh', script(steps), { ...OPTIONS, stderr: 'pipe' }),
  runCommand: (steps) => runCommand('sh', script(steps), { ...OPTIONS, stdin: '\n\n', stdout: 'pipe', stderr: 'pipe' }),
  mountTerminal: (steps) => mountTerminal((io) => perform(steps, io, lineOf), OPTIONS),
  spawnNode(steps) {
    const path = join(scratch(), 'program.js');
    writeFileSync(path, `(${String(perform)})(${JSON.stringify(steps)}, process, ${String(lineOf)})`);
    return spawnNode(path, OPTIONS);
  },
};

/** An ordinary test: a golden, a key, another golden, and a last key that nothing follows. It gives its goldens. */
async function ordinaryTest(name: string, steps: Step[], goldens?: string[]) {
  const term = await STARTS[name](steps);
  const seen: string[] = [];
  try {
    for (const index of name === 'runCommand' ? [0] : [0, 1]) {
      if (goldens) {
        await expect(term.transcript).toMatchScreen(goldens[index]);
      } else {
        seen.push(String(await term.transcript.waitFor(index === 0 ? 'config' : 'long')));
      }
      if (name !== 'runCommand') {
        await term.press('Enter');
      }
    }
    await term.close();
    const verdict = endingError(term.session, adviseMatcher);
    if (verdict) {
      throw verdict;
    }
    return seen;
  } finally {
    await term.close();
    term.session.noteEndingStated();
  }
}

const changed = (index: number, change: Partial<Print>) => RIGHT.with(index, { ...(RIGHT[index] as Print), ...change });
const wrongProgram = fc.oneof(
  fc
    .tuple(fc.nat(RIGHT.length), fc.constantFrom<number | string>(1, 2, 130, 139, 'SIGSEGV', 'SIGTERM', 'SIGKILL'))
    .map(([index, how]) => RIGHT.toSpliced(index, 0, { kind: 'end', how })),
  fc.nat(RIGHT.length - 2).map((index) => RIGHT.toSpliced(index, 0, { kind: 'end', how: 0 })),
  fc
    .tuple(fc.constantFrom(...PRINTS), fc.nat(1), fc.constantFrom('Error', '', 'pick', 'ít'))
    .map(([index, at, word]) => changed(index, { words: (RIGHT[index] as Print).words.with(at, word) })),
  fc
    .tuple(fc.constantFrom(...PRINTS), fc.constantFrom(1, 4, 31, 41))
    .map(([index, style]) => changed(index, { style })),
);

test.each(Object.keys(STARTS))('with %s, the right program passes and no wrong one does', async (name) => {
  const goldens = await ordinaryTest(name, RIGHT);
  await ordinaryTest(name, RIGHT, goldens);
  await fc.assert(
    fc.asyncProperty(wrongProgram, async (steps) => {
      const { message } = await errorOf(() => ordinaryTest(name, steps, goldens));
      expect(message).toMatch(
        /^expect\(\w+\)\.toMatchScreen\(|^Cannot press\(.*: the program |^The program .*, and the test does not say that it should/,
      );
    }),
    { numRuns: rounds(name === 'spawnNode' ? 60 : 200) },
  );
});
