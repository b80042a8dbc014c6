import { execFileSync } from 'node:child_process';
import { existsSync, linkSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { configure, masks, renderScreen, runCommand, spawnTerminal, type TerminalOptions } from '../../../src/index.js';
import { deferred } from '../../../src/support/clock.js';
import { isRunning, scratch } from '../../helpers/helpers.js';

const run = (script: string, options: TerminalOptions) => runCommand('sh', ['-c', script], options);
const linesOf = async (script: string, options: TerminalOptions) => (await run(script, options)).transcript.lines();
const error = new Error('of the test');

describe('commands', () => {
  test('a handler gets the call as it was made', async () => {
    const git = vi.fn(async ({ stdin }) => `${await stdin()}${await stdin()}`);
    const script = `cd sub; echo in | NODE_OPTIONS=--no-such-flag A=1 git '' "a b" '$x' --help -e`;
    const term = await run(script, { files: { 'sub/': '' }, commands: { git } });
    const [{ args, cwd, env }] = git.mock.calls[0]!;
    expect([args, cwd]).toEqual([['', 'a b', '$x', '--help', '-e'], join(term.cwd, 'sub')]);
    expect(env).toMatchObject({ A: '1', NODE_OPTIONS: '--no-such-flag' });
    expect(Object.keys(env).filter((name) => name.includes('STUB'))).toEqual([]);
    expect(term.transcript.lines()).toEqual(['in', 'in']);
  });

  test('it gives nothing, a string, or streams and a code', async () => {
    const commands = {
      a: () => {},
      "it's": () => 'text\n',
      c: () => ({ stdout: Buffer.from('out'), stderr: 'err\n', code: 3 }),
    };
    expect(await linesOf(`a; "it's"; x=$(c); echo $? $x`, { commands })).toEqual(['text', 'err', '3 out']);
  });

  test('long output arrives whole, and a reader may stop early', async () => {
    const lines = await linesOf('big | wc -c; big | head -c 1', { commands: { big: () => 'x'.repeat(3e6) } });
    expect(lines.map((line) => line.trim())).toEqual(['3000000', 'x']);
  });

  test('it stands before a PATH of the test, and adds to the defaults', async () => {
    configure({ commands: { ls: () => 'stub ' } });
    onTestFinished(() => configure({ commands: undefined }));
    expect(await linesOf('ls; cat', { env: { PATH: '/usr/bin:/bin' }, commands: { cat: () => 'too' } })).toEqual([
      'stub too',
    ]);
  });

  test('the program is not at rest while a handler runs, but a marker can be waited for', async () => {
    const [called, answer] = [deferred<void>(), deferred<string>()];
    const push = () => (called.resolve(), answer.promise);
    const term = await spawnTerminal('sh', ['-c', 'echo Pushing; push; read x'], { commands: { push }, settle: 20 });
    await called.promise;
    await term.waitFor('Pushing');
    const options = { timeout: 700 };
    await expect(expect(term).not.toContainText('Error', options)).rejects.toThrow('waits for the handler of "push"');
    const settled = term.waitForSettled({ settle: 1000 });
    answer.resolve('Error');
    expect((await settled).text()).toBe('Pushing\nError');
  });

  test('a handler that throws ends the program, and its error is thrown as it is', async () => {
    const commands = { git: () => Promise.reject(error) };
    const term = await spawnTerminal('sh', ['-c', 'read x; git; touch went-on; read x'], {
      commands,
      files: {},
      expectExit: 'any',
    });
    await term.submit();
    await expect(term.waitFor('never')).rejects.toBe(error);
    expect([isRunning(term.pid), term.files()]).toEqual([false, {}]);
  });

  test.each([7, { code: 256 }, { out: 'x' }, ['x']])('the result %j is refused', async (result) => {
    await expect(run('git', { commands: { git: () => result as never } })).rejects.toThrow('the handler for "git"');
  });

  test.each(['../git', 'bin/git', '..', '', 'a\\b'])('the name %j is refused', async (name) => {
    await expect(run('true', { commands: { [name]: () => {} } })).rejects.toThrow('must be the name of a command');
  });
});

describe('setup and env', () => {
  test('setup runs after the files are written, and env names the folders', async () => {
    const term = await run('cat "$NOTES" ~/b; echo "$CACHE"', {
      files: { a: 'one' },
      async setup({ cwd, home }) {
        await writeFile(join(cwd, 'a'), ' two\n', { flag: 'a' });
        await writeFile(join(home, 'b'), 'three\n');
      },
      env: ({ cwd, home }) => ({ NOTES: `${cwd}/a`, CACHE: `${home}/cache` }),
    });
    await expect(term.transcript).toMatchScreen(['one two', 'three', '<home>/cache']);
  });

  test('setup gets temporary folders even if no option asks for them', async () => {
    const setup = vi.fn(({ cwd, home }) => [cwd, home]);
    const term = await run('true', { setup });
    await term.close();
    expect(setup.mock.results[0]!.value).toEqual([term.cwd, term.home]);
    expect([existsSync(term.cwd), term.home]).toEqual([false, expect.stringContaining('/ttysnap-')]);
  });

  test.each(['setup', 'env'])('a failure of %s is thrown as it is, and leaves no folder', async (name) => {
    let folder = '';
    const fail = ({ cwd }: { cwd: string }) => {
      folder = cwd;
      throw error;
    };
    await expect(run('true', { files: {}, [name]: fail })).rejects.toBe(error);
    expect([folder === '', existsSync(folder)]).toEqual([false, false]);
  });

  test('a function adds to the default variables, and what it gives is checked', async () => {
    configure({ env: () => ({ A: 'a', B: 'a' }) });
    onTestFinished(() => configure({ env: undefined }));
    expect(await linesOf('echo $A$B', { env: { B: 'b' } })).toEqual(['ab']);
    await expect(run('true', { env: (async () => ({})) as never })).rejects.toThrow('What the function env gives');
  });
});

describe('file times', () => {
  const timesIn = (folder: string, names: string[]) => names.map((name) => statSync(join(folder, name)).mtimeMs);

  test('fixture files share one time', async () => {
    const names = Array.from({ length: 300 }, (_, index) => `d${index % 9}/${index}`);
    const term = await run('true', { files: Object.fromEntries(names.map((name) => [name, ''])) });
    expect(new Set(timesIn(term.cwd, [...names, 'd0', '.'])).size).toBe(1);
  });

  test('fileTime holds for what setup makes, and for nothing outside', async () => {
    const outside = scratch();
    for (const name of ['soft', 'hard']) {
      writeFileSync(join(outside, name), '');
      utimesSync(join(outside, name), 5, 5);
    }
    const setup = ({ cwd }: { cwd: string }) => {
      writeFileSync(join(cwd, 'made'), '');
      symlinkSync(outside, join(cwd, 'link'));
      linkSync(join(outside, 'hard'), join(cwd, 'hard'));
    };
    const term = await run('true', { files: { a: '' }, homeFiles: { b: '' }, setup, fileTime: '2026-01-01T09:00' });
    expect(timesIn(term.cwd, ['a', 'made', '../home/b'])).toEqual(Array(3).fill(Date.UTC(2026, 0, 1, 9)));
    expect(timesIn(outside, ['soft', 'hard'])).toEqual([5000, 5000]);
  });

  test('git takes fixture files that setup has added for unchanged', async () => {
    const setup = ({ cwd }: { cwd: string }) => execFileSync('sh', ['-c', 'git init -q; git add .'], { cwd });
    expect(await linesOf('git --no-pager diff-files', { files: { a: 'a' }, setup, fileTime: '2020-01-01' })).toEqual(
      [],
    );
  });
});

test('the masks for who and where take whole names only', () => {
  const [user, host] = [userInfo().username, hostname()];
  const screen = renderScreen(`${user}@${host}:/home/${user} x${user} ${user}.txt`, { cols: 300 });
  expect(screen.mask(masks.user, masks.host).text()).toBe(`<user>@<host>:/home/<user> x${user} ${user}.txt`);
});

test('a bar and a prompt give one golden for names of any length', () => {
  const goldenFor = (name: string) => {
    const mask = { ...masks.user, pattern: name };
    return String(
      renderScreen(`${`rw ${name} ${name} 4K`.padEnd(37)}1/2\n${name}@box:~$ `, { cols: 40, rows: 3, mask }),
    );
  };
  expect(goldenFor('root')).toBe(goldenFor('maintainer'));
});

test('a burst is one write, in the encoding that the program has asked for', async () => {
  const script = String.raw`printf '\033[?1h'; stty raw -echo; echo up; dd bs=99 count=1 2>/dev/null | tr '\033' E`;
  const term = await spawnTerminal('sh', ['-c', script], { ready: 'up' });
  await expect(term.burst('Escape', 'a')).rejects.toThrow('Send it with press');
  await term.burst('Up', 'Up', 'a');
  await expect(term).toContainText('EOAEOAa');
});

test("a padded day after the user's name is not taken for the gap of a status bar", () => {
  const [short, long] = ['al', 'alexandra'].map((name) => {
    const bar = `${name} Jan  1 2026`.padEnd(37) + '1/2';
    return renderScreen(bar, { cols: 40, rows: 1 })
      .mask({ ...masks.user, pattern: name })
      .text();
  });
  expect(short).toBe(`${'<user> Jan  1 2026'.padEnd(37)}1/2`);
  expect(long).toBe(short);
});
