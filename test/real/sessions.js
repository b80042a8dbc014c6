// Run by run.js. With -u it writes each program's goldens, and otherwise it compares them several times.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { spawnTerminal } from '../../src/index.js';
import { programs } from './programs.js';

const { REAL_FOLDER: folder, REAL_RUNS: runs, REAL_TIMEOUT: timeout } = process.env;

describe.each(Object.entries(programs(join(folder, 'repository'))))('%s', (name, program) => {
  test.each(Array.from({ length: Number(runs) }, (_, index) => index + 1))('run %i', async () => {
    const { command, options, leaves } = program;
    const [file, ...args] = command;
    const term = await spawnTerminal(file, args, { isolateHome: true, timeout: Number(timeout), ...options });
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
