import { afterEach, expect, test, vi } from 'vitest';
import { Jitter } from '../../../src/process/pty/jitter.js';
import { sh } from '../../helpers/helpers.js';

afterEach(() => void vi.unstubAllEnvs());

function cut(seed: string) {
  const pieces: string[] = [];
  const jitter = new Jitter(seed, (bytes) => pieces.push(String(bytes)));
  jitter.push(Buffer.from('a line of output that comes in one read'));
  jitter.flush();
  return pieces;
}

test('a seed always cuts in the same places, and loses nothing', () => {
  expect(cut('1')).toEqual(cut('1'));
  expect(cut('1')).not.toEqual(cut('2'));
  expect(cut('2').join('')).toBe('a line of output that comes in one read');
});

test('it exposes a test that reads at first sight, but not one that waits as advised', async () => {
  const [lucky, advised] = [new Set<string>(), new Set<string>()];
  for (let seed = 1; seed <= 12; seed++) {
    vi.stubEnv('TTYSNAP_JITTER', String(seed));
    const term = await sh('printf "A, and then the rest"; read x');
    lucky.add((await term.waitFor('A', { settle: 0 })).text());
    advised.add((await term.waitFor('A')).text());
  }
  expect(lucky.size).toBeGreaterThan(1);
  expect([...advised]).toEqual(['A, and then the rest']);
});

test('a failure names the seed', async () => {
  vi.stubEnv('TTYSNAP_JITTER', '42');
  await expect((await sh('true')).waitFor('x')).rejects.toThrow('TTYSNAP_JITTER=42');
});
