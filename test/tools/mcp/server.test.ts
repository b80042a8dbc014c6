import { existsSync, readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { readLink } from '../../../src/process/linux/proc.js';
import { TAB_COMMANDS } from '../../../src/tools/cli/tab-commands.js';
import { isRunning, need, until } from '../../helpers/helpers.js';
import { cliPath, Project } from '../../helpers/project.js';

async function connect(files?: Record<string, string>) {
  const project = new Project(files);
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cliPath, 'mcp'],
    cwd: project.dir,
    env: project.env,
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name: string, values: object) => client.callTool({ name, arguments: { ...values } });
  const textOf = async (name: string, values: object) => (await call(name, values)).content[0].text;
  return { project, client, transport, call, textOf };
}

test('a client drives vim through an edit, sees it as a picture, and keeps it as a test', async ({ skip }) => {
  need(skip, 'vim');
  const { project, call, textOf } = await connect({ 'notes.txt': 'first\n' });
  const tab = 'editor';
  const command = ['vim', '--clean', '-n', 'notes.txt'];
  expect(await textOf('open', { tab, command, cols: 40, rows: 5, ready: 'first', snapshot: true })).toMatch(
    /^first\n~/,
  );
  await call('press', { tab, keys: ['o'] });
  expect(await textOf('type', { tab, text: '--second', snapshot: true })).toMatch(
    /^first\n--second\n[^]*Cursor: row 1, col 8$/,
  );
  const [picture] = (await call('screenshot', { tab })).content;
  expect(picture).toMatchObject({ type: 'image', mimeType: 'image/png' });
  expect(Buffer.from(picture.data, 'base64').toString('latin1', 1, 4)).toBe('PNG');
  await call('press', { tab, keys: ['Escape'] });
  await call('exec', { tab, line: ':wq' });
  expect(await textOf('export', { tab })).toContain('Wrote exported.test.js, with 2 snapshots.');
  expect(await call('close', { tab })).toMatchObject({ isError: false });
  expect(project.read('notes.txt')).toBe('first\n--second\n');
});

test('each command is a tool, with the arguments and flags that it declares', async () => {
  const { client } = await connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(TAB_COMMANDS.map(({ name }) => name));
  expect(tools.find(({ name }) => name === 'check').inputSchema).toMatchObject({
    required: ['tab', 'file'],
    properties: { mask: { type: 'array' }, styles: { type: 'boolean' }, timeout: { type: 'integer' } },
  });
});

test('a failure is an error of the tool, and the server goes on', async () => {
  const { project, call } = await connect();
  const failure = (text: string) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });
  expect(await call('press', { tab: 'none', keys: ['a'] })).toMatchObject(failure('There is no tab "none"'));
  expect(await call('exec', { tab: 'sh', line: 'echo no; (exit 7)', wait: true })).toMatchObject(
    failure('no\nThe command exited with code 7.'),
  );
  expect(await call('click', { tab: 'sh', text: 'a', x: 1 })).toMatchObject(failure('cannot be used with'));
  expect(await call('resize', { tab: 'sh', cols: 'wide' })).toMatchObject(failure('cols'));
  expect(await call('resize', { tab: 'sh', width: 9 })).toMatchObject(failure('There is no argument "width"'));
  await call('check', { tab: 'sh', file: 'a.screen', cursor: false, mask: ['n.'] });
  expect(project.read('a.screen')).toMatch(/^screen 80x24\n[^]*│▒▒ /);
  await call('open', { tab: 'bad', command: ['sh', '-c', 'exit 3'] });
  expect(await call('close', { tab: 'bad', expectExit: 4 })).toMatchObject(failure('exited with code 3'));
});

test.for(['closes its input', 'SIGTERM', 'SIGKILL'])(
  'the tabs end with the server, whose client sends %s',
  async (how) => {
    const { client, transport, textOf } = await connect();
    const command = ['sh', '-c', 'trap "" HUP; echo $$; exec sleep 600'];
    const pid = parseInt(await textOf('open', { tab: 'a', command, snapshot: true }));
    expect(isRunning(pid)).toBe(true);
    if (how.startsWith('SIG')) {
      process.kill(transport.pid, how);
    } else {
      await client.close();
    }
    await until(() => !isRunning(pid));
  },
);

test.runIf(existsSync('/proc/net/tcp'))('it opens no port, and starts no runtime', async () => {
  const { project, transport, call } = await connect();
  await call('open', { tab: 'a' });
  const folder = `/proc/${transport.pid}/fd`;
  const sockets = readdirSync(folder).flatMap(
    (fd) => /^socket:\[(\d+)/.exec(readLink(`${folder}/${fd}`) ?? '')?.[1] ?? [],
  );
  const ports = (await project.exec('sh', ['-c', 'cat /proc/net/tcp* /proc/net/udp*'])).stdout.split(/\s+/);
  expect(sockets.filter((inode) => ports.includes(inode))).toEqual([]);
  expect((await project.cli('list')).stdout).toBe('No tabs.\n');
});
