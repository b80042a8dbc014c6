import { describe, expect, test } from 'vitest';
import { spawnTerminal } from '../../../src/index.js';
import { cliPath, RunnerProject, RUNNERS } from '../../helpers/project.js';

const IMPORT = `import { spawnNode } from 'ttysnap';`;

const cli = (types: string) => `import { double, unused } from './math.${types ? 'ts' : 'js'}';
const greet = (name${types}) => console.log('hello ' + name);
const never = () => {
  console.log(unused());
};
process.stdin.setRawMode(true).on('data', (key) => {
  if (String(key) === 'a') {
    greet(String(double(2)));
  } else {
    never();
  }
});
console.log('up');
`;
const MATH = `export function double(value) {
  return value * 2;
}
export function unused() {
  return 0;
}
export function imported() {
  return 1;
}
`;

/** For each file in the report, the lines that have a statement which never ran. */
function linesNotRun(project: RunnerProject) {
  const report = JSON.parse(project.read('coverage/coverage-final.json'));
  const entries = Object.values<any>(report).map(({ path, s, statementMap }) => {
    const lines = Object.keys(s).flatMap((id) => (s[id] === 0 ? [statementMap[id].start.line] : []));
    return [path.split('/').at(-1), lines];
  });
  return Object.fromEntries(entries);
}

describe.runIf(RUNNERS.includes('vitest'))('under Vitest', () => {
  const coverage = { enabled: true, provider: 'v8', reporter: ['json'], include: ['src/**'] };
  const session = (entry: string, ending = '') => `${IMPORT} test('runs', async () => {
    const term = await spawnNode('${entry}', { ready: 'up' }); await term.press('a'); await term.waitFor('hello 4'); ${ending} });`;

  test.each([
    ['JavaScript', {}, 'js', ''],
    ['JavaScript', { experimental: { viteModuleRunner: false } }, 'js', ''],
    ['TypeScript', {}, 'ts', ': string'],
    ['TypeScript', { pool: 'threads' }, 'ts', ': string'],
  ])(
    'a %s program that still runs at the end shows in the coverage, beside what a test imports, with %j',
    async (_, config, ending, types) => {
      const files = {
        'package.json': '{ "type": "module" }',
        [`src/cli.${ending}`]: cli(types),
        [`src/math.${ending}`]: MATH,
        'a.test.js': session(`src/cli.${ending}`),
        'b.test.js': `import { imported } from './src/math.${ending}'; test('imports', () => expect(imported()).toBe(1));`,
      };
      const project = new RunnerProject('vitest', files, { coverage, ...config });
      expect((await project.test()).code).toBe(0);
      expect(linesNotRun(project)).toEqual({ [`cli.${ending}`]: [4, 10], [`math.${ending}`]: [5] });
    },
  );

  test('a bundle that dies of a signal is mapped to its sources', async () => {
    const ending = `await term.signal('SIGTERM'); await expect(term).toHaveExited({ signal: 'SIGTERM' });`;
    const files = { 'src/cli.ts': cli(': string'), 'src/math.ts': MATH, 'a.test.js': session('out/cli.cjs', ending) };
    const project = new RunnerProject('vitest', files, { coverage });
    await project.node('../node_modules/rolldown/bin/cli.mjs', 'src/cli.ts', '-o', 'out/cli.cjs', '-f', 'cjs', '-s');
    expect((await project.test()).code).toBe(0);
    expect(linesNotRun(project)).toEqual({ 'cli.ts': [4, 10], 'math.ts': [5, 8] });
  });

  test('with coverage, a program that is blocked still dies of Ctrl+C, and one that is not has it saved', async () => {
    const body = `${IMPORT} test.each(['src/blocked.js', 'src/cli.js'])('%s', async (entry) => {
      const term = await spawnNode(entry, { ready: 'up' });
      await (entry.includes('blocked') ? term.interrupt() : term.signal('SIGINT'));
      await expect(term).toHaveExited({ signal: 'SIGINT' });
    });`;
    const blocked = `import { execSync } from 'node:child_process'; try { execSync('echo up; sleep 600', { stdio: 'inherit' }); } catch { process.exit(0); }`;
    const files = {
      'package.json': '{ "type": "module" }',
      'src/blocked.js': blocked,
      'src/cli.js': cli(''),
      'src/math.js': MATH,
    };
    const project = new RunnerProject('vitest', { ...files, 'a.test.js': body }, { coverage });
    expect((await project.test()).code).toBe(0);
    expect(linesNotRun(project)['cli.js']).not.toContain(13);
  });

  test('watch mode reruns the test that spawned a changed file, and no other', async () => {
    const project = new RunnerProject('vitest', {
      'package.json': '{ "type": "module" }',
      'src/cli.js': cli(''),
      'src/math.js': MATH,
      'a.test.js': session('src/cli.js'),
      'b.test.js': `test('other', () => expect(1).toBe(1));`,
    });
    const options = { cwd: project.dir, env: project.env, rows: 60 };
    const vitest = await spawnTerminal(process.execPath, [project.command[0], '--watch'], options);
    await vitest.waitFor('Waiting for file changes');
    project.edit('src/math.js', 'value * 2', 'value + value');
    await expect(vitest).toContainText(/RERUN +src\/math\.js[^]*Test Files +1 passed \(1\)/);
  });
});

describe.each(RUNNERS)('TTYSNAP_DEBUG under %s', (runner) => {
  test('lifts timeouts, keeps a failed terminal open for a person, and hides the inspector', async () => {
    const body = `test('slow', async () => {
        await (await sh('sleep 1; echo late; read x')).waitFor('late', { timeout: 50 });
      });
      test('fails', async () => {
        const term = await spawnNode('echo.cjs', { ready: 'up', clock: 0 });
        await expect(await spawnNode('echo.cjs')).toMatchScreen('wrong').finally(() => listTerminals().at(-1).close());
      });`;
    const header = runner === 'vitest' ? IMPORT : `const { spawnNode } = require('ttysnap');`;
    const echo = `console.log('up'); process.stdin.setRawMode(true).on('data', (key) => setTimeout(() => console.log('got ' + key), 50));`;
    const project = new RunnerProject(runner, { 'a.test.js': header + body, 'echo.cjs': echo }, { testTimeout: 200 });
    const options = { cwd: project.dir, env: { ...project.env, TTYSNAP_DEBUG: '1' }, cols: 200 };
    const run = await spawnTerminal(process.execPath, project.command, { ...options, stdout: 'pipe', stderr: 'pipe' });
    await run.stderr.waitFor('stays open');
    const news = run.stderr.text();
    expect(news).toContain('would have timed out now, after 50 ms');

    const inspector = /ws:\/\/127\.0\.0\.1:\d+\/\S+/.exec(news)!;
    const connect = `require('http').get('http${inspector[0].slice(2)}', { headers: { Connection: 'Upgrade', Upgrade: 'websocket', 'Sec-WebSocket-Key': 'a' } })
      .on('upgrade', (answer, socket) => { console.log(answer.statusCode); socket.destroy(); });`;
    expect((await project.node('-e', connect)).stdout).toBe('101\n');

    const name = /To type in it, run: npx ttysnap attach (\S+)/.exec(news)![1];
    const person = await spawnTerminal(process.execPath, [cliPath, 'attach', name], {
      ...options,
      env: project.env,
      ready: 'up',
    });
    await person.press('k');
    await expect(person).toMatchScreen(['up', 'got k']);
    await person.press('Ctrl+]');
    await expect(run).toHaveExited({ code: 1 });
    expect(run.stdout.text() + run.stderr.text()).toMatch(/1 failed(?:,| \|) 1 passed/);
  });
});
