import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnTerminal } from 'ttysnap';
import { expect, onTestFinished, test } from 'vitest';

async function start() {
  const cwd = mkdtempSync(join(tmpdir(), 'vite-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const bin = join(import.meta.dirname, 'node_modules/create-vite/index.js');
  const term = await spawnTerminal(process.execPath, [bin], { cwd, cols: 60, rows: 20, ready: 'Project name:' });
  return { term, cwd };
}

test('create-vite scaffolds a project', async () => {
  const { term, cwd } = await start();
  await term.submit('demo');
  await term.waitFor('Select a framework:');
  await term.press('Enter');
  await expect(term).toMatchScreenSnapshot({
    after: 'Select a variant:',
    mask: { pattern: /v\d+\.\d+\.\d+/, replace: '<version>' },
  });
  await term.press('Enter');
  await term.waitFor('Add Vite DevTools?');
  await term.press('Enter');
  await term.waitFor('Install with npm');
  await term.press('Right');
  await term.waitFor('● No');
  await term.press('Enter');
  await expect(term).toHaveExited({ code: 0 });
  expect(existsSync(join(cwd, 'demo/tsconfig.json'))).toBe(true);
});

test('Escape cancels', async () => {
  const { term } = await start();
  await term.press('Escape');
  await expect(term.getByText('Operation cancelled')).toHaveCellStyle({ fg: 'red' });
  await expect(term).toHaveRestoredTerminal();
});
