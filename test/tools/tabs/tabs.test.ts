import { expect, test } from 'vitest';
import { fixture, hasTracer, need } from '../../helpers/helpers.js';
import { json, workspace } from '../../helpers/workspace.js';

test('a shell script edits and saves a file in vim, with no sleep', async ({ skip }) => {
  need(skip, 'vim');
  const project = workspace({ 'notes.txt': 'first\n' });
  const script = `set -e
    ttysnap open ed --cols 40 --rows 8 -- vim --clean -n notes.txt
    ttysnap wait ed first --timeout 60000
    ttysnap type ed 'osecond'
    ttysnap press ed Escape
    ttysnap exec ed :wq
    ttysnap wait ed second --gone --timeout 60000
    ttysnap fetch ed`;
  const { code, stdout } = await project.exec('sh', ['-c', script]);
  expect([code, project.read('notes.txt')]).toEqual([0, 'first\nsecond\n']);
  expect(stdout).toMatch(/--- full-screen frame \d+ of \d+ ---\nfirst\nsecond\n~/);
});

test('exec --wait gives the output and the status, in the environment of the command that opened the tab', async () => {
  const project = workspace();
  const exec = (tab: string, line: string, WHO: string) =>
    project.exec('ttysnap', ['exec', tab, line, '--wait'], { WHO });
  expect(await exec('a', 'echo $WHO; cd /; (exit 7)', 'one')).toMatchObject({ code: 7, stdout: 'one\n' });
  expect((await exec('a', 'echo $WHO $PWD', 'two')).stdout).toBe('one /\n');
  expect((await exec('b', 'echo $WHO', 'two')).stdout).toBe('two\n');
  expect((await project.cli('exec', 'a', 'seq 3000', '--wait')).stdout.split('\n')).toHaveLength(3001);
  expect((await project.cli('fetch', 'a')).stdout).toMatch(/\n1\n2\n[^]*\n3000\n/);
  expect((await project.cli('list')).stdout).toMatch(/^a +80x24 +running +\w+\nb /);
  await project.cli('close', 'a');
  expect(await project.cli('snapshot', 'a')).toMatchObject({
    code: 2,
    stderr: 'ttysnap: There is no tab "a". The tabs here are: b.\n',
  });
});

test('keys, paste and the mouse arrive as the library sends them', async () => {
  const project = workspace();
  await project.cli('open', 't', '--rows', '40', '--', process.execPath, fixture('reads.js'), '\x1b[?1003;1006h');
  await project.cli('wait', 't', 'listening', '--timeout', '60000');
  const commands = [
    'press t Ctrl+A',
    'press t A --ctrl',
    'paste t xy',
    'type t -- -',
    'click t --x 1 --y 2 --button right',
    'click t --text listen',
    'mouse-down t --x 0 --y 0',
    'mouse-move t --x 1 --y 0',
    'mouse-up t --x 1 --y 0',
    'drag t --from-x 0 --from-y 0 --to-x 0 --to-y 1',
    'wheel t --delta-y -1',
    'wheel t --delta-y=-1 --x 3 --y 3',
    'type t .',
  ];
  for (const command of commands) {
    expect(await project.cli(...command.split(' '))).toMatchObject({ code: 0, out: '' });
  }
  await project.cli('wait', 't', '"."', '--timeout', '60000');
  const reads = (await project.cli('snapshot', 't')).stdout
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line).replace('\x1b[<', ''));
  expect(reads.join(' ')).toBe(
    '\x01 \x01 xy - 2;2;3M 2;2;3m 0;3;1M 0;3;1m 0;1;1M 32;2;1M 0;2;1m 0;1;1M 32;1;2M 0;1;2m 64;1;2M 64;4;4M .',
  );
});

test('the mouse is sent with a warning when it is off', async () => {
  const project = workspace();
  await project.cli('open', 't', '--', 'cat');
  expect(await project.cli('click', 't', '--x', '0', '--y', '0')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('has not asked for mouse events'),
  });
  expect(await project.cli('wait', 't', '[<0;1;1M')).toMatchObject({ code: 0 });
});

test('snapshot has every format, and prints a blank or moving screen in the end', async () => {
  const project = workspace();
  await project.cli('open', 't', '--', 'sh', '-c', String.raw`printf '\033[31mred'; cat`);
  await project.cli('resize', 't', '--cols', '5', '--rows', '1');
  const as = async (format: string) =>
    (await project.cli('snapshot', 't', '--format', format, '--wait-stable', '10')).stdout;
  expect(await as('golden')).toBe('screen 5x1 cursor 0,3\n┌─────┐\n│red  │*\n└─────┘\n* ‹red:red›\n');
  expect(JSON.parse(await as('json'))).toMatchObject({
    cols: 5,
    lines: ['red'],
    styles: [{ row: 0, col: 0, width: 3, style: 'red' }],
  });
  expect([await as('text'), await as('ansi'), (await as('html')).slice(0, 4), (await as('svg')).slice(0, 4)]).toEqual([
    'red\n',
    '\x1b[31mred\x1b[0m\n',
    '<div',
    '<svg',
  ]);
  await project.cli('screenshot', 't', 'shots/a.PNG');
  expect(project.read('shots/a.PNG')).toContain('IHDR');

  await project.cli('open', 'blank', '--', 'cat');
  await project.cli('open', 'moving', '--', 'sh', '-c', 'i=0; while echo $((i+=1)); do sleep 0.01; done');
  const [blank, moving] = await Promise.all([
    json(project, 'snapshot', 'blank'),
    json(project, 'snapshot', 'moving', '--wait-stable', '1000'),
  ]);
  expect([blank, moving.warnings]).toEqual([
    { screen: '', notes: ['Cursor: row 0, col 0'], exit: null, warnings: ['The program has painted nothing yet.'] },
    ['The screen is still changing.'],
  ]);
});

test('a timeout exits with 1 and the screen, and a wrong call with 2', async () => {
  const project = workspace();
  await project.cli('open', 't', '--', 'sh', '-c', 'echo hello; cat');
  expect(await json(project, 'wait', 't', 'h.l+o', '--regex', '--timeout', '60000')).toEqual({
    match: { row: 0, col: 0, width: 5, text: 'hello' },
  });
  expect(await project.cli('wait', 't', 'bye', '--timeout', '10')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('│hello'),
  });
  const wrong = [
    '',
    'nope',
    'press t Dwon',
    'press t',
    'wait t ( --regex',
    'click t',
    'open a/b',
    'open u --cols x',
    'open u --cols 5000',
    'exec t ls --wait',
    'close',
    'attach t',
    'record -- ls',
  ];
  for (const call of wrong) {
    expect([call, (await project.cli(...call.split(' ').filter(Boolean))).code]).toEqual([call, 2]);
  }
  expect(await json(project, 'open', 'u', '--', 'no-such-program')).toMatchObject({ error: { code: 'SPAWN_FAILED' } });
  expect(await json(project, 'press')).toMatchObject({ error: { code: 'INVALID_OPTION' } });
  expect((await json(project, 'list')).tabs).toHaveLength(1);
});

test('skill, list and --version start no runtime', async () => {
  const project = workspace();
  await project.cli('skill', '--path', 'skills');
  expect(project.read('skills/ttysnap/SKILL.md')).toMatch(/^---\nname: ttysnap\n/);
  expect([(await project.cli('list')).stdout, (await project.cli('--version')).stdout]).toEqual([
    'No tabs.\n',
    expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
  ]);
  expect((await project.exec('ls', ['-A', '.run'])).stdout).toBe('');
});

test('exec --wait has a status for a timeout, for a shell that exits, and for more output than is kept', async () => {
  const project = workspace();
  const exec = (...args: string[]) => project.cli('exec', ...args);
  expect(await exec('a', 'echo bye; exit 3', '--wait')).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^bye\n/),
  });
  expect(await exec('a', 'seq 101000', '--wait')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/\n101000\n$/),
    stderr: expect.stringContaining('Only the last'),
  });
  expect((await exec('a', 'sleep 600', '--wait', '--timeout', '10')).code).toBe(124);
  expect(await exec('a', 'true', '--timeout', '10')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs --wait'),
  });
});

test("a program's flags are not taken for ours, and every error has a documented code", async () => {
  const project = workspace({ file: '' });
  for (const flag of ['--version', '-V', '-n']) {
    expect(await project.cli('open', 'a', 'node', flag)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Put -- before'),
    });
  }
  expect((await json(project, 'skill', '--path', 'file/x')).error.code).toBe('FAILED');
});

test('--transcript reads and waits for lines that have scrolled off', async () => {
  const project = workspace();
  await project.cli('open', 'a', '--rows', '3', '--', 'sh', '-c', 'echo first; seq 4');
  expect(await json(project, 'wait', 'a', 'first', '--transcript')).toMatchObject({ match: { row: 0 } });
  const { stdout } = await project.cli('snapshot', 'a', '--transcript', '--format', 'golden');
  expect(stdout).toBe('transcript exit 0\n│ first\n│ 1\n│ 2\n│ 3\n│ 4\n');
});

test.runIf(hasTracer)('a tab can have a clock and a seed, or skip time', async () => {
  const project = workspace();
  const script = 'od -An -N4 -tx1 /dev/urandom; sleep 3600; date +%T; cat';
  const open = (tab: string, ...flags: string[]) => project.cli('open', tab, ...flags, '--', 'sh', '-c', script);
  for (const tab of ['a', 'b']) {
    await open(tab, '--clock', '2026-01-01T09:00:00Z', '--seed', '1');
    await project.cli('advance', tab, '3600000');
  }
  const [first, second] = [await project.cli('snapshot', 'a'), await project.cli('snapshot', 'b')];
  expect([first.stdout, second.stdout]).toEqual([expect.stringContaining('10:00:00'), first.stdout]);
  expect(await open('a', '--seed', '2')).toMatchObject({ code: 1, stderr: expect.stringContaining('Close it first') });
  await open('c', '--fast-forward');
  expect(await project.cli('advance', 'c', '1')).toMatchObject({ code: 2 });
  expect(await project.cli('wait', 'c', ':', '--timeout', '9000000')).toMatchObject({ code: 0 });
});
