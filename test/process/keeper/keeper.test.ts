import { AsyncLocalStorage } from 'node:async_hooks';
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCommand, spawnTerminal } from '../../../src/index.js';
import { decoding, encode } from '../../../src/process/keeper/messages.js';
import { errorOf, hasLinuxPaths, isRunning, need, run, scratch, sh, until } from '../../helpers/helpers.js';

test('a program gets no SIGWINCH as it starts', async () => {
  const script = "trap 'echo resized' WINCH; echo ready; read line; echo done";
  const term = await spawnTerminal('sh', ['-c', script], { ready: 'ready' });
  await term.press('Enter');
  await term.waitForExit();
  expect(term.screen().text()).toBe('ready\n\ndone');
});

test('a program that asks at once gets the size in pixels', async ({ skip }) => {
  need(skip, 'python3');
  const script = `import fcntl, struct, termios
print(*struct.unpack('4H', fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))))`;
  const term = await runCommand('python3', ['-c', script], { cols: 80, rows: 24 });
  expect(term.screen().text()).toBe('24 80 720 432');
});

test.runIf(hasLinuxPaths)(
  'a program gets its variables unchanged and in order, even those that shells own',
  async () => {
    const env = {
      ZEBRA: String.raw`a  b $HOME "c" \n # ${'${V0}'}`,
      'odd.name': 'x=y',
      IFS: ':',
      OPTIND: 'none',
      SHLVL: '7',
      EMPTY: '',
      LINES_OF_TEXT: 'é\n\t',
      V0: 'mine',
    };
    const term = await spawnTerminal('cat', [], { env: { ...env, PWD: undefined } });
    await term.submit('up');
    await expect(term).toContainText('up\nup');
    const given = readFileSync(`/proc/${term.pid}/environ`, 'utf8').split('\0').slice(0, -1);
    const expected = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    expect(given.filter((entry) => expected.includes(entry))).toEqual(expected);
    expect(given.filter((entry) => /^(?:PWD|OLDPWD|_|V[1-9]\d*)=/.test(entry))).toEqual([]);
    expect(readFileSync(`/proc/${term.pid}/cmdline`, 'utf8')).toBe('cat\0');
  },
);

test('the first line break of a program is kept', async () => {
  const term = await run('echo; echo second');
  expect(term.screen().text()).toBe('\nsecond');
});

test('a program whose path holds an equals sign starts', async () => {
  const path = join(scratch(), 'mode=fast');
  writeFileSync(path, '#!/bin/sh\necho "got $1"\n');
  chmodSync(path, 0o755);
  const term = await runCommand(path, ['one']);
  expect(term.screen().text()).toBe('got one');
});

describe('a helper outlives its program', () => {
  test.each([{}, { stdout: 'pipe' } as const])('and passes on all its output, with %j', async (options) => {
    for (let round = 0; round < 12; round++) {
      const term = await runCommand('bash', ['-c', 'exec > >(tee /dev/null); echo one; echo two'], options);
      expect(term.transcript.text()).toBe('one\ntwo');
    }
  });

  test.each([
    ['sleeps first', 'exec > >(sleep 0.3; cat); echo one; echo two', {}],
    ['has a session of its own', '(set -m; (sleep 0.3; echo two) &); echo one', { stdout: 'pipe' } as const],
    [
      'works for more than a second',
      'exec > >(read a; echo $a; sleep 0.7; printf t; sleep 0.7; echo wo); echo one',
      {},
    ],
  ])('and its output arrives if it %s', async (_, script, options) => {
    expect((await runCommand('bash', ['-c', script], options)).transcript.text()).toBe('one\ntwo');
  });

  test('and is not taken for idle while it waits for room in a pipe', async () => {
    const writer = `"${process.execPath}" -e 'process.stdout.write("x".repeat(3_000_000))'`;
    const term = await run(`${writer} &`, { stdout: 'pipe' });
    expect(term.stdout.bytes()).toHaveLength(3_000_000);
  });

  test('but one that sleeps on does not hold up the exit', async () => {
    const term = await run('sleep 600 & echo $!');
    await expect(term).not.toContainText('never');
    await expect(expect(term).toContainText('never')).rejects.toThrow('What it prints later is not kept.');
    expect(isRunning(Number(term.transcript.text()))).toBe(true);
  });

  test('but one that prints on is cut off, and nothing then counts as absent', async () => {
    const term = await run('while sleep 0.01; do echo x; done &');
    await expect(expect(term).not.toContainText('never')).rejects.toThrow('was still printing 3 s after the exit');
  });
});

test.each<[string, object]>([
  ['exit 139', { code: 139 }],
  ['kill -SEGV $$', { signal: 'SIGSEGV' }],
  ['kill -INT $$', { signal: 'SIGINT' }],
  ['kill -QUIT $$', { signal: 'SIGQUIT' }],
  ['kill -PIPE $$', { signal: 'SIGPIPE' }],
  ['kill -FPE $$', { signal: 'SIGFPE' }],
  ['kill -TERM 0', { signal: 'SIGTERM' }],
])('the pid and the status of "%s" are the program\'s', async (script, status) => {
  const term = await run(`ulimit -c 0; echo $$; ${script}`);
  await expect(term).toHaveExited(status);
  expect(term.transcript.text()).toBe(String(term.pid));
});

test('Ctrl+Z stops a program, and SIGCONT lets it go on', async () => {
  const term = await sh('trap "echo back" CONT; echo ready; cat', { ready: 'ready' });
  await term.press('Ctrl+Z');
  await until(() => execFileSync('ps', ['-o', 'stat=', '-p', String(term.pid)], { encoding: 'utf8' }).startsWith('T'));
  await term.signal('SIGCONT');
  await term.press('Ctrl+D');
  await expect(term).toContainText('back');
});

test('the line settings are those that stored goldens show', async ({ skip }) => {
  need(skip, '/proc/self');
  const term = await run('stty -g', { cols: 120 });
  expect(term.transcript.text()).toMatch(/^6d02:5:4bf:8a3b:3:1c:7f:15:4:0:1:0:11:13:1a:ff:12:f:17:16:ff(:0)+$/);
});

test.runIf(hasLinuxPaths).each([{}, { stdin: 'x', stdout: 'pipe', stderr: 'pipe' } as const])(
  'a program starts with three descriptors, and ignores and blocks no signal, with %j',
  async (options) => {
    const term = await spawnTerminal('sleep', ['600'], options);
    // The loader opens files for a moment.
    await expect.poll(() => readdirSync(`/proc/${term.pid}/fd`)).toEqual(['0', '1', '2']);
    expect(readFileSync(`/proc/${term.pid}/status`, 'utf8')).toMatch(/SigBlk:\s0+\nSigIgn:\s0+\n/);
  },
);

test('a program that the system refuses to start fails the spawn, with the reason', async () => {
  const error = await errorOf(() => spawnTerminal('true', ['x'.repeat(3_000_000)]));
  expect(error).toMatchObject({ code: 'SPAWN_FAILED', message: 'Cannot start "true": Argument list too long.' });
});

test('a signal to its parent does not take the terminal from a program', async () => {
  const term = await run('for name in TERM INT HUP USR1; do kill -$name $PPID; done; echo still here');
  expect(term.transcript.text()).toBe('still here');
});

test('a program whose keeper is killed is ended, and the test is told', async () => {
  const term = await sh('trap "" HUP; echo ready; read x; kill -KILL $PPID; exec sleep 600', { ready: 'ready' });
  await term.submit();
  const error = await errorOf(() => term.waitFor('never'));
  expect(error.message).toContain('The process that keeps its terminal was killed.');
  await until(() => !isRunning(term.pid));
});

test('close gets its answers from a keeper that was stopped', async () => {
  const term = await sh('read x; kill -STOP $PPID; echo stopped; read x');
  await term.submit();
  await term.waitFor('stopped');
  await term.close();
  expect(isRunning(term.pid)).toBe(false);
});

test.runIf(hasLinuxPaths)('close ends a daemon although that kills the keeper meanwhile', async ({ skip }) => {
  need(skip, 'setsid');
  const term = await run(`setsid sh -c 'trap "kill -KILL $0" HUP; echo $$; while :; do sleep 600; done' $PPID &`);
  await term.close();
  expect(isRunning(Number(term.screen().row(0)))).toBe(false);
});

test('a program that has ended and left nothing needs no keeper', async () => {
  const term = await run('echo $PPID');
  await until(() => !isRunning(Number(term.transcript.text())));
  expect(term.session.ending.status).toEqual({ code: 0, signal: null });
});

test('a wait sees all that a program wrote to a pipe before it came to rest', async () => {
  const term = await sh('while read n; do seq "$n"; done', { stdout: 'pipe' });
  for (let round = 1; round <= 20; round++) {
    await term.submit('9999');
    await term.waitForSettled();
    expect(term.stdout.raw()).toHaveLength(48_888 * round);
  }
});

test('messages arrive whole, wherever their stream is cut', () => {
  const messages = fc.array(fc.array(fc.uint8Array()));
  fc.assert(
    fc.property(messages, fc.integer({ min: 1, max: 40 }), (sent, chunkLength) => {
      const received: Uint8Array[][] = [];
      const push = decoding((fields) => received.push(fields.map((field) => Uint8Array.from(field))));
      const stream = Buffer.concat(sent.map(encode));
      for (let start = 0; start < stream.length; start += chunkLength) {
        push(stream.subarray(start, start + chunkLength));
      }
      expect(received).toEqual(sent);
    }),
  );
});

describe('in a series of spawns', () => {
  test('each program gets the umask of its own spawn', async () => {
    const original = process.umask(0o022);
    onTestFinished(() => void process.umask(original));
    for (const mask of ['0022', '0022', '0022', '0077', '0077', '0002']) {
      process.umask(mask);
      expect((await run('umask')).transcript.text()).toBe(mask);
    }
  });

  test("each terminal's events come in the async context of its own spawn", async () => {
    const storage = new AsyncLocalStorage<number>();
    for (const index of [1, 2, 3, 4]) {
      const term = await storage.run(index, () => sh('read x; echo piped', { stdout: 'pipe' }));
      const seen = new Set();
      term.session.subscribe(({ type }) => ['output', 'piped', 'exit'].includes(type) && seen.add(storage.getStore()));
      // An input call may read the echo itself, in its own context.
      await storage.run(0, () => term.submit().then(() => term.waitForExit()));
      seen.delete(0);
      expect([...seen]).toEqual([index]);
    }
  });
});
