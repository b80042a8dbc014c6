// How the probe and the cleanup behave where /proc differs from this machine's.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Terminal } from '../../../src/index.js';
import { hasProbe, isRunning, need, probeOf, sh, until } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

const proc = vi.hoisted(() => {
  // The setup files have loaded the real module already.
  vi.resetModules();
  return { rewrite: (_path: string, text: string) => text, isHiding: false, beforeListing: (_folder: string) => {} };
});

vi.mock('../../../src/process/linux/proc.js', async (original) => {
  const real = await original<typeof import('../../../src/process/linux/proc.js')>();
  const readText = (path: string) => {
    const text = real.readText(path);
    return text && proc.rewrite(path, text);
  };
  const readStat = (folder: string) => (proc.isHiding ? undefined : real.readStat(folder));
  const listIds = (folder: string) => {
    proc.beforeListing(folder);
    return proc.isHiding ? [] : real.listIds(folder);
  };
  return { ...real, readText, readStat, listIds };
});

afterEach(() => {
  proc.rewrite = (_path, text) => text;
  proc.isHiding = false;
  proc.beforeListing = () => {};
});

async function activityAtRest(term: Terminal) {
  let activity = 'busy';
  await until(async () => {
    activity = (await probeOf(term).sample(100)).state;
    return activity !== 'busy';
  });
  return activity;
}

describe.runIf(hasProbe)('the idle probe', () => {
  test('proves a thread idle whose run time reads as 0', async () => {
    proc.rewrite = (path, text) => (path.endsWith('schedstat') ? text.replace(/^\d+/, '0') : text);
    expect(await activityAtRest(await sh('echo ready; read x', { ready: 'ready' }))).toBe('idle');
  });

  test('proves nothing of a program that /proc hides', async () => {
    proc.isHiding = true;
    expect(await activityAtRest(await sh('echo ready; read x', { ready: 'ready' }))).toBe('unknown');
  });

  test('counts a program as busy when it goes in the middle of a look, since its exit is yet to be told', async () => {
    const term = await sh('echo ready; read x', { ready: 'ready' });
    proc.beforeListing = (folder) => {
      if (folder !== `/proc/${term.pid}/task` || !existsSync(folder)) {
        return;
      }
      process.kill(term.pid, 'SIGKILL');
      while (existsSync(`/proc/${term.pid}`)) {}
    };
    // Any new process on the machine makes the probe list the threads afresh.
    execFileSync('true');
    expect((await probeOf(term).sample(100)).state).toBe('busy');
    await expect(term).toHaveExited({ signal: 'SIGKILL' });
  });

  test('proves nothing on a kernel without scheduler statistics', async () => {
    proc.rewrite = (path, text) => (path.endsWith('schedstat') ? '0 0 0\n' : text);
    expect(await activityAtRest(await sh('echo ready; read x', { ready: 'ready' }))).toBe('unknown');
  });

  test('lets a busy loop settle on a kernel without scheduler statistics', async () => {
    proc.rewrite = (path, text) => (path.endsWith('schedstat') ? '0 0 0\n' : text);
    const term = await sh('echo ready; while :; do :; done');
    expect((await term.waitForSettled()).text()).toBe('ready');
  });
});

/** A program and a child that both outlast a hang-up. It prints the child's pid. */
const STUBBORN = 'trap "" HUP; sleep 600 & echo child $!; wait';
const childIn = (text: string) => Number(/child (\d+)/.exec(text)![1]);

test.each(['from the start', 'later on'])(
  'close ends a program and its child when /proc hides them %s',
  async (when) => {
    proc.isHiding = when === 'from the start';
    const term = await sh(STUBBORN, { ready: /child \d+/ });
    proc.isHiding = true;
    await term.close();
    expect(isRunning(term.pid)).toBe(false);
    await until(() => !isRunning(childIn(term.screen().text())));
  },
);

test('close ends a program and its child when no descriptor is free', async ({ skip }) => {
  need(skip, 'prlimit');
  const project = new Project({
    'full.mjs': `import { openSync } from 'node:fs';
      import { spawnTerminal } from 'ttysnap';
      const term = await spawnTerminal('sh', ['-c', ${JSON.stringify(STUBBORN)}], { ready: /child \\d+/, timeout: 60000 });
      console.log(term.screen().text());
      try { for (;;) openSync('/dev/null'); } catch {}
      await term.close();
      console.log('alive:', term.isAlive);`,
  });
  const { out } = await project.exec('prlimit', ['--nofile=100', process.execPath, 'full.mjs']);
  expect(out).toContain('alive: false');
  expect(isRunning(childIn(out))).toBe(false);
});
