import { expect, test } from 'vitest';
import { RunnerProject, RUNNERS } from '../../helpers/project.js';

const TOKEN = 'ghp_0123456789abcdefghijklmn';

test.for(RUNNERS)('secrets stay out of the console and of the JSON of %s', async (runner) => {
  const project = new RunnerProject(runner, {
    'a.test.js': `const { GITHUB_TOKEN, DATABASE_URL, DB_PASS, TYPED } = process.env;
        const never = (term) => term.waitFor('never', { timeout: 0 });
        const wide = { cols: 80 };
        test('argument', async () => never(await spawnTerminal('sh', ['-c', 'read x', '--token', GITHUB_TOKEN])));
        test('variables', async () => {
          await never(await sh('echo $DATABASE_URL $DB_PASS; read x', { ...wide, env: { DATABASE_URL, DB_PASS }, ready: '@' }));
        });
        test('typed ahead', async () => {
          const term = await sh('read x; stty -echo; printf "Password: "; read x', wide);
          await term.submit(TYPED);
          await term.waitFor('Password');
          await never(term);
        });
        test('echoed', async () => {
          const term = await sh('printf "API token: "; read x; read x', { ...wide, ready: 'token' });
          await term.submit(TYPED);
          await never(term);
        });
        test('compared', async () => {
          const term = await sh('echo $0; read x', { ...wide, env: { GITHUB_TOKEN } });
          expect({ lines: [term.fullText(), GITHUB_TOKEN] }).toEqual({ lines: [] });
        });`,
  });
  const env = {
    GITHUB_TOKEN: TOKEN,
    DATABASE_URL: 'pg://ann:s3cr3tpw@db/app',
    DB_PASS: 'tiger123',
    TYPED: 'hunter2',
  };
  const { failed, out } = await project.test([], env);
  expect(failed).toHaveLength(5);
  expect(`${out}${project.read('.cache/result.json')}`).not.toMatch(/ghp_0|s3cr3t|tiger1|hunter2/);
});
