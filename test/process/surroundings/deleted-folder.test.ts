import { expect, test } from 'vitest';
import { cliPath, Project } from '../../helpers/project.js';

const inDeletedFolder = (project: Project, ...args: string[]) =>
  project.exec('sh', ['-c', 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', 'sh', process.execPath, ...args]);

test('a spawn from a deleted working folder names the cause, and works with an absolute cwd', async () => {
  const project = new Project({
    'spawn.mjs': `import { spawnTerminal } from 'ttysnap';
      await spawnTerminal('true').catch((error) => console.log(error.code, error.message));
      console.log(await (await spawnTerminal('true', { cwd: '/' })).waitForExit({ timeout: 60000 }));`,
  });
  const { out } = await inDeletedFolder(project, project.path('spawn.mjs'));
  expect(out).toContain('SPAWN_FAILED Cannot start "true": the working folder of this process has been deleted.');
  expect(out).toContain('{ code: 0, signal: null }');
});

test('a command that is run in a deleted working folder names the cause', async () => {
  expect(await inDeletedFolder(new Project(), cliPath, 'list')).toMatchObject({
    code: 1,
    stderr: 'ttysnap: The working folder has been deleted. Change to a folder that exists.\n',
  });
});
