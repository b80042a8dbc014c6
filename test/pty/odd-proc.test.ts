// How the probe and the cleanup behave where /proc differs from this machine's.
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Terminal } from '../../src/index.js';
import { hasProbe, sh, until } from '../support/helpers.js';

const proc = vi.hoisted(() => {
  // The setup files have loaded the real module already.
  vi.resetModules();
  return { rewrite: (_path: string, text: string) => text };
});

vi.mock('../../src/pty/proc.js', async (original) => {
  const real = await original<typeof import('../../src/pty/proc.js')>();
  const readText = (path: string) => {
    const text = real.readText(path);
    return text && proc.rewrite(path, text);
  };
  return { ...real, readText };
});

afterEach(() => {
  proc.rewrite = (_path, text) => text;
});

async function activityAtRest(term: Terminal) {
  let activity = 'busy';
  await until(() => (activity = term.session.program.probe!.sample(100)) !== 'busy');
  return activity;
}

describe.runIf(hasProbe)('the idle probe', () => {
  test('proves a thread idle whose run time reads as 0', async () => {
    proc.rewrite = (path, text) => (path.endsWith('schedstat') ? text.replace(/^\d+/, '0') : text);
    expect(await activityAtRest(await sh('echo ready; read x', { ready: 'ready' }))).toBe('idle');
  });

  test('proves nothing on a kernel without scheduler statistics', async () => {
    proc.rewrite = (path, text) => (path.endsWith('schedstat') ? '0 0 0\n' : text);
    expect(await activityAtRest(await sh('echo ready; read x', { ready: 'ready' }))).toBe('unknown');
  });
});
