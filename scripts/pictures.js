// Draws the README's pictures from a real failure and a real diff.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { spawnTerminal } from '../dist/index.js';
import { copyExample, turnAccentRed, VITEST } from './example-project.js';

const cwd = copyExample();

async function draw(name, args, first, last) {
  const term = await spawnTerminal(process.execPath, args, { cwd, cols: 78, rows: 100, timeout: 60_000 });
  await term.waitForExit();
  const screen = term.screen();
  const { row } = screen.find(first);
  writeFileSync(
    `docs/images/${name}.svg`,
    `${screen.region({ row, rows: screen.find(last).row - row + 1 }).toSvg()}\n`,
  );
  await term.close();
}

for (const args of [
  ['init'],
  ['add', '__snapshots__'],
  ['-c', 'user.name=demo', '-c', 'user.email=demo@example.com', 'commit', '-m', 'Add'],
]) {
  execFileSync('git', args, { cwd, stdio: 'ignore' });
}
turnAccentRed(cwd);
await draw('failure', VITEST, 'Error: expect(screen)', 'If the new screen is right');
execFileSync(process.execPath, [...VITEST, '-u'], { cwd });
writeFileSync(`${cwd}/.git/info/exclude`, '*\n');
await draw('diff', [resolve('dist/cli.cjs'), 'diff'], 'changed: ', '1 golden changed');
