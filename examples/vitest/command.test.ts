import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runCommand, type TerminalOptions } from 'ttysnap';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const bin = join(require.resolve('js-yaml/package.json'), '../bin/js-yaml.js');
const yaml = (args: string[], options?: TerminalOptions) => runCommand(process.execPath, [bin, ...args], options);

test('--help', async () => {
  const run = await yaml(['--help']);
  await expect(run.transcript).toMatchScreenSnapshot();
});

test('it turns piped YAML into JSON', async () => {
  const run = await yaml([], { stdin: 'tasks: [build]', stdout: 'pipe' });
  await expect(run).toHaveExited({ code: 0 });
  expect(JSON.parse(run.stdout.raw())).toEqual({ tasks: ['build'] });
});

test('a syntax error goes to stderr', async () => {
  const run = await yaml(['bad.yml'], { files: { 'bad.yml': 'a: [1\nb: 2' }, stdout: 'pipe', stderr: 'pipe' });
  await expect(run.transcript).toMatchScreenSnapshot();
});

test('a missing file is named', async () => {
  const run = await yaml(['missing.yml'], { files: {}, stderr: 'pipe' });
  await expect(run).toHaveExited({ code: 2 });
  await expect(run.stderr).toContainText('File not found: missing.yml');
});
