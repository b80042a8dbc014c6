import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, hasTracer } from '../../helpers/helpers.js';
import { RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';
import { batch, inTerminal, withTabs, workspace } from '../../helpers/workspace.js';

const TASKS = readFileSync(fixture('tasks.cjs'), 'utf8');
const [RUNNER] = SOME_RUNNERS;
const IN_CI = { CI: 'true' };

test.for(SOME_RUNNERS)('an exported test passes under %s, and fails once the program is broken', async (runner) => {
  const project = withTabs(new RunnerProject(runner, { 'tasks.cjs': TASKS }));
  const { code, out } = await batch(
    project,
    `open app --sealed --env CODE=3 --cols 30 --rows 5 --ready Build -- node tasks.cjs
    press app Down --snapshot
    press app a
    exec app "it's \`$\{x}\`"
    wait app 'Add a' --gone
    resize app --cols 20
    check app goldens/list.screen --no-cursor
    press app q --snapshot
    export app -o test/tasks.test.js --runner ${runner}`,
  );
  expect([code, out]).toEqual([0, expect.stringContaining('Wrote test/tasks.test.js, with 3 snapshots.')]);
  expect(out).toContain('The program exited with code 3, and the test expects that.');
  expect(await project.test([], IN_CI)).toMatchObject({ code: 0 });
  project.edit('tasks.cjs', '[7m', '[4m');
  expect(await project.test([], IN_CI)).toMatchObject({ code: 1, out: expect.stringContaining('underline') });
});

test('a shell is exported with its statuses, its folder and its password', async () => {
  const project = withTabs(
    new RunnerProject(RUNNER, { 'login.sh': 'stty -echo; printf "Password: "; read p; stty echo; echo ok' }),
  );
  const { out } = await batch(
    project,
    `exec sh 'pwd; echo $HOME' --wait
    exec sh 'sh login.sh'
    wait sh Password:
    press sh h u n t 2 Enter
    wait sh ok --snapshot
    export sh --runner ${RUNNER}`,
  );
  expect(out).toContain('set these first: TEST_PASSWORD');
  const code = project.read('exported.test.js');
  expect(code).toMatch(/term\.run\('pwd; echo \$HOME', \{ expectExit: \{ code: 0 \}[^]*│<cwd> [^]*│<home> /);
  expect(code).not.toMatch(/hunt|'h', 'u'/);
  expect(await project.test([], { ...IN_CI, TEST_PASSWORD: 'other' })).toMatchObject({ code: 0 });
});

const TICKER = `let n = 0;
  const paint = () => process.stdout.write('\\x1b[H' + '|/-'[n++ % 3] + ' ' + new Date().toISOString().slice(11, 21));
  process.stdin.setRawMode(true).on('data', () => process.stdout.write('\\r\\nPressed'));
  setInterval(paint, Number(process.argv[2]));
  paint();`;

test.runIf(hasTracer)('on a virtual clock, the test meets each screen at the same time', async () => {
  const project = withTabs(new RunnerProject(RUNNER, { 'ticker.cjs': TICKER }));
  await batch(
    project,
    `open app --sealed --clock 2026-01-01 --snapshot -- node ticker.cjs 70
    screenshot app .bin/shot.svg
    press app x --snapshot
    advance app 1000 --snapshot
    export app --runner ${RUNNER}`,
  );
  expect(project.read('exported.test.js')).not.toContain('mask');
  expect(await project.test([], IN_CI)).toMatchObject({ code: 0, counts: { matched: 3 } });
});

test('in real time, a clock that ticks is masked, with a warning', async () => {
  const project = workspace({ 'ticker.cjs': TICKER });
  const { stderr } = await batch(project, 'open app --sealed --snapshot -- node ticker.cjs 700\nexport app');
  expect(project.read('exported.test.js')).toContain(' ▒▒▒▒▒▒▒▒▒▒ ');
  expect(stderr).toContain('Cells that kept changing are masked.');
});

test('export tells of files that the tab has changed, which a tab in a copy leaves alone', async () => {
  const project = workspace({ 'notes.txt': '' });
  const session = (tab: string, flags: string) =>
    batch(
      project,
      `open ${tab} --sealed ${flags} --snapshot -- sh -c 'echo ${tab} >> notes.txt'\nexport ${tab} -o ${tab}.js`,
    );
  expect((await session('copy', '--copy-from .')).stderr).toBe('');
  expect((await session('real', '')).stderr).toMatch(/changed since the tab was opened: .*"notes.txt"/);
  expect(project.read('notes.txt')).toBe('real\n');
});

test('export keeps a file that exists, and refuses a tab that a person has typed into', async () => {
  const project = workspace({ 'exported.test.js': 'mine' });
  await project.cli('open', 'a', '--', 'sh', '-c', 'echo up; cat');
  expect((await project.cli('export', 'a')).code).toBe(2);
  const term = await inTerminal(project, ['attach', 'a'], { ready: 'up' });
  await term.type('typed');
  await term.waitFor('typed');
  await term.close();
  expect((await project.cli('export', 'a', '--force')).stderr).toContain('no test can repeat it');
  expect(project.read('exported.test.js')).toBe('mine');
});

const PROMPTS = {
  'login.sh': 'printf "User: "; read u; stty -echo; printf "Password: "; read p; stty echo; echo "Hello $u"',
  'box.sh': 'stty raw -echo; printf "Log in\\r\\n│        │\\r│"; cat >/dev/null',
  'editor.cjs': `process.stdin.setRawMode(true).on('data', (keys) => process.stdout.write(String(keys).replace(/[GA]/g, '')));
    process.stdout.write('user: bob\\r\\npassword:\\x1b[H');`,
  'faint.sh': 'printf "\\033[30;40mSave\\033[0m Quit"; read x',
};

test.for([
  ['sh login.sh', 'User:', 'bob\nhunter2Zq\n', /'bob'[^]*secret\(/],
  ['sh box.sh', 'Log', 'hunter2Zq', /type\(secret\('TEST_PASSWORD'\)\)/],
  ['node editor.cjs', 'bob', 'GA changeme', /type\('GA changeme'\)/],
])('of what is typed into %s, only a password is kept out of the test', async ([command, ready, input, wanted]) => {
  const project = withTabs(new RunnerProject(RUNNER, PROMPTS));
  await batch(project, `open app --sealed --ready ${ready} -- ${command}`);
  await project.cli('type', 'app', input, '--snapshot');
  await project.cli('export', 'app');
  expect(project.read('exported.test.js')).toMatch(wanted);
  expect(project.read('exported.test.js')).not.toContain('hunter2Zq');
});

test('an export tells of unreadable text in its snapshots', async () => {
  const project = withTabs(new RunnerProject(RUNNER, PROMPTS));
  const { out } = await batch(project, 'open app --sealed --ready Quit --snapshot -- sh faint.sh\nexport app');
  expect(out).toContain('A snapshot has unreadable text');
});
