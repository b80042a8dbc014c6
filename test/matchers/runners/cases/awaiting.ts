import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

cases('awaiting', (test) => {
  test('the loser of a race may be left waiting, and no other matcher may', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `
        let term;
        beforeEach(async () => { term = await sh('sleep 0.1; echo one; read x'); });
        const both = () => [expect(term).toContainText('never'), expect(term).toContainText('one')];
        test('good: any', async () => { await Promise.any(both()); });
        test('good: race', async () => { await Promise.race(both()); });
        test('good: already there', async () => { await term.waitFor('one'); await Promise.any(both().reverse()); await Promise.any(both()); });
        test('good: against a wait', async () => { await Promise.race([expect(term).toContainText('never'), term.waitFor('one')]); });
        test('bad: neither', async () => { await Promise.any(['a!', 'b!'].map((text) => expect(term).toContainText(text, { timeout: 50 }))); });
        test('bad: race not awaited', () => { Promise.race([expect(term).toContainText('never')]).catch(() => {}); });
        test('bad: all not awaited', async () => { Promise.all(both()).catch(() => {}); await term.waitFor('one'); });
        test('bad: helper not awaited', async () => {
          const any = async () => { await expect(term).toContainText('never'); };
          any().catch(() => {});
          await term.waitFor('one');
        });`,
    });
    const { passed, failed, out } = await project.test();
    expect(passed).toEqual(['good: against a wait', 'good: already there', 'good: any', 'good: race']);
    expect(failed).toHaveLength(4);
    expect(out).toContain('toContainText was not awaited to its end');
    expect(out).not.toMatch(/unhandled/i);
  });
});
