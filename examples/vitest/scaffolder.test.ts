import { createRequire } from 'node:module';
import { join } from 'node:path';
import { masks, spawnTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const createVite = join(require.resolve('create-vite/package.json'), '../index.js');

// `files` starts the program in a temporary folder, which goldens call <cwd>.
const start = () => spawnTerminal(process.execPath, [createVite], { files: {}, rows: 30, ready: 'Project name:' });

test('create-vite asks, tells what it did, and writes a project', async () => {
  const term = await start();
  await term.submit('demo');
  await term.waitFor('Select a framework:');
  await term.press('Enter');
  await expect(term).toMatchScreenSnapshot('prompt', {
    after: 'Select a variant:',
    region: { row: 10, rows: 4, cols: 40 },
  });
  await term.press('Enter');
  await term.waitFor('Add Vite DevTools?');
  await term.press('Enter');
  await term.waitFor('Install with npm');
  await term.press('Right');
  await term.waitFor('● No');
  await term.press('Enter');
  await expect(term).toHaveExited({ code: 0 });

  await expect(term.transcript).toMatchScreenSnapshot('output', { mask: masks.version });
  const files = term.files();
  expect(Object.keys(files)).toMatchSnapshot('files');
  expect(files['demo/package.json']).toContain('"name": "demo"');
});

test('Escape cancels, and writes nothing', async () => {
  const term = await start();
  await term.press('Escape');
  await expect(term.getByText('Operation cancelled')).toHaveCellStyle({ fg: 'red' });
  await expect(term).toHaveRestoredTerminal();
  expect(term.files()).toEqual({});
});
