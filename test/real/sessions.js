// Run by run.js. With -u it writes each program's goldens, and otherwise it compares them several times.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { spawnTerminal } from '../../src/index.js';
import { movingPrograms, programs } from './programs.js';

const { REAL_FOLDER: folder, REAL_RUNS: runs, REAL_TIMEOUT: timeout, REAL_TIME: time } = process.env;
const runNumbers = Array.from({ length: Number(runs) }, (_, index) => index + 1);
const common = { isolateHome: true, timeout: Number(timeout) };

describe.each(Object.entries(programs(join(folder, 'repository'))))('%s', (name, program) => {
  test.each(runNumbers)('run %i', async () => {
    const { command, options, leaves } = program;
    const [file, ...args] = command;
    const term = await spawnTerminal(file, args, { ...common, fastForward: time === 'fast', ...options });
    let count = 0;
    await program.session(term, (after, more) =>
      expect(term).toMatchScreenFile(join(folder, `${name}-${++count}.screen`), { after, ...more }),
    );
    if (leaves) {
      await expect(expect(term).toHaveRestoredTerminal()).rejects.toThrow(leaves);
    } else {
      await expect(term).toHaveRestoredTerminal();
    }
  });
});

describe.each(Object.entries(movingPrograms))('%s', (name, { command: [file, ...args], quit }) => {
  test.each(runNumbers)('run %i', async () => {
    const term = await spawnTerminal(file, args, { ...common, clock: '2026-01-01T09:00:00Z', seed: 1, ready: 'Job:' });
    await expect(term).toMatchScreenFile(join(folder, `${name}-1.screen`));
    await term.press('n');
    await term.waitFor('Job: new');
    await term.clock.advance(2500);
    await expect(term).toMatchScreenFile(join(folder, `${name}-2.screen`), { after: /09:00:0[23]/ });
    await term.press(quit);
    await expect(term).toHaveExited({ code: 0 });
  });
});
