import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { launchAgent } from '../../../src/agent.js';
import { listTerminals } from '../../../src/index.js';
import { launch, profile } from '../../helpers/agent.js';
import { errorOf, scratch } from '../../helpers/helpers.js';

test.concurrent.each([
  ['theme', 'trust'],
  ['trust', 'theme'],
])('clears the gates %s and then %s', async (...gates) => {
  await using agent = await launch(gates);
  await expect(agent).toMatchScreen(['────────', '│', '? for help']);
  await expect(agent).toBeIdle();
});

test.concurrent('each turn submits once and gives its own reply', async () => {
  const log = join(scratch(), 'log');
  const agent = await launch(['theme', 'trust'], { env: { AGENT_LOG: log } });
  const prompts = ['hello', 'hello', 'two\nlines', 'silent pause', 'late start', `${'x'.repeat(300)} end`];
  for (const [n, prompt] of prompts.entries()) {
    expect(await agent.run(prompt)).toBe(`turn ${n + 1}: ${prompt.replace('\n', '/').slice(-30)} key=none`);
  }
  expect(await agent.run('instant')).toBe('instant 7');
  expect(
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([...prompts, 'instant']);
});

test.concurrent('a reply longer than the screen comes whole, also when the scrollback is full', async () => {
  const agent = await launch([], { scrollback: 100 });
  for (let n = 1; n <= 3; n++) {
    expect((await agent.run('long')).split('\n')).toEqual([
      `turn ${n}: long key=none`,
      ...Array.from({ length: 60 }, (_, line) => `line ${line + 1}`),
    ]);
  }
  expect([agent.text().includes('turn 3'), agent.content().includes('turn 3'), agent.lastReply().slice(0, 6)]).toEqual([
    false,
    true,
    'turn 3',
  ]);
});

test('a key reaches the agent only when the test passes it', async () => {
  vi.stubEnv('API_KEY', 'real');
  const [sealed, given] = [await launch(), await launch([], { env: { API_KEY: 'dummy' } })];
  vi.unstubAllEnvs();
  expect(await Promise.all([sealed.run('hi'), given.run('hi')])).toEqual([
    'turn 1: hi key=none',
    'turn 1: hi key=dummy',
  ]);
});

test.concurrent('interrupt stops a turn', async () => {
  const agent = await launch();
  await agent.prompt('forever');
  await expect(agent).not.toBeIdle();
  await agent.interrupt();
  expect(agent.lastReply()).toBe('stopped');
});

test.concurrent('an agent that exits mid-turn fails with the screen and the cause', async () => {
  const agent = await launch();
  expect(await errorOf(() => agent.run('crash'))).toMatchObject({
    code: 'PROCESS_EXITED',
    message: expect.stringMatching(/exited with code 9[^]*> crash/),
  });
  expect((await errorOf(() => expect(agent).not.toShowDuringTurn('x-ray'))).message).toContain('The agent has ended');
  await expect(agent).toHaveExited({ code: 9 });
});

test.concurrent('the screen from before a turn is never taken for its end', async () => {
  const agent = await launch();
  await agent.prompt('deaf');
  expect((await errorOf(() => agent.waitForIdle({ timeout: 600 }))).message).toContain('no sign of taking the prompt');
});

test('a launch that cannot succeed says why, and leaves nothing running', async () => {
  const [unknown, returning, missing] = await Promise.all([
    errorOf(() => launch(['survey'], { timeout: 5000 })),
    errorOf(() => launch(Array.from({ length: 9 }, (_, n) => (n % 2 ? 'trust' : 'theme')))),
    errorOf(() => launchAgent({ ...profile, command: 'no-such-agent' })),
  ]);
  expect(unknown.message).toMatch(/No gate of the profile knows this screen[^]*Rate us/);
  expect(returning.message).toMatch(/The gate "theme" keeps coming back[^]*Choose a theme/);
  expect([missing.code, listTerminals()]).toEqual(['SPAWN_FAILED', []]);
  await expect(launchAgent({ command: 'x' } as never)).rejects.toThrow('The profile: ready');
});

test.concurrent('a reply is its own when a header changes and an earlier reply holds the prompt', async () => {
  const script = String.raw`n=0; printf 'turn 0\nready> '; while read p; do n=$((n+1)); printf '\0337\033[Hturn %s\0338answer %s: continue?\nready> ' $n $n; done`;
  const agent = await launchAgent({ command: 'sh', args: ['-c', script], ready: 'ready>' });
  expect([await agent.run('start'), await agent.run('continue')]).toEqual([
    'answer 1: continue?\nready>',
    'answer 2: continue?\nready>',
  ]);
});
