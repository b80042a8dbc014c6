import { describe, expect, test } from 'vitest';
import { hasProbe } from '../support/helpers.js';
import { RunnerProject, RUNNERS } from '../support/project.js';

const FILES = ['a.test.js', '__snapshots__/a.test.js.snap', 'one.screen'];

describe.each(RUNNERS)('%s', (runner) => {
  test('death by a signal fails a test that did not cause it and does not look at it', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': String.raw`
        const crashing = () => sh('echo hi; kill -SEGV $$');
        const waiting = (script = '') => sh(script + 'echo up; while :; do sleep 1; done', { ready: 'up' });
        const ended = (term) => term.waitFor(() => !term.isAlive);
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
        test('good: ends its group when interrupted', async () => { const term = await waiting('trap "kill 0" INT; '); await term.interrupt(); await ended(term); });
        test('bad: restored', async () => { await expect(await crashing()).toHaveRestoredTerminal(); });
        test.concurrent('bad: concurrent', async () => { await ended(await crashing()); });
        describe('shared', () => {
          let term;
          beforeAll(async () => { term = await sh('read x; kill -SEGV $$'); });
          test('bad: shared', async () => { await term.submit(); await ended(term); });
          test('good: after the shared one', () => {});
        });
        test('good: matcher afterwards', async () => {
          const term = await crashing();
          await expect(term).toMatchScreenSnapshot();
          await expect(term).toHaveExited({ signal: 'SIGSEGV' });
        });
        test('good: waitForExit', async () => { await (await crashing()).waitForExit(); });
        test('good: exit', async () => { const term = await crashing(); await ended(term); expect(term.exit.signal).toBe('SIGSEGV'); });
        test('good: caught', async () => { await expect((await crashing()).waitFor('never')).rejects.toThrow('SIGSEGV'); });
        test('good: error screen', async () => { await expect(await sh('echo Usage; exit 2')).toMatchScreenSnapshot(); });
        test.each([
          ['signal', (term) => term.signal('SIGTERM')],
          ['kill', (term) => term.kill()],
          ['interrupt', (term) => term.interrupt()],
          ['process.kill', (term) => process.kill(term.pid, 9)],
        ])('good: %s', async (_, end) => { const term = await waiting(); await end(term); await ended(term); });
        test('good: crash on being hung up', async () => { await waiting('trap "kill -SEGV $$" HUP; '); });
        test.${runner === 'jest' ? 'failing' : 'fails'}('good: known crash', async () => { await ended(await crashing()); });`,
    });
    const { passed, failed, out } = await project.test();
    expect(passed.filter((title) => !title.startsWith('good'))).toEqual([]);
    expect(failed.filter((title) => !title.startsWith('bad'))).toEqual([]);
    expect(failed).toHaveLength(8);
    expect(out).toMatch(/The program died of SIGSEGV, which the test did not send[^]*│hi[^]*Trace: /);
    expect(project.read(FILES[1])).not.toContain('bad: golden');
  });

  test.runIf(hasProbe)("a crash on the test's last key fails it, and does not race with the cleanup", async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `test.each(Array.from({ length: 20 }, (_, n) => n))('%i', async (n) => {
        const term = await sh('echo up; read x; i=0; while [ $((i+=1)) -lt 2000 ]; do :; done; kill -SEGV $$', { ready: 'up' });
        await term.submit();
        if (n % 2) await term.close();
      });`,
    });
    expect((await project.test()).passed).toEqual([]);
  });

  test('-u leaves the golden of a blank region, or of a test that fails on the exit code', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        test('region', async () => { await expect(await sh(process.env.SCRIPT)).toMatchScreenSnapshot({ region: { row: 1 } }); });
        test('code', async () => {
          const term = await sh(process.env.SCRIPT);
          await term.waitForExit();
          await expect(term).toMatchScreenSnapshot();
          await expect(term).toHaveExited({ code: 0 });
        });`,
    });
    await project.test([], { SCRIPT: 'echo one; echo two' });
    const before = project.read(FILES[1]);
    expect((await project.test(['-u'], { SCRIPT: 'echo Error; exit 1' })).passed).toEqual([]);
    expect(project.read(FILES[1])).toBe(before);
  });

  test('-u leaves good goldens when the program crashes, or fails and leaves a blank screen', async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `
        const start = async () => {
          const term = await sh(process.env.SCRIPT);
          if (process.env.LOOK) await term.waitForExit();
          return term;
        };
        test('snap', async () => { await expect(await start()).toMatchScreenSnapshot(); });
        test('inline', async () => { await expect(await start()).toMatchInlineScreenSnapshot(); });
        test('file', async () => { await expect(await start()).toMatchScreenFile('one.screen'); });`,
    });
    await project.test([], { SCRIPT: 'echo good' });
    const before = FILES.map((name) => project.read(name));
    for (const SCRIPT of [
      'exit 1',
      String.raw`printf '\033[44m\033[2J'; exit 1`,
      'echo wrong; kill -SEGV $$',
      String.raw`printf '\033[?1049hboot\033[?1049l'; exit 1`,
    ]) {
      expect((await project.test(['-u'], { SCRIPT })).passed).toEqual([]);
      expect(FILES.map((name) => project.read(name))).toEqual(before);
    }
    expect(await project.test(['-u'], { SCRIPT: 'exit 1', LOOK: '1' })).toMatchObject({
      code: 0,
      counts: { updated: 3 },
    });
  });
});
