// What a tab is started with, when it is used again, and how its ending is judged.
import { expect, test } from 'vitest';
import { runCommand } from '../../../src/index.js';
import { json, workspace } from '../../helpers/workspace.js';

const TRAITS = 'echo "$TERM $COLORTERM $LANG $TZ [$NO_COLOR$FORCE_COLOR$CI$LC_ALL$KITTY_WINDOW_ID]"';
const CALLER = {
  NO_COLOR: '1',
  FORCE_COLOR: '0',
  CI: 'true',
  LANG: 'C',
  LC_ALL: 'C',
  TZ: 'Asia/Tokyo',
  KITTY_WINDOW_ID: '1',
};

test("a tab is told of its terminal what a test's program is told, and keeps the caller's other variables", async () => {
  const project = workspace();
  const command = ['sh', '-c', `${TRAITS}; echo "$MINE $HOME"`];
  const caller = { ...CALLER, MINE: 'kept', HOME: project.dir };
  const { stdout } = await project.exec(
    'ttysnap',
    ['open', 'a', '--cols', '200', '--snapshot', '--', ...command],
    caller,
  );
  const inTest = await runCommand('sh', ['-c', TRAITS]);
  expect(stdout.split('\n').slice(0, 2)).toEqual([inTest.screen().text(), `kept ${project.dir}`]);
});

test('--env sets any variable, and --sealed keeps neither the variables nor the home of the caller', async () => {
  const project = workspace();
  const script = 'echo "$CI $PAIR [$MINE]"; echo "$HOME"';
  const flags = ['--sealed', '--env', 'CI=1', '--env', 'PAIR=a=b', '--snapshot'];
  const { stdout } = await project.exec('ttysnap', ['open', 'a', ...flags, '--', 'sh', '-c', script], { MINE: 'leak' });
  expect(stdout).toMatch(/^1 a=b \[\]\n.*ttysnap.*\/home\n/);
  expect(await project.cli('open', 'b', '--env', 'hunter2')).toMatchObject({
    code: 2,
    out: expect.not.stringContaining('hunter2'),
  });
});

test('--ready waits, and --theme and --graphics reach the program', async () => {
  const project = workspace();
  const script = String.raw`stty raw -echo; printf '\033]11;?\033\\\033[c'; sleep 0.7; echo late; cat -v`;
  await project.cli('open', 'a', '--ready', '[?', '--theme', 'light', '--graphics', '--', 'sh', '-c', script);
  expect((await json(project, 'snapshot', 'a')).screen).toMatch(/^late\n.*rgb:ffff\/ffff\/ffff.*\[\?[\d;]*;4[;c]/);
});

test('open uses a running tab again only for the same command and options, and never ends it', async () => {
  const project = workspace();
  const command = ['--', 'sh', '-c', 'echo up; cat'];
  const { pid } = await json(project, 'open', 'a', ...command);
  expect(await json(project, 'open', 'a', '--cols', '80', ...command)).toMatchObject({ pid, created: false });
  const others = [
    [],
    ['--', 'cat'],
    ['--rows', '9', ...command],
    ['--env', 'A=1', ...command],
    ['--sealed', ...command],
  ];
  for (const other of others) {
    expect((await json(project, 'open', 'a', ...other)).error?.code, String(other)).toBe('TAB_IN_USE');
  }
  await project.cli('resize', 'a', '--cols', '30');
  expect(await project.cli('open', 'a', ...command)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--cols'),
  });
  expect((await json(project, 'list')).tabs).toMatchObject([{ pid, cols: 30, exit: null }]);
});

const EXITS_WITH_3 = ['--', 'sh', '-c', 'echo up; read x; exit 3'];

test.each([
  ['nothing', [], [], 1],
  ['open', ['--expect-exit', '3'], [], 0],
  ['close', [], ['--expect-exit', '3'], 0],
  ['open, wrongly', ['--expect-exit', '4'], [], 1],
])('a bad ending that is stated by %s', async (_, atOpen, atClose, code) => {
  const project = workspace();
  await project.cli('open', 'a', ...atOpen, ...EXITS_WITH_3);
  await project.cli('press', 'a', 'Enter');
  expect((await project.cli('close', 'a', ...atClose)).code).toBe(code);
  expect((await json(project, 'list')).tabs).toEqual([]);
});

test('check states an ending for close, and open states one for check', async () => {
  const project = workspace();
  await project.cli('open', 'a', ...EXITS_WITH_3);
  await project.cli('open', 'b', '--expect-exit', '3', ...EXITS_WITH_3);
  expect((await project.cli('check', 'b', 'first.screen')).code).toBe(0);
  for (const tab of ['a', 'b']) {
    await project.cli('press', tab, 'Enter');
  }
  expect((await project.cli('check', 'a', 'last.screen', '--expect-exit', '3')).code).toBe(0);
  expect((await project.cli('check', 'b', 'last.screen')).code).toBe(0);
  expect(await project.cli('close', 'a')).toMatchObject({ code: 0, out: '' });
});

test('close sees a crash that the last key brings a moment later, and an exit that does not come', async () => {
  const project = workspace();
  await project.cli('open', 'late', '--', 'sh', '-c', 'echo up; read x; sleep 0.3; exit 3');
  await project.cli('press', 'late', 'Enter');
  expect((await json(project, 'close', 'late')).error.message).toMatch(/exited with code 3[^]*pass --expect-exit 3/);
  await project.cli('open', 'stays', '--expect-exit', '3', ...EXITS_WITH_3);
  expect((await json(project, 'close', 'stays')).error.message).toContain('but it was still running');
});

test('close --all, a shell and a new start only warn of a bad ending', async () => {
  const project = workspace();
  const warning = (tab: string, sequel = '') => ({
    code: 0,
    stderr: `ttysnap: The tab "${tab}" has ended badly. The program exited with code 3.${sequel}\n`,
  });
  await project.cli('exec', 'shell', 'exit 3', '--wait');
  expect(await project.cli('close', 'shell')).toMatchObject(warning('shell'));
  await project.cli('open', 'a', '--', 'sh', '-c', 'exit 3');
  expect(await project.cli('open', 'a', '--', 'sh', '-c', 'exit 3')).toMatchObject(
    warning('a', ' The tab now runs the new command.'),
  );
  await project.cli('open', 'running', '--', 'sh', '-c', 'echo up; cat');
  expect(await project.cli('close', '--all')).toMatchObject(warning('a'));
});
