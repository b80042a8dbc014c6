import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { closeAllTerminals, getTerminal, listTerminals } from '../../src/index.js';
import { shared } from '../../src/support/shared.js';
import { isRunning, need, sh, until } from '../support/helpers.js';
import { Project } from '../support/project.js';

/** Children that a hang-up or a group kill would miss. Each prints its own pid once it is in place. */
const child = `sh -c 'trap "" HUP; echo pid $$; exec sleep 600'`;
const TREE = `set -m; ${child} & setsid ${child} & (setsid ${child} &); env -i /bin/${child} & echo pid $$; wait`;
const ALL_UP = /(?:pid \d+\s+){4}pid \d+/;
const pidsIn = (text: string) => Array.from(text.matchAll(/pid (\d+)/g), (match) => Number(match[1]));

afterEach(() => void vi.unstubAllEnvs());

describe.each([
  ['this system', ''],
  ['the portable path', '1'],
])('on %s', (_, portable) => {
  test('close ends the whole tree, and nothing else', async ({ skip }) => {
    need(skip, 'setsid', 'ps');
    vi.stubEnv('TTYSNAP_PORTABLE', portable);
    const [term, neighbour] = [await sh(TREE, { rows: 20, ready: ALL_UP }), await sh('sleep 600')];
    const stranger = spawn('sleep', ['600']);
    const pids = pidsIn(term.screen().text());
    expect(pids.filter(isRunning)).toHaveLength(5);
    await Promise.all([term.close(), term.close()]);
    expect(pids.filter(isRunning)).toEqual([]);
    expect([isRunning(stranger.pid!), neighbour.isAlive]).toEqual([true, true]);
    stranger.kill();
  });

  test.for(['SIGKILL', 'SIGINT'] as const)(
    'the tree and its home go when the test process gets %s',
    async (signal, { skip }) => {
      need(skip, 'setsid', 'ps');
      const project = new Project({
        'run.mjs': `import { spawnTerminal } from 'ttysnap';
        const term = await spawnTerminal('sh', ['-c', ${JSON.stringify(TREE)}], { ready: ${ALL_UP}, isolateHome: true, timeout: 60000 });
        console.log(JSON.stringify([term.screen().text(), term.home]));`,
      });
      const owner = spawn(process.execPath, ['run.mjs'], {
        cwd: project.dir,
        env: { ...project.env, TTYSNAP_PORTABLE: portable },
      });
      const [text, home] = JSON.parse(String((await once(owner.stdout, 'data'))[0]));
      expect(existsSync(home)).toBe(true);
      // Without /proc, a child that has dropped its environment and lost its parent cannot be told from a stranger.
      const hasTag = (pid: number) =>
        !portable ||
        project.exec('ps', ['eww', '-p', String(pid)]).then(({ stdout }) => stdout.includes('TTYSNAP_TERMINAL'));
      const pids = await Promise.all(pidsIn(text).map(async (pid) => ({ pid, isKnown: await hasTag(pid) })));
      owner.kill(signal);
      await until(() => !existsSync(home));
      expect(pids.filter(({ pid, isKnown }) => isKnown && isRunning(pid))).toEqual([]);
      for (const { pid } of pids.filter((each) => !each.isKnown && isRunning(each.pid))) {
        process.kill(pid, 'SIGKILL');
      }
    },
  );

  test('input, resize and exit status work', async () => {
    vi.stubEnv('TTYSNAP_PORTABLE', portable);
    const term = await sh('echo ready; read a; stty size; read b; exit 3', { ready: 'ready', expectExit: { code: 3 } });
    await term.resize(30, 5);
    await term.submit('x');
    await term.waitFor('5 30');
    await term.submit();
    expect(await term.waitForExit()).toEqual({ code: 3, signal: null });
  });
});

test('close ends what a program left behind when it exited', async () => {
  const term = await sh(`trap "" HUP; sleep 600 & echo pid $!`);
  await term.waitForExit();
  const [pid] = pidsIn(term.screen().text());
  expect(isRunning(pid)).toBe(true);
  await term.close();
  expect(isRunning(pid)).toBe(false);
});

test('terminals are listed until they are closed, and their last screen stays', async () => {
  const term = await sh('trap "echo bye" HUP; echo hello; read x', { ready: 'hello' });
  expect([listTerminals(), getTerminal(term.id)]).toEqual([[term], term]);
  await closeAllTerminals();
  expect([listTerminals(), term.isAlive, term.screen().text()]).toEqual([[], false, 'hello']);
});

test('await using closes the terminal', async () => {
  {
    await using term = await sh('sleep 600');
    expect(term.isAlive).toBe(true);
  }
  expect(listTerminals()).toEqual([]);
});

test('once its program has exited, the watchdog no longer goes by a pid that a stranger may get', async () => {
  const { terminals } = shared<any>('watched terminals', () => expect.unreachable());
  const term = await sh('read x');
  await term.submit();
  await term.waitForExit();
  expect([...terminals.values()].map((terminal: any) => terminal.pid)).toEqual([undefined, undefined]);
});

test('neither the watchdog nor a later program holds the PTY of an earlier one', async ({ skip }) => {
  need(skip, '/proc/thread-self/children');
  await closeAllTerminals();
  const children = () => readFileSync('/proc/thread-self/children', 'utf8').match(/\d+/g) ?? [];
  const before = children();
  for (let count = 0; count < 2; count++) {
    await sh('echo ready; read x', { ready: 'ready' });
  }
  const started = children().filter((pid) => !before.includes(pid));
  const held = started.flatMap((pid) =>
    readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`)),
  );
  expect([started.length, held.filter((file) => file.endsWith('ptmx'))]).toEqual([3, []]);
});
