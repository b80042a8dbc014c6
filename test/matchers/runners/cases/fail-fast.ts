import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';
import { hasProbe } from '../../../helpers/helpers.js';

/** Its program sleeps, until the test wakes it after that long. */
const wokenAfter = (ms: number) => `const term = await sh('echo a; read x; clear; echo b; read x', { ready: 'a' });
  setTimeout(() => term.submit().catch(() => {}), ${ms}).unref();`;

const PATIENT = `test('patient', async () => { ${wokenAfter(500)} await expect(term).toMatchScreen('b'); });`;

cases('failFast', (test, runner) => {
  test.runIf(hasProbe)('failFast comes on once a test has failed', async ({ newProject }) => {
    const body = `test('first', () => { throw new Error('red'); });
      test('second', async () => { ${wokenAfter(25_000)} await expect(term).toMatchScreen('b'); });`;
    expect((await newProject({ 'a.test.js': body }).test()).failed).toEqual(['first', 'second']);
  });

  test.runIf(hasProbe)('it is on for every matcher in a test that is meant to fail', async ({ newProject }) => {
    const body = `test.${runner === 'vitest' ? 'fails' : 'failing'}('meant', async () => {
      ${wokenAfter(25_000)}
      const errors = await Promise.all([expect(term).toMatchScreen('b'), expect(term).toContainText('b')].map((check) => check.catch(String)));
      if (errors.every((error) => error?.includes('Error'))) throw new Error('as meant');
    });`;
    expect((await newProject({ 'a.test.js': body }).test()).code).toBe(0);
  });

  test.runIf(hasProbe)(
    'it stays off after a failure that was expected, or that a retry has mended',
    async ({ newProject }) => {
      const flaky = `() => { if (attempts++ === 0) throw new Error('once'); }`;
      const before =
        runner === 'vitest'
          ? `test.fails('meant', () => { throw new Error(); }); test('retried', { retry: 1 }, ${flaky});`
          : `test.failing('meant', () => { throw new Error(); }); jest.retryTimes(1); test('retried', ${flaky});`;
      const { code } = await newProject({
        'a.test.js': `let attempts = 0; ${before} ${PATIENT}`,
      }).test();
      expect(code).toBe(0);
    },
  );
});
