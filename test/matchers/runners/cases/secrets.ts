import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

const SECRETS = ['hunter2', 'sk-live-0123456789abcdefghij', 'given-in-option'];

cases('secrets', (test) => {
  test('a failure leaves none in its message, its trace, its record or the report', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `const [typed, API_TOKEN, option] = process.env.VALUES.split(',');
        const start = async () => {
          const term = await sh('stty -echo; printf "Code: "; read x; stty echo; echo "$x $API_TOKEN $0"; read x', {
            rows: 6, ready: 'Code:', env: { API_TOKEN }, secrets: [option],
          });
          await term.submit(typed);
          await term.waitFor(API_TOKEN);
          await term.type(option);
          return term;
        };
        test('wait', async () => { await (await start()).waitFor('never', { timeout: 0 }); });
        test('matcher', async () => { expect((await start()).screen()).not.toContainText(typed); });
        test('whole screen', async () => { expect((await start()).screen()).toMatchScreen('other'); });
        test("the runner's matcher", async () => { expect((await start()).fullText()).toBe('other'); });`,
    });
    const { failed, out } = await project.test([], { VALUES: SECRETS.join() });
    expect(failed).toHaveLength(4);
    await project.cli('report');
    const files = readdirSync(project.path('.ttysnap'), { recursive: true, encoding: 'utf8' }).filter((name) =>
      /\.\w+$/.test(name),
    );
    expect(files.filter((name) => /\.(?:cast|record|html)$/.test(name))).toHaveLength(6);
    const texts = [out, ...files.map((name) => project.read(`.ttysnap/${name}`))];
    // A trace has each key, and its echo, as an event of its own.
    const joined = texts.map((text) => text.replace(/"\]\n\[[\d.e-]+, ?"[io]", ?"/g, ''));
    const pieces = ['hunter2', 'hhuunn', 'sk-live', 'abcdefghij', 'given-in', 'ggiivv'];
    const leak = new RegExp(`.{0,40}(?:${pieces.join('|')}).{0,40}`);
    expect(joined.flatMap((text) => leak.exec(text) ?? []).join('\n')).toBe('');
    expect(out).toContain('Last inputs: submit(…), type(…)');
  });
});
