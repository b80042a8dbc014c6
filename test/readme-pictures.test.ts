// The README's pictures are goldens of a real program, a real failure and a real diff.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCommand, spawnTerminal } from '../src/index.js';
import { cliPath, RunnerProject } from './helpers/project.js';

test('the pictures show what the product prints', async () => {
  const project = new RunnerProject('vitest', { 'menu.js': readFileSync('examples/vitest/menu.js', 'utf8') });
  project.write({
    'package.json': '{ "type": "module" }',
    'menu.test.js': readFileSync('examples/vitest/menu.test.js', 'utf8'),
  });
  const options = { cwd: project.dir, cols: 78, rows: 100, timeout: 200_000 };
  const vitest = [...project.command, '-t', 'arrow'];
  async function partOf(args: string[], first: string, last: string) {
    const screen = (await runCommand(process.execPath, args, { ...options, expectExit: 'any' })).screen();
    const { row } = screen.find(first)!;
    return screen.region({ row, rows: screen.find(last)!.row - row + 1 });
  }

  const menu = await spawnTerminal(process.execPath, ['menu.js'], { ...options, cols: 16, rows: 7, ready: 'Pick' });
  await menu.press('Down');
  await expect(menu).toMatchScreenFile('../docs/images/menu.svg', { after: '> Test' });

  await project.node(...vitest);
  await project.commit();
  project.edit('menu.js', "'green'", "'red'");
  const failure = await partOf(vitest, 'Error: expect(screen)', 'If the new screen is right');
  await expect(failure).toMatchScreenFile('../docs/images/failure.svg', { cursor: false });

  await project.node(...vitest, '-u');
  const diff = await partOf([cliPath, 'diff'], 'changed: ', '1 golden changed');
  await expect(diff).toMatchScreenFile('../docs/images/diff.svg', { cursor: false });
});
