import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { closeAllTerminals, getTerminal, listTerminals } from '../../../src/index.js';
import { hasLinuxPaths, isRunning, need, node, run, scratch, sh } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

/** Children that a hang-up or a group kill would miss. Each prints its own pid once it is in place. */
const child = `/bin/sh -c 'trap "" HUP; echo pid $$; exec sleep 600'`;
const CHILDREN = {
  job: `${child} &`,
  inOwnSession: `setsid ${child} &`,
  withoutTag: `env -i ${child} &`,
  orphan: `(env -i ${child} &);`,
  daemon: `(setsid ${child} &);`,
  daemonWithoutTag: `(env -i setsid ${child} &);`,
};
const { job, inOwnSession, withoutTag, orphan, daemon } = CHILDREN;
const pidsIn = (text: string) => Array.from(text.matchAll(/pid (\d+)/g), (match) => Number(match[1]));

afterEach(() => void vi.unstubAllEnvs());

describe.each([
  ['this system', '', process.platform === 'linux' ? Object.values(CHILDREN) : [job, withoutTag, orphan]],
  ['a Linux that adopts no orphans', 'no-adoption', [job, inOwnSession, withoutTag, orphan, daemon]],
  ['the stand-in for macOS', 'macos', [job, inOwnSession, withoutTag, orphan]],
  ['the stand-in for Windows', '1', [job, inOwnSession, withoutTag, daemon]],
])('on %s', (_, portable, children) => {
  // Without job control, setsid starts no further process.
  const tree = `${children.slice(1).join(' ')} set -m; ${children[0]} echo pid $$; wait`;
  const allUp = new RegExp(`(?:pid \\d+\\s+){${children.length}}pid \\d+`);

  test('close ends the whole tree, and nothing else', async ({ skip }) => {
    need(skip, 'setsid', 'ps');
    vi.stubEnv('TTYSNAP_PORTABLE', portable);
    const [term, neighbour] = [await sh(tree, { rows: 20, ready: allUp }), await sh('sleep 600')];
    const stranger = spawn('sleep', ['600']);
    const pids = pidsIn(term.screen().text());
    expect(pids.filter(isRunning)).toHaveLength(children.length + 1);
    await Promise.all([term.close(), term.close()]);
    expect(pids.filter(isRunning)).toEqual([]);
    expect([isRunning(stranger.pid!), neighbour.isAlive]).toEqual([true, true]);
    stranger.kill();
  });

  /** Runs a script that prints a folder and some pids, and ends its process. Resolves once those have gone too. */
  async function outlives(script: string, signal: NodeJS.Signals) {
    const project = new Project({ 'run.mjs': `import { runCommand, spawnTerminal } from 'ttysnap'; ${script}` });
    const env = { ...project.env, TTYSNAP_PORTABLE: portable };
    const owner = spawn(process.execPath, ['run.mjs'], { cwd: project.dir, env, stdio: ['ignore', 'pipe', 'inherit'] });
    const [folder, text = ''] = JSON.parse(String((await once(owner.stdout, 'data'))[0]));
    const pids = pidsIn(text);
    expect([existsSync(folder), pids.every(isRunning)]).toEqual([true, true]);
    owner.kill(signal);
    await expect.poll(() => [existsSync(folder), pids.filter(isRunning)]).toEqual([false, []]);
  }

  // On Windows, the processes end with their console.
  test.skipIf(portable === '1').for(['SIGKILL', 'SIGINT'] as const)(
    'the tree and its home go when the test process gets %s',
    async (signal, { skip }) => {
      need(skip, 'setsid', 'ps');
      // A program that outlasts the hang-up keeps its children in sight.
      const script = `const term = await spawnTerminal('sh', ['-c', ${JSON.stringify(`trap "" HUP; ${tree}`)}], { ready: ${allUp}, timeout: 60000 });
        console.log(JSON.stringify([term.home, term.screen().text()]));`;
      await outlives(script, signal);
    },
  );

  test.each([
    ['between two terminals', `const run = await runCommand('true'); await run.close(); hold(run.home);`],
    ['during setup', `await runCommand('true', { setup: ({ cwd }) => new Promise(() => hold(cwd)) });`],
  ])('a folder goes when the test process is killed %s', async (_when, script) => {
    const hold = 'const hold = (folder) => { setInterval(() => {}, 1000); console.log(JSON.stringify([folder])); };';
    await outlives(hold + script, 'SIGKILL');
  });

  test.skipIf(portable === '1')("a mount's children go when the test process is killed", async () => {
    const script = `import { spawn } from 'node:child_process';
      import { mountTerminal } from 'ttysnap';
      const { home } = await runCommand('true');
      const term = await mountTerminal(({ stdout }) => void spawn('sh', ['-c', ${JSON.stringify(`${job} echo pid $$; wait`)}]).stdout.pipe(stdout));
      await term.waitFor(/pid \\d+\\s+pid \\d+/, { timeout: 60000 });
      console.log(JSON.stringify([home, term.screen().text()]));`;
    await outlives(script, 'SIGKILL');
  });

  test('close ends what a program left behind when it exited', async () => {
    vi.stubEnv('TTYSNAP_PORTABLE', portable);
    const term = await run(`trap "" HUP; sleep 600 & echo pid $!`);
    const [pid] = pidsIn(term.screen().text());
    expect(isRunning(pid)).toBe(true);
    await term.close();
    expect(isRunning(pid)).toBe(false);
  });

  const nextShell = 'sh -c "$SCRIPT" sh $(($1 + 1))';

  describe.each(['close', 'kill'])('at %s, none of twenty nested scripts goes on', (end) => {
    test.each([
      ['after its command', nextShell],
      ['after the end of its piped input', `${nextShell} | { read line; : >"read-on-$1"; }`],
    ])('%s', async (_when, command) => {
      vi.stubEnv('TTYSNAP_PORTABLE', portable);
      const cwd = scratch();
      const SCRIPT = `if [ "$1" = 20 ]; then echo ready >/dev/tty; exec sleep 600; fi; ${command}; : >"went-on-$1"`;
      const term = await sh('exec sh -c "$SCRIPT" sh 0', { cwd, env: { SCRIPT }, ready: 'ready' });
      await term[end]();
      expect(readdirSync(cwd)).toEqual([]);
    });
  });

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

describe('at close, a program', () => {
  test.each([
    ['that reads gets SIGHUP, and not the end of its input', 'read x', { code: null, signal: 'SIGHUP' }],
    ['that ignores SIGHUP sees its terminal go dead', 'trap "" HUP; echo; read x || exit 7', { code: 7, signal: null }],
    [
      'that spins on its dead terminal is killed',
      'trap "" HUP; while :; do read x; done',
      { code: null, signal: 'SIGKILL' },
    ],
    [
      'that tidies up still has its terminal',
      'trap "sleep 0.1 && stty sane && exit 5" HUP; read x',
      { code: 5, signal: null },
    ],
  ])('%s', async (_, script, status) => {
    const term = await sh(`echo ready; ${script}`, { ready: 'ready' });
    await term.close();
    expect(term.session.ending.status).toEqual(status);
  });

  test('that aborts on its dead terminal does not fail the test', async () => {
    const term = await sh('ulimit -c 0; trap "" HUP; echo ready; read x; kill -ABRT $$', { ready: 'ready' });
    await term.close();
    expect(term.session.ending.status).toEqual({ code: null, signal: 'SIGABRT' });
  });

  test('for Node that handles SIGHUP ends by itself', async () => {
    const script = "process.on('SIGHUP', () => {}); process.stdin.setRawMode(true).resume(); console.log('ready')";
    const term = await node(script, { ready: 'ready' });
    await term.close();
    expect(term.session.ending.status?.signal).not.toBe('SIGKILL');
  });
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

test.runIf(hasLinuxPaths)(
  "no keeper, no later program and no child of the test holds a terminal's master",
  async () => {
    const terminals = [await sh('echo "pid $PPID"; read x'), await sh('echo "pid $PPID"; read x')];
    const screens = await Promise.all(terminals.map((term) => term.waitFor(/pid \d+/)));
    const pids = [...terminals.map(({ pid }) => pid), ...pidsIn(screens.map((screen) => screen.text()).join())];
    const held = pids.flatMap((pid) =>
      readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    );
    expect(pids).toHaveLength(4);
    expect(held.join()).not.toContain('ptmx');
    expect(execFileSync('ls', ['-l', '/proc/self/fd/'], { encoding: 'utf8' })).not.toContain('ptmx');
  },
);

test('in a worker thread, terminals leave no warning and close no descriptor twice', async () => {
  const project = new Project({
    'run.mjs': `import { fstatSync, openSync } from 'node:fs';
      import { once } from 'node:events';
      import { isMainThread, parentPort, Worker } from 'node:worker_threads';
      if (isMainThread) {
        const worker = new Worker(new URL(import.meta.url));
        await once(worker, 'message');
        const descriptors = Array.from({ length: 20 }, () => openSync('/dev/null'));
        await worker.terminate();
        console.log(descriptors.map((fd) => fstatSync(fd)).length, 'open');
      } else {
        const { runCommand } = await import('ttysnap');
        for (let count = 0; count < 3; count++) await (await runCommand('true')).close();
        await runCommand('true', ['x'.repeat(3_000_000)]).catch(() => {});
        parentPort.on('message', () => {}).postMessage('done');
      }`,
  });
  expect((await project.exec(process.execPath, ['run.mjs'])).out.trim()).toBe('20 open');
});
