// What Apple's kernel does otherwise than Linux, as far as Linux can imitate it. ARCHITECTURE.md names the sources.
import { lstatSync, realpathSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { runCommand } from '../../../src/index.js';
import { isRunning, run } from '../../helpers/helpers.js';

beforeEach(() => void vi.stubEnv('TTYSNAP_PORTABLE', 'macos'));
afterEach(() => void vi.unstubAllEnvs());

test('piped streams are pipes without a name, since a FIFO never tells kqueue of its end', async ({ skip }) => {
  skip(process.platform !== 'linux', 'only /proc tells the two apart');
  const script = 'readlink /proc/self/fd/0 /proc/self/fd/1 /proc/self/fd/2';
  const term = await run(script, { stdin: '', stdout: 'pipe', stderr: 'pipe' });
  expect(term.stdout.raw()).toMatch(/^(?:pipe:\[\d+\]\n){3}$/);
});

test('a Node program sees the end of its input, and gets one large write out', async () => {
  const script = "process.stdin.resume().on('end', () => require('fs').writeSync(1, 'x'.repeat(60_000)))";
  const term = await runCommand(process.execPath, ['-e', script], { stdin: 'some', stdout: 'pipe' });
  expect(term.stdout.raw()).toHaveLength(60_000);
});

test("the session's leader outlives the program, since its exit would revoke the terminal under a helper", async () => {
  const term = await run('leader=$PPID; (sleep 0.05; kill -0 $leader && echo leader lives) &');
  expect(term.transcript.text()).toBe('leader lives');
});

test('echo that is left off is seen', async () => {
  const term = await run('stty -echo');
  await expect(expect(term).toHaveRestoredTerminal()).rejects.toThrow('echo switched off');
});

test('a job in the background is found by its terminal, since ps shows no environment for it', async () => {
  const term = await run('set -m; sleep 999 & echo $!');
  const pid = Number(term.transcript.text());
  expect(isRunning(pid)).toBe(true);
  await term.close();
  expect(isRunning(pid)).toBe(false);
});

test('a stub is no new executable, whose first run the system would hold up', async () => {
  const commands = { tool: ({ args }: { args: readonly string[] }) => `got ${args.join()}\n` };
  const runs = [
    await run('command -v tool; tool a', { commands, cols: 99 }),
    await run('command -v tool', { commands, cols: 99 }),
  ];
  const [first, second] = runs.map((term) => term.transcript.lines()[0]);
  expect(runs[0].transcript.lines()[1]).toBe('got a');
  expect(lstatSync(first).isSymbolicLink()).toBe(true);
  expect(realpathSync(first)).toBe(realpathSync(second));
});

test.each(['PATH=${stub%tool} /usr/bin/env tool', 'ln -s "$stub" a; ln -s a b; ./b'])(
  'a stub answers to: %s',
  async (call) => {
    const term = await run(`stub=$(command -v tool); ${call}`, { commands: { tool: () => 'stubbed\n' }, files: {} });
    expect(term.transcript.text()).toBe('stubbed');
  },
);
