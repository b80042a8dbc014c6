// A test reaches none of the user's things.
import { existsSync, readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';
import { Project } from '../../../helpers/project.js';

const TOOL = `
  const run = (script, options) => ttysnap.runCommand('sh', ['-c', script], options);
  const login = (name, options) => run('echo ' + name + ' >~/.login', options);
  const whoami = async (options) => (await run('cat ~/.login 2>/dev/null || echo nobody', options)).transcript.text();
  const homeOf = async (options) => (await run('true', options)).home;`;

cases('homes', (test, runner) => {
  test('each attempt of a test has one, and the tests of a suite share that of its beforeAll', async ({
    newProject,
  }) => {
    const project = newProject({
      'a.test.js': `${TOOL}
        const homes = [];
        afterEach(async () => { homes.push(await homeOf()); });
        test('login and whoami', async () => { await login('ann'); expect(await whoami()).toBe('ann'); });
        test('the next test', async () => { expect(await whoami()).toBe('nobody'); });
        test('a fresh one', async () => {
          await login('ann');
          expect([await whoami({ isolateHome: true }), await whoami({ homeFiles: {} })]).toEqual(['nobody', 'nobody']);
        });
        test.concurrent.each(['ann', 'bob'])('concurrent %s', async (name) => {
          await login(name);
          if ((await whoami()) !== name) throw new Error('shared');
        });
        describe('retries', () => {
          let attempts = 0;
          ${runner === 'jest' ? 'jest.retryTimes(1);' : ''}
          test('retried', ${runner === 'jest' ? '' : '{ retry: 1 }, '}async () => {
            expect(await whoami()).toBe('nobody');
            await login('ann');
            expect(++attempts).toBe(2);
          });
        });
        describe('beforeEach', () => {
          beforeEach(() => login('each'));
          test('each', async () => { expect(await whoami()).toBe('each'); });
        });
        describe('beforeAll', () => {
          beforeAll(() => login('all'));
          test('first', async () => { expect(await whoami()).toBe('all'); });
          describe('inner', () => {
            beforeAll(async () => { expect(await whoami()).toBe('all'); });
            test('inner', async () => { expect(await whoami()).toBe('all'); });
          });
        });
        describe('beside it', () => {
          test('beside', async () => { expect(await whoami()).toBe('nobody'); });
        });
        describe('kept', () => {
          let term;
          test('kept', async () => { term = await sh('read x', { closeAfter: 'file' }); });
          test('only homes in use are left', () => {
            expect([fs.existsSync(term.home), fs.existsSync(homes[0])]).toEqual([true, false]);
            fs.writeFileSync(__dirname + '/homes', homes.join(' '));
          });
        });`,
    });
    const { passed, failed } = await project.test();
    expect([passed.length, failed]).toEqual([12, []]);
    const homes = project.read('homes').split(' ');
    expect(homes.filter((home) => existsSync(home))).toEqual([]);
  });

  test('the real home is neither read nor changed', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `${TOOL}
        const bait = process.env.BAIT;
        const own = { HOME: bait, XDG_CONFIG_HOME: bait, GIT_CONFIG_GLOBAL: bait + '/.gitconfig' };
        const before = Object.keys(own).map((name) => [name, process.env[name]]);
        beforeAll(() => { Object.assign(process.env, own); });
        afterAll(() => before.forEach(([name, value]) => (value === undefined ? delete process.env[name] : (process.env[name] = value))));
        const script = 'cat ~/.toolrc 2>/dev/null; echo theirs | tee ~/.toolrc >$XDG_CONFIG_HOME/tool; git config --global a.b c; echo ~';
        test.each([
          ['by default', () => ({})],
          ['with all variables', () => ({ env: { ...process.env } })],
          ['with isolateHome and all variables', () => ({ isolateHome: true, env: { ...process.env } })],
          ['with inheritEnv', () => ({ inheritEnv: true })],
          ['with its name in inheritEnv', () => ({ inheritEnv: ['HOME', 'XDG_CONFIG_HOME'] })],
        ])('%s', async (_, optionsOf) => {
          await expect((await run(script, optionsOf())).transcript).toMatchScreen('<home>');
        });
        test('unless it is asked for', async () => {
          await expect((await run('cat ~/.toolrc', { isolateHome: false })).transcript).toMatchScreen('mine');
        });`,
    });
    const bait = new Project({ 'home/.toolrc': 'mine' });
    const { passed, failed } = await project.test([], { BAIT: bait.path('home') });
    expect([passed.length, failed]).toEqual([6, []]);
    expect([readdirSync(bait.path('home')), bait.read('home/.toolrc')]).toEqual([['.toolrc'], 'mine']);
  });
});
