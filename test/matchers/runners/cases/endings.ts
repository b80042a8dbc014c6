// The first rule of the verdict, for each way to start a program.
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

const SNAP = '__snapshots__/a.test.js.snap';

/** Each starts a program that shows "up", and on Enter, shows "Saved" and ends with a code. */
const STARTS = String.raw`
  const script = (code) => 'echo up; read x; echo Saved; exit ' + code;
  const onEnter = (io, end) => { io.stdout.write('up\n'); io.stdin.once('data', () => { io.stdout.write('Saved\n'); end(); }); };
  const starts = {
    spawnTerminal: (code, options) => sh(script(code), options),
    spawnNode: (code, options) => ttysnap.spawnNode('program.cjs', [String(code)], options),
    'spawnNode with a clock': (code, options) => ttysnap.spawnNode('program.cjs', [String(code)], { clock: 0, ...options }),
    async spawnShell(code, options) {
      const shell = await ttysnap.spawnShell('sh', { ...options, ready: undefined });
      await shell.type('echo Saved; exit ' + code);
      return shell;
    },
    'process.exit in a mount': (code, options) => ttysnap.mountTerminal((io) => onEnter(io, () => process.exit(code)), options),
    'exitCode in a mount': (code, options) =>
      ttysnap.mountTerminal((io) => onEnter(io, () => { process.exitCode = code; process.exit(); }), options),
    'exitCode and a result': (code, options) =>
      ttysnap.mountTerminal((io) => new Promise((resolve) => onEnter(io, () => { process.exitCode = code; resolve(); })), options),
  };`;
const PROGRAM = `console.log('up'); process.stdin.once('data', () => { console.log('Saved'); process.exit(Number(process.argv[2])); });`;

const crashing = `const crashing = (options) => sh('echo hi; kill -SEGV $$', options);
  const waiting = (script = '', options) => sh(script + 'echo up; read x; read x', { ready: 'up', ...options });
  const ended = (term) => term.waitFor(() => !term.isAlive);`;

function expectVerdicts({ passed, failed }: { passed: string[]; failed: string[] }, count: number) {
  expect(passed.filter((title) => !title.startsWith('good'))).toEqual([]);
  expect(failed.filter((title) => !title.startsWith('bad'))).toEqual([]);
  expect(passed.length + failed.length).toBe(count);
}

cases('endings', (test, runner) => {
  test('a code other than 0 fails its test unless it is stated, however the program was started', async ({
    newProject,
  }) => {
    const project = newProject({
      'program.cjs': PROGRAM,
      'a.test.js': `${STARTS}
        afterEach(() => expect(process.exitCode ?? 0).toBe(0));
        describe.each(Object.keys(starts))('%s', (name) => {
          const finish = async (code, options) => {
            const term = await starts[name](code, { ready: 'up', ...options });
            await term.press('Enter');
            return term;
          };
          test('good: 0, ' + name, async () => { await (await finish(0)).waitForExit(); });
          test('bad: on the last key, ' + name, async () => { await finish(3); });
          test('bad: only looked at, ' + name, async () => {
            const term = await finish(3);
            await expect(term).toHaveExited();
            expect([await term.waitForExit(), term.exit.code]).toEqual([term.exit, 3]);
            await expect(term).not.toHaveExited({ code: 0 });
          });
          test('good: matcher, ' + name, async () => { await expect(await finish(3)).toHaveExited({ code: 3 }); });
          test('good: option, ' + name, async () => { await finish(3, { expectExit: { code: 3 } }); });
          test('bad: another code than the option, ' + name, async () => { await finish(0, { expectExit: { code: 3 } }); });
        });`,
    });
    const result = await project.test();
    expectVerdicts(result, 7 * 6);
    expect(result.out).toMatch(/add: await expect\(term\)\.toHaveExited\(\{ code: 3 \}\);[^]*│Saved[^]*Trace: /);
  });

  test('a signal fails its test unless the test has sent or stated it', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': String.raw`${crashing}
        test('bad: golden', async () => { await expect(await crashing()).toMatchScreenSnapshot(); });
        test('bad: killed from outside', async () => { await ended(await sh('echo hi; kill -KILL $$')); });
        test('bad: another signal than the one sent', async () => {
          const term = await waiting('trap "kill -ABRT $$" USR1; ');
          await term.signal('SIGUSR1');
          await ended(term);
        });
        test('bad: closed by the test, among many', async () => {
          const term = await crashing();
          await ended(term);
          await term.close();
          for (let n = 0; n < 12; n++) await (await sh('true')).close();
        });
        test('bad: behind a wrapper', async () => { await ended(await sh("echo hi; sh -c 'kill -SEGV $$'; exit $?")); });
        test('bad: restored', async () => { await expect(await crashing()).toHaveRestoredTerminal(); });
        test('bad: a wait whose error is caught', async () => { await (await crashing()).waitFor('never').catch(() => {}); });
        test('bad: crash on being hung up', async () => { await waiting('trap "kill -SEGV $$" HUP; '); });
        test('bad: a command that is missing its file', async () => {
          await expect(await ttysnap.runCommand('sh', ['missing.sh'])).not.toContainText('Error');
        });
        test.concurrent('bad: concurrent', async () => { await ended(await crashing()); });
        describe('shared', () => {
          let term;
          beforeAll(async () => { term = await sh('read x; kill -SEGV $$'); });
          test('bad: shared', async () => { await term.submit(); });
          test('good: after the shared one', () => {});
        });
        test('good: matcher afterwards', async () => {
          const term = await crashing();
          await expect(term).toMatchScreenSnapshot();
          await expect(term).toHaveExited({ signal: 'SIGSEGV' });
        });
        test('good: any', async () => { await ended(await crashing({ expectExit: 'any' })); });
        test('good: a code on being hung up', async () => { await waiting('trap "exit 9" HUP; '); });
        test('good: 130 after Ctrl+C', async () => { await (await waiting('trap "exit 130" INT; ')).interrupt(); });
        test('bad: 130 after the key that follows Ctrl+C', async () => {
          const term = await sh('trap "echo again" INT; echo up; until read x; do :; done; exit 130', { ready: 'up' });
          await term.interrupt();
          await term.waitFor('again');
          await term.submit();
          await ended(term);
        });
        test('bad: 1 after Ctrl+C', async () => { await (await waiting('trap "exit 1" INT; ')).interrupt(); });
        test.each([
          ['signal', (term) => term.signal('SIGTERM')],
          ['kill', (term) => term.kill()],
          ['interrupt', (term) => term.interrupt()],
        ])('good: %s', async (_, end) => { const term = await waiting(); await end(term); await ended(term); });
        test.${runner === 'jest' ? 'failing' : 'fails'}('good: known crash', async () => { await ended(await crashing()); });`,
    });
    const result = await project.test();
    expectVerdicts(result, 22);
    expect(result.out).toContain("add: await expect(term).toHaveExited({ signal: 'SIGSEGV' });");
    expect(project.read(SNAP)).not.toContain('bad: golden');
  });

  test("a crash on the test's last key does not race with the cleanup", async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `test.each(Array.from({ length: 20 }, (_, n) => n))('%i', async (n) => {
        const term = await sh('echo up; read x; i=0; while [ $((i+=1)) -lt 2000 ]; do :; done; exit 1', { ready: 'up' });
        await term.submit();
        if (n % 2) await term.close();
      });`,
    });
    expect((await project.test()).failed).toHaveLength(20);
  });

  test("a stored golden states its transcript's ending, and an update brings no other one in", async ({
    newProject,
  }) => {
    const project = newProject({
      'a.test.js': `
        const { SCRIPT, CODE } = process.env;
        const start = () => ttysnap.runCommand('sh', ['-c', SCRIPT], CODE ? { expectExit: { code: Number(CODE) } } : {});
        const transcript = async () => (await start()).transcript;
        test('golden', async () => { await expect(await transcript()).toMatchScreenSnapshot(); });
        test('plain', async () => { expect({ nested: await transcript() }).toMatchSnapshot(); });
        test('inline', async () => { await expect(await transcript()).toMatchInlineScreenSnapshot(); });
        test('file', async () => {
          const lines = await transcript();
          await expect(lines).toMatchScreenFile('one.screen');
          await expect(lines).toMatchScreenFile('one.screen');
        });`,
    });
    const ALL = ['file', 'golden', 'inline', 'plain'];
    const stored = () => ['a.test.js', SNAP, 'one.screen'].map((name) => project.has(name) && project.read(name));
    const passes = async (args: string[], SCRIPT: string, CODE = '') =>
      (await project.test(args, { SCRIPT, CODE })).passed;

    const nothing = stored();
    expect(await passes([], 'echo Usage; exit 2')).toEqual([]);
    expect(stored()).toEqual(nothing);
    expect(await passes([], 'echo Usage; exit 2', '2')).toEqual(ALL);
    expect(await passes([], 'echo Usage; exit 2')).toEqual(ALL);
    expect(await passes(['-u'], 'echo Help; exit 2')).toEqual(ALL);

    const before = stored();
    for (const ending of ['exit 127', 'kill -SEGV $$', 'exit 0']) {
      expect(await passes(['-u'], `echo Help; ${ending}`)).toEqual([]);
      expect(stored()).toEqual(before);
    }
    expect(project.lastOutput).toMatch(/its golden says "exit 2"[^]*toHaveExited\(\{ code: 0 \}\)/);
    expect(await passes(['-u'], 'echo Help', '0')).toEqual(ALL);
  });

  test("a call's own expectExit demands its exit, and a default only permits it", async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `${crashing}
        const expectExit = { code: 2 };
        test('bad: still running', async () => { await waiting('', { expectExit, timeout: 1000, ready: undefined }); });
        test('bad: the code comes only of the hang-up', async () => {
          await (await waiting('trap "exit 2" HUP; ', { expectExit })).close();
        });
        test('bad: killed by the test', async () => { await (await waiting('', { expectExit })).kill(); });
        test('good: it comes after the last line of the test', async () => { await sh('sleep 1.5; exit 2', { expectExit }); });
        test('good: a hang-up', async () => { await waiting('', { expectExit: { signal: 'SIGHUP' } }); });
        test('good: 0 is no demand', async () => { await waiting('', { expectExit: { code: 0 } }); });
        describe('shared', () => {
          let term;
          beforeAll(async () => { term = await sh('read x; exit 2', { expectExit }); });
          test('good: an earlier test', () => {});
          test('good: the last test', async () => { await term.submit(); });
        });
        describe('configure', () => {
          beforeAll(() => configure({ expectExit }));
          afterAll(() => configure({ expectExit: undefined }));
          test('good: running', async () => { await waiting(); });
          test.each([0, 2])('good: %i', async (code) => { await ended(await sh('echo hi; exit ' + code)); });
          test('bad: another code', async () => { await ended(await sh('echo hi; exit 3')); });
        });`,
    });
    const result = await project.test();
    expectVerdicts(result, 12);
    expect(result.out).toContain('The program was expected to end with { code: 2 }, but it was still running.');
  });

  test('a program finishes what its last key has started before any afterEach hook runs', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `
        const marker = __dirname + '/needed';
        const save = async (file) => {
          fs.writeFileSync(marker, '');
          const term = await sh('echo up; read x; echo Saved; sleep 0.3; test -e "$FILE" || exit 1; read x', { ready: 'up', env: { FILE: file } });
          await term.submit();
          await expect(term).toContainText('Saved');
        };
        afterEach(() => fs.rmSync(marker, { force: true }));
        test('good: outer', () => save(marker));
        test('bad: outer', () => save('missing'));
        describe('inner', () => {
          afterEach(() => fs.rmSync(marker, { force: true }));
          test('good: inner', () => save(marker));
        });`,
    });
    expectVerdicts(await project.test(), 3);
  });

  test('-u leaves every kind of golden when the program fails', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `
        const start = () => ttysnap.runCommand('sh', ['-c', process.env.SCRIPT], { cols: 9, rows: 2 });
        test('snap', async () => { await expect(await start()).toMatchScreenSnapshot(); });
        test('plain', async () => { expect((await start()).screen()).toMatchSnapshot(); });
        test('inline', async () => { await expect(await start()).toMatchInlineScreenSnapshot(); });
        test('file', async () => { await expect(await start()).toMatchScreenFile('one.screen'); });`,
    });
    const stored = () => ['a.test.js', SNAP, 'one.screen'].map((name) => project.read(name));
    await project.test([], { SCRIPT: 'echo good' });
    const before = stored();
    for (const SCRIPT of ['exit 1', 'echo wrong; kill -SEGV $$']) {
      expect((await project.test(['-u'], { SCRIPT })).passed).toEqual([]);
      expect(stored()).toEqual(before);
    }
  });
});
