import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../helpers/helpers.js';
import { type Runner, RunnerProject, RUNNERS } from '../../helpers/project.js';

const CI = { CI: 'true', GITLAB_CI: 'true', CI_JOB_ID: '1', NO_COLOR: '1' };
const withSetup = (runner: Runner) => ({
  setupFiles: ['ttysnap/mount', ...(runner === 'vitest' ? ['ttysnap/vitest'] : [])],
});

const INK = `import { createElement } from 'react'; import { mountTerminal } from 'ttysnap'; import { render } from 'ttysnap/ink';
import { Menu, prompts } from './components.mjs';\n`;
const components = { 'components.mjs': readFileSync(fixture('components.js'), 'utf8') };

describe.runIf(RUNNERS.includes('vitest'))('under vitest', () => {
  test('Ink, Inquirer and Clack give the goldens that they give in a PTY, in CI too', async () => {
    const body = `${INK} test.each(['ink', 'inquirer', 'clack'])('%s', async (name) => {
      const options = { cols: 40, rows: 9, ready: 'Pick a task' };
      const mounted = await (name === 'ink' ? render(createElement(Menu), options) : mountTerminal(prompts[name], options));
      const spawned = await spawnTerminal(process.execPath, ['components.mjs', name], options);
      const goldens = [];
      for (const term of [mounted, spawned]) {
        await term.press('Down');
        goldens.push(String(await term.waitFor(/[>❯●] Test/)));
      }
      expect(goldens[0]).toContain('‹');
      expect(goldens[0]).toBe(goldens[1]);
    });`;
    const project = new RunnerProject('vitest', { ...components, 'a.test.js': body }, withSetup('vitest'));
    for (const env of [{}, CI]) {
      expect(await project.test([], env)).toMatchObject({ passed: ['clack', 'ink', 'inquirer'] });
    }
  });

  test('without the setup file, a failure gives the cause and the line to add', async () => {
    const body = `${INK} test('a', async () => { await render(createElement(Menu), { ready: 'Pick', timeout: 100 }); });`;
    const { out } = await new RunnerProject('vitest', { ...components, 'a.test.js': body }).test([], CI);
    expect(out).toMatch(/With CI set, Ink and others paint nothing. With NO_COLOR set.*'ttysnap\/mount' first/);
  });

  test('no golden is written if Ink was loaded before the setup file', async () => {
    const body = `${INK} import 'ttysnap/mount';
      test('a', async () => { await expect(await render(createElement(Menu))).toMatchScreenSnapshot(); });`;
    const { out } = await new RunnerProject('vitest', { ...components, 'a.test.js': body }).test();
    expect(out).toContain("Ink was loaded before 'ttysnap/mount', so the golden would lack its colours");
  });
});

describe.each(RUNNERS)('under %s', (runner) => {
  const header =
    runner === 'vitest'
      ? `import { mountTerminal } from 'ttysnap'; import { select } from '@inquirer/prompts';`
      : `const { mountTerminal } = require('ttysnap'); const { select } = require('@inquirer/prompts');`;
  const project = (body: string) =>
    new RunnerProject(
      runner,
      { 'a.test.js': `${header} const ask = (io) => select({ message: 'Pick', choices: ['a', 'b'] }, io);\n${body}` },
      withSetup(runner),
    );

  test('in CI, a test still sees CI, a prompt has colour, and no golden is written', async () => {
    const result = await project(`
      test('sees CI', () => expect(process.env.CI).toBe('true'));
      test('colour', async () => { await expect((await mountTerminal(ask)).getByText('a', { style: { fg: 'cyan' } })).toBeOnScreen(); });
      test('golden', async () => { await expect(await mountTerminal(ask)).toMatchScreenSnapshot(); });`).test([], CI);
    expect(result).toMatchObject({ passed: ['colour', 'sees CI'], failed: ['golden'] });
  });

  test("a prompt needs no io, and the test's own log still reaches the runner", async () => {
    const result = await project(`test('a', async () => {
      const term = await mountTerminal(async () => { console.log('of the', await ask()); });
      console.log('of the', 'test');
      await term.press('Enter');
      await expect(term).toContainText('of the a');
    });
    test('b', async () => {
      const term = await mountTerminal(() => void setTimeout(() => console.log(new Date().toISOString(), Math.random()), 1000), { clock: '2026-01-01T09:00:00Z', seed: 1 });
      await expect(term).toContainText(/09:00:01.000Z .*0\\.\\d/);
    });`).test(['--silent=false']);
    expect(result.passed).toEqual(['a', 'b']);
    expect([result.out.includes('of the test'), result.out.includes('of the a'), result.out.includes('❯')]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('the setup file applies where it is loaded, and no golden is written without it', async () => {
    const load = (name: string) => (runner === 'vitest' ? `import '${name}';` : `require('${name}');`);
    const mount = `const term = await ttysnap.mountTerminal(({ stdout }) => void stdout.write('hi'));`;
    const mixed = new RunnerProject(runner, {
      'a.test.js': `${load('ttysnap/mount')} test('loaded', async () => { ${mount} await expect(term).toMatchScreenSnapshot(); });`,
      'b.test.js': `// not a ttysnap test
        test('untouched', () => expect([process.env.FORCE_COLOR, process.env.NO_COLOR]).toEqual([undefined, '1']));
        test('golden', async () => { ${mount} await expect(term).toMatchScreenSnapshot(); });
        test('plain snapshot', async () => { ${mount} expect(term.screen()).toMatchSnapshot(); });`,
    });
    const result = await mixed.test([], { NO_COLOR: '1' });
    expect(result).toMatchObject({ passed: ['loaded', 'untouched'], failed: ['golden', 'plain snapshot'] });
    expect(result.out).toContain("make this the first line of the test file: import 'ttysnap/mount';");
    expect(mixed.has('__snapshots__/b.test.js.snap') && mixed.read('__snapshots__/b.test.js.snap').includes('hi')).toBe(
      false,
    );
  });

  test('an error fails its own test, once, and leaves no golden', async () => {
    const failing = project(`
      const painting = (end) => ({ stdout }) => { stdout.write('half'); return end(); };
      test('unread', async () => {
        const term = await mountTerminal(painting(() => Promise.reject(new Error('unread rejection'))));
        await expect(term).toMatchScreenFile('unread.screen');
      });
      test('thrown', async () => {
        const term = await mountTerminal(painting(() => void setTimeout(() => { throw new Error('late throw'); }, 50)));
        await expect(term).toMatchScreenFile('thrown.screen', { settle: 5000 });
      });
      test('closed', async () => { await mountTerminal(ask); });
      test('suspended', async () => { await (await mountTerminal(ask)).press('Ctrl+Z'); });
      test('fake timers', async () => {
        vi.useFakeTimers();
        const term = await mountTerminal(ask);
        await term.press('Down', 'Enter');
        expect(await term.result).toBe('b');
        vi.useRealTimers();
      });`);
    const result = await failing.test(['-u']);
    expect(result).toMatchObject({ failed: ['thrown', 'unread'], passed: ['closed', 'fake timers', 'suspended'] });
    expect(result.out).toMatch(/unread rejection[^]*a\.test\.js[^]*late throw/);
    expect(result.out).not.toContain('Unhandled');
    expect([failing.has('unread.screen'), failing.has('thrown.screen')]).toEqual([false, false]);
  });

  test("a component's unhandled rejection leaves no golden", async () => {
    const failing = project(`test('a', async () => {
      const term = await mountTerminal(({ stdout }) => { stdout.write('half'); Promise.reject(new Error('lost')); });
      await expect(term).toMatchScreenFile('a.screen');
    });`);
    expect((await failing.test(['-u'])).code).toBe(1);
    expect(failing.has('a.screen')).toBe(false);
  });

  test('a failure leaves a trace that shows the prompt', async () => {
    const failing = project(`test('a', async () => {
      const term = await mountTerminal(ask);
      await term.press('Down');
      expect(term.screen()).toContainText('absent');
    });`);
    await failing.test();
    const files = readdirSync(failing.path('.ttysnap'), { recursive: true, encoding: 'utf8' });
    const trace = files.find((name) => name.endsWith('.cast'));
    expect((await failing.cli('show', `.ttysnap/${trace}`)).out).toContain('❯ b');
  });

  test("the test's own unhandled rejection still fails the run", async () => {
    const { code, out } = await project(`test('a', async () => {
      const term = await mountTerminal(ask);
      Promise.reject(new Error('of the test'));
      await term.press('Down');
    });`).test();
    expect([code, out.includes('of the test')]).toEqual([1, true]);
  });
});
