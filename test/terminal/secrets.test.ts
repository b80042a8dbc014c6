// With `trace: 'off'`, no message repeats what the test sent.
import { expect, test } from 'vitest';
import { spawnShell } from '../../src/index.js';
import { errorOf, sh } from '../support/helpers.js';

const silentReader = () => sh('stty -echo -icanon; echo ready; cat >/dev/null', { ready: 'ready', trace: 'off' });

test.each([
  ['runs out of time', 'sleep 600 # hunter2', 'WAIT_TIMEOUT'],
  ['ends the shell', 'exit # hunter2', 'PROCESS_EXITED'],
  ['leaves a quote open', 'echo "hunter2', 'INVALID_OPTION'],
  ['is not one line', 'echo\nhunter2', 'INVALID_OPTION'],
])('a shell line that %s is not quoted', async (_, line, code) => {
  const shell = await spawnShell('sh', { trace: 'off' });
  const error = await errorOf(() => shell.run(line, code === 'WAIT_TIMEOUT' ? { timeout: 500 } : {}));
  expect(error.code).toBe(code);
  expect(error.message).not.toContain('hunter2');
});

test('pressed characters are left out, and other keys are named', async () => {
  const term = await silentReader();
  await term.press('h', 'Shift+U', 'Space', 'Numpad2', 'Ctrl+A', 'Enter');
  await expect(term.waitFor('never', { timeout: 0 })).rejects.toThrow(
    'Last inputs: press(…, …, …, …, "Ctrl+A", "Enter")',
  );
});

test('text that is given to press by mistake is not quoted', async () => {
  const term = await silentReader();
  await expect(term.press('Tab', 'hunter2')).rejects.toThrow(/^Argument 2 of press is not a key/);
});

test('an echo that has been cleared is not brought back', async () => {
  const term = await sh(String.raw`echo ready; read x; printf '\033[2J\033[Hwelcome'; read x`, {
    ready: 'ready',
    trace: 'off',
  });
  await term.write('hunter2\r');
  await term.waitFor('welcome');
  expect((await errorOf(() => term.waitFor('never', { timeout: 0 }))).message).not.toContain('hunter2');
});
