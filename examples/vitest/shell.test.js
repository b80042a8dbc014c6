import { spawnShell, spawnTerminal } from 'ttysnap';
import { expect, test } from 'vitest';

test('the REPL answers, survives Ctrl+C, and ends at Ctrl+D', async () => {
  const term = await spawnTerminal('python3', ['-q'], { ready: '>>>' });
  await term.submit('6 * 7');
  await expect(term).toContainText(/^42$/);

  await term.submit('import time; print("asleep"); time.sleep(60)');
  await term.waitFor(/^asleep$/);
  await term.press('Ctrl+C');
  await term.waitFor('KeyboardInterrupt');
  await term.submit('_ + 1');
  await expect(term).toContainText(/^43$/);

  await term.press('Ctrl+D');
  await expect(term).toHaveExited({ code: 0 });
});

test('a shell runs a line, and gives its output and status', async () => {
  const shell = await spawnShell('bash');
  expect(await shell.run('echo $((6 * 7))')).toEqual({ output: '42', exitCode: 0 });
});

test('Ctrl+Z stops a program, and fg brings its screen back', async () => {
  const shell = await spawnShell('bash', { files: { 'notes.txt': 'Buy milk\n' } });
  await shell.submit('less notes.txt');
  await shell.waitFor('Buy milk');

  await shell.press('Ctrl+Z');
  await shell.waitFor('Stopped');
  await expect(shell).not.toHaveMode('alternateScreen');

  await shell.submit('fg');
  await expect(shell).toContainText('Buy milk');
});
