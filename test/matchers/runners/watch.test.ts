import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { spawnTerminal } from '../../../src/index.js';
import { RunnerProject, RUNNERS } from '../../helpers/project.js';

test.runIf(RUNNERS.includes('jest'))("Jest's watch mode rests once the tests have run", async () => {
  const project = new RunnerProject('jest', {
    'a.test.js': `test('fails', async () => { fs.appendFileSync('.cache/runs', 'x'); await sh('echo hi'); throw new Error('no'); });`,
    '.cache/runs': '',
  });
  const options = { cwd: project.dir, env: project.env, rows: 60 };
  const jest = await spawnTerminal(process.execPath, [...project.command, '--watchAll', '--no-watchman'], options);
  await jest.waitFor('Watch Usage');
  // A run that our own files set off would keep the screen changing for ever.
  await jest.waitForSettled({ settle: 3000 });
  expect(project.read('.cache/runs')).toBe('x');
  expect(readdirSync(project.path('.ttysnap'), { recursive: true }).join()).toMatch(/\.record/);
});
