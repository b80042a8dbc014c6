import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { isRunning, until } from '../../helpers/helpers.js';
import type { Project } from '../../helpers/project.js';
import { json, workspace } from '../../helpers/workspace.js';

const socketOf = (project: Project) =>
  project.path(`.run/${readdirSync(project.path('.run')).find((name) => name.endsWith('.sock'))}`);
/** The shell's parent is the leader of its session. */
const runtimePid = async (project: Project, tab: string) =>
  Number((await project.cli('exec', tab, 'ps -o ppid= -p $PPID', '--wait')).stdout);
const tenAtOnce = async (project: Project) =>
  new Set(await Promise.all(Array.from({ length: 10 }, (_, n) => runtimePid(project, `t${n % 5}`))));

test('ten commands at once get one runtime, also after one was killed', async () => {
  const project = workspace();
  const [first, ...others] = await tenAtOnce(project);
  expect([others, statSync(project.path('.run')).mode & 0o777]).toEqual([[], 0o700]);
  process.kill(first, 'SIGKILL');
  await until(() => !isRunning(first));
  expect((await tenAtOnce(project)).size).toBe(1);
  expect((await json(project, 'list')).tabs).toHaveLength(5);
});

test.each(['list', 'open new'])(
  'after a runtime is killed, its processes end and "%s" says what was lost',
  async (command) => {
    const project = workspace();
    const { pid } = await json(project, 'open', 'job', '--', 'sh', '-c', 'trap "" HUP; echo up; exec sleep 600');
    process.kill(await runtimePid(project, 'shell'), 'SIGKILL');
    await until(() => !isRunning(pid));
    expect(await project.cli(...command.split(' '))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('these tabs ended with it: job, shell.'),
    });
    expect((await project.cli('list')).stderr).toBe('');
  },
);

test('a workspace is its canonical folder', async () => {
  const project = workspace({ 'other/file': '' });
  symlinkSync(project.dir, project.path('link'));
  await project.cli('open', 'mine');
  const listIn = async (folder: string) => (await project.exec('sh', ['-c', `cd ${folder} && ttysnap list`])).stdout;
  expect([await listIn('link'), await listIn('other')]).toEqual([expect.stringMatching(/^mine /), 'No tabs.\n']);
});

test('close --all ends the runtime and its processes, and one with no tabs exits by itself', async () => {
  const project = workspace();
  const [runtime, { pid }] = [await runtimePid(project, 'a'), await json(project, 'open', 'b', '--', 'cat')];
  expect(await json(project, 'close', '--all')).toEqual({ closed: ['a', 'b'] });
  expect([isRunning(pid), readdirSync(project.path('.run'))]).toEqual([false, []]);
  const next = await runtimePid(project, 'c');
  await project.cli('close', 'c');
  await until(() => !isRunning(runtime) && !isRunning(next));
  expect(readdirSync(project.path('.run'))).toEqual([]);
});

test('a bad client harms no tab', async () => {
  const project = workspace();
  const { pid } = await json(project, 'open', 'flood', '--', 'yes');
  const client = () => connect(socketOf(project)).on('error', () => {});
  for (const line of [
    'not json',
    'null',
    '{"action":"constructor"}',
    '{"action":"perform","tab":"flood","input":{"call":"type","args":[7]}}',
  ]) {
    const socket = client();
    socket.write(`${line}\n`);
    expect(await text(socket)).toContain('"error"');
  }
  const oversized = client().resume();
  oversized.write('x'.repeat(17_000_000));
  await new Promise((resolve) => oversized.on('close', resolve));
  const [deaf, vanishing] = [client().pause(), client()];
  deaf.write('{"action":"attach","tab":"flood"}\n');
  vanishing.write('{"action":"wait","tab":"flood","text":"never"}\n', () => vanishing.destroy());
  expect(await project.cli('wait', 'flood', 'y', '--timeout', '60000')).toMatchObject({ code: 0 });
  expect((await json(project, 'list')).tabs).toMatchObject([{ pid, exit: null }]);
  deaf.destroy();
});

test('a runtime of another version is left alone, unless asked to stop', async () => {
  const project = workspace();
  await project.cli('open', 'a');
  const path = socketOf(project);
  await project.cli('close', '--all');
  const requests: string[] = [];
  const other = createServer((socket) => {
    socket.on('error', () => {}).on('data', (line) => (requests.push(String(line)), socket.end('{}\n')));
    socket.write(`${JSON.stringify({ version: '0.0.1', workspace: project.dir })}\n`);
  });
  await once(other.listen(path), 'listening');
  expect(await json(project, 'open', 'a')).toMatchObject({
    error: { code: 'VERSION_MISMATCH', message: expect.stringContaining('0.0.1') },
  });
  await project.cli('close', '--all');
  expect(requests).toEqual(['{"action":"stop"}\n']);
  other.close();
});

test('a runtime folder that others can enter, or that is too deep, is refused', async () => {
  const project = workspace();
  mkdirSync(project.path('open'));
  chmodSync(project.path('open'), 0o755);
  const openIn = async (folder: string) =>
    (await project.exec('ttysnap', ['open', 'a'], { TTYSNAP_RUNTIME_DIR: folder })).stderr;
  expect([await openIn('open'), await openIn('x'.repeat(100))]).toEqual([
    expect.stringContaining('chmod 700'),
    expect.stringContaining('longer than'),
  ]);
});

test('a line whose client has gone before its turn is never run', async () => {
  const project = workspace();
  await project.cli('exec', 'a', 'echo bu"sy"; sleep 600');
  await project.cli('wait', 'a', 'busy', '--timeout', '60000');
  const client = connect(socketOf(project)).resume();
  client.end(`${JSON.stringify({ action: 'exec', tab: 'a', line: 'touch ghost', wait: true })}\n`);
  await once(client, 'close');
  await project.cli('press', 'a', 'Ctrl+C');
  expect(await project.cli('exec', 'a', 'ls ghost', '--wait')).toMatchObject({
    stdout: expect.stringContaining('No such file'),
  });
});

test('a runtime whose socket is removed listens again, or ends if another has taken its place', async () => {
  const project = workspace();
  const first = await runtimePid(project, 'a');
  rmSync(project.path('.run'), { recursive: true });
  await until(async () => (await json(project, 'list')).tabs.length === 1);
  process.kill(first, 'SIGSTOP');
  rmSync(project.path('.run'), { recursive: true });
  const second = await runtimePid(project, 'b').finally(() => process.kill(first, 'SIGCONT'));
  await until(() => !isRunning(first));
  expect(await runtimePid(project, 'b')).toBe(second);
});
