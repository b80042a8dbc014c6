// `ttysnap/assert` under runners that know nothing of ttysnap, and the one golden that all ways of checking share.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { modules, Project, type Runner, RunnerProject, RUNNERS } from '../../helpers/project.js';
import { workspace } from '../../helpers/workspace.js';

const ESM_PRELUDE = `import { spawnTerminal, runCommand, renderScreen, closeAllTerminals, configure } from 'ttysnap';
  import { assertGolden } from 'ttysnap/assert';`;
const CJS_PRELUDE = `const { spawnTerminal, runCommand, renderScreen, closeAllTerminals, configure } = require('ttysnap');
  const { assertGolden } = require('ttysnap/assert');`;
const SETUP = `configure({ timeout: 30000, failFast: true }); afterEach(() => closeAllTerminals());
  const sh = (script) => spawnTerminal('sh', ['-c', script], { cols: 20, rows: 3 });`;

const OTHERS = {
  'node:test': {
    file: 'a.test.mjs',
    prelude: `import { it, afterEach } from 'node:test'; ${ESM_PRELUDE}`,
    args: ['--test', '--test-reporter=spec', 'a.test.mjs'],
  },
  Mocha: {
    file: 'a.test.cjs',
    prelude: CJS_PRELUDE,
    args: [join(modules, 'mocha/bin/mocha.js'), '-t', '0', 'a.test.cjs'],
  },
  'Vitest without the plugin': {
    file: 'a.test.mjs',
    prelude: `import { it, afterEach } from 'vitest'; ${ESM_PRELUDE}`,
    args: [join(modules, 'vitest/vitest.mjs'), 'run', '--testTimeout=100000'],
  },
};

function projectFor(runner: keyof typeof OTHERS, body: string) {
  const { file, prelude, args } = OTHERS[runner];
  const project = new Project({ [file]: `${prelude}\n${SETUP}\nit('works', async () => {\n${body}\n});` });
  return { project, run: (env: Record<string, string> = {}) => project.exec(process.execPath, args, env) };
}

const SHOWS_WORD = `await assertGolden(await sh('printf "\\\\033[1m' + process.env.WORD + '"; read x'), 'g/a.screen');`;

describe.each(Object.keys(OTHERS) as (keyof typeof OTHERS)[])('assertGolden under %s', (runner) => {
  test('writes a missing golden outside CI, compares, and updates when told', async () => {
    const { project, run } = projectFor(runner, SHOWS_WORD);
    const inCi = await run({ WORD: 'one', CI: 'true' });
    expect([inCi.code, project.has('g')]).toEqual([1, false]);
    expect(inCi.out).toMatch(/does not exist, and none is written in CI[^]*TTYSNAP_UPDATE=1/);

    expect((await run({ WORD: 'one' })).code).toBe(0);
    const golden = project.read('g/a.screen');
    expect(golden).toMatch(/one[^]*bold/);
    expect((await run({ WORD: 'one', CI: 'true' })).code).toBe(0);

    const wrong = await run({ WORD: 'two' });
    expect([wrong.code, project.read('g/a.screen')]).toEqual([1, golden]);
    expect(wrong.out).toMatch(/assertGolden\(…, "g\/a.screen"\)[^]*one[^]*two[^]*TTYSNAP_UPDATE=1[^]*a\.test\..js:\d/);

    expect((await run({ WORD: 'two', TTYSNAP_UPDATE: '1', CI: 'true' })).code).toBe(0);
    expect(project.read('g/a.screen')).toBe(golden.replaceAll('one', 'two'));
  });
});

describe('assertGolden', () => {
  test('takes a system for CI that does not set CI', async () => {
    const { project, run } = projectFor('node:test', SHOWS_WORD);
    expect([(await run({ WORD: 'one', TF_BUILD: 'True' })).code, project.has('g')]).toEqual([1, false]);
  });

  test('refuses a value of TTYSNAP_UPDATE that it does not know', async () => {
    const { run } = projectFor('node:test', SHOWS_WORD);
    expect((await run({ WORD: 'one', TTYSNAP_UPDATE: 'yes' })).out).toContain('TTYSNAP_UPDATE must be 1 or 0');
  });

  test.each([
    ['before it', `const term = await sh('printf half; kill -SEGV $$'); await assertGolden(term, 'a.screen');`],
    [
      'after it',
      `const term = await sh('echo up; read x; kill -SEGV $$'); await assertGolden(term, 'a.screen'); await term.submit();`,
    ],
  ])('a crash %s fails the test, and stores nothing', async (_, body) => {
    const { project, run } = projectFor('node:test', body);
    const result = await run({ TTYSNAP_UPDATE: '1' });
    expect([result.code, project.has('a.screen')]).toEqual([1, false]);
    expect(result.out).toContain("start it with the option expectExit: { signal: 'SIGSEGV' }");
  });

  test('does not let two test files give one golden different screens', async () => {
    const { project } = projectFor('node:test', `await assertGolden(renderScreen(import.meta.url), 'a.screen');`);
    project.write({ 'b.test.mjs': project.read('a.test.mjs') });
    const update = (...files: string[]) =>
      project.exec(process.execPath, ['--test', ...files], { TTYSNAP_UPDATE: '1' });
    expect((await update('a.test.mjs', 'b.test.mjs')).out).toContain('gave this golden another screen');
    expect((await update('b.test.mjs')).code).toBe(0);
  });

  test('does not let two screens share a file, even when updating', async () => {
    const { run } = projectFor(
      'node:test',
      `await assertGolden(renderScreen('a'), 'a.screen');
       await assertGolden(renderScreen('b'), new URL('a.screen', import.meta.url));`,
    );
    expect((await run({ TTYSNAP_UPDATE: '1' })).out).toContain('gave this golden another screen');
  });

  test('takes a transcript and options, and names what it cannot take', async () => {
    const { project, run } = projectFor(
      'node:test',
      `const { transcript } = await runCommand('sh', ['-c', 'echo pid $$']);
       await assertGolden(transcript, 'a.txt', { mask: { pattern: /\\d+/, replace: '<pid>' } });
       await assertGolden('text', 'b.txt');`,
    );
    expect((await run()).out).toContain('assertGolden needs a Screen or a Terminal, but it was given');
    expect(project.read('a.txt')).toContain('pid <pid>');
  });
});

test('a golden file that any one way of checking wrote passes in all others', { timeout: 240_000 }, async () => {
  const script = String.raw`printf '\033[1;31mred\033[m 日本 pid %05d' $(($$ % 100000)); read x`;
  const spawn = `await spawnTerminal('sh', ['-c', ${JSON.stringify(script)}], { cols: 20, rows: 3 })`;
  const options = `{ mask: /\\d{5}/ }`;
  const inRunner = (runner: Runner) => {
    const body = `test('a', async () => expect(${spawn}).toMatchScreenFile('a.screen', ${options}));`;
    const project = new RunnerProject(runner, { 'a.test.js': body });
    return { project, run: (env: Record<string, string> = {}) => project.test([], env) };
  };
  const shell = workspace();
  await shell.cli('open', 'app', '--cols', '20', '--rows', '3', '--', 'sh', '-c', script);
  const ways = [
    ...RUNNERS.map(inRunner),
    projectFor('node:test', `await assertGolden(${spawn}, 'a.screen', ${options});`),
    {
      project: shell,
      run: (env: Record<string, string> = {}) =>
        shell.exec('ttysnap', ['check', 'app', 'a.screen', '--mask', String.raw`\d{5}`], env),
    },
  ];
  for (const { run } of ways) {
    expect((await run()).code).toBe(0);
  }
  const written = ways.map(({ project }) => project.read('a.screen'));
  expect(new Set(written).size).toBe(1);
  for (const [index, { project, run }] of ways.entries()) {
    project.write({ 'a.screen': written.at(index - 1)! });
    expect((await run({ CI: 'true' })).code).toBe(0);
  }
});
