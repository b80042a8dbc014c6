import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { launchAgent } from '../../../src/agent.js';
import { explore } from '../../../src/explore.js';
import type { TerminalOptions } from '../../../src/index.js';
import { run, scratch, sh } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

afterEach(() => void vi.unstubAllEnvs());

/** Makes a folder with these files the runner's home. */
function asRealHome(files: Record<string, string> = {}) {
  const home = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  vi.stubEnv('HOME', home);
  for (const name of Object.keys(process.env).filter((each) => /^(?:XDG|RUSTUP|GO|MISE|ASDF|npm_config)/.test(each))) {
    vi.stubEnv(name, undefined);
  }
  return home;
}

const echo = async (words: string, options?: TerminalOptions) =>
  (await run(`echo ${words}`, { cols: 300, ...options })).transcript.text();

test.each([{}, { isolateHome: true }, { files: {} }])('goldens call it <home>, with %j', async (options) => {
  const term = await run('echo ~/a $XDG_CONFIG_HOME', { ...options, cols: 100 });
  expect(String(term.transcript)).toBe('transcript exit 0\n│ <home>/a <home>/.config');
});

test('its mask leaves text alone that only looks like a piece of its path', async () => {
  const random = (await run('true')).home!.slice(-11, -5);
  const text = `${random.slice(-1)}/home ttysnap-${random[0]}est`;
  expect(String((await run(`echo ${text}`)).transcript)).toBe(`transcript exit 0\n│ ${text}`);
});

test("a HOME of the test's own is used, and the XDG folders follow it", async () => {
  const own = scratch();
  vi.stubEnv('XDG_CONFIG_HOME', asRealHome());
  expect(await echo('~ [$XDG_CONFIG_HOME]', { env: { ...process.env, HOME: own } })).toBe(`${own} []`);
  expect(await echo('$XDG_CONFIG_HOME', { env: { XDG_CONFIG_HOME: own } })).toBe(own);
});

test("all of the runner's variables bring neither its settings nor its repository, but a named one does", async () => {
  const home = asRealHome();
  vi.stubEnv('KUBECONFIG', join(home, 'kube'));
  vi.stubEnv('GIT_DIR', '/project/.git');
  vi.stubEnv('APP_CONFIG', '/etc/app');
  expect(await echo('[$KUBECONFIG$GIT_DIR] $APP_CONFIG', { inheritEnv: true })).toBe('[] /etc/app');
  expect(await echo('$KUBECONFIG', { inheritEnv: ['KUBECONFIG'] })).toBe(join(home, 'kube'));
});

test('version managers are told where their folders are, and nothing that may hold a token', async () => {
  const home = asRealHome({
    '.rustup/a': '',
    '.cargo/a': '',
    '.asdf/a': '',
    '.local/a': '',
    '.tool-versions': 'node 22',
  });
  vi.stubEnv('GOCACHE', '/cache/go');
  const words = '$RUSTUP_HOME $ASDF_DATA_DIR $GOCACHE [$CARGO_HOME$VOLTA_HOME$PYTHONUSERBASE] $(cat ~/.tool-versions)';
  expect(await echo(words)).toBe(`${home}/.rustup ${home}/.asdf /cache/go [] node 22`);
  expect(await echo('[$RUSTUP_HOME]', { homeFiles: { '.rustup/': '' } })).toBe('[]');
});

test("npm uses the user's cache, and writes its logs elsewhere", async () => {
  const home = asRealHome({ '.npm/_cacache/a': '' });
  expect(await echo('$(npm --no-update-notifier config get cache)')).toBe(`${home}/.npm`);
  expect(readdirSync(join(home, '.npm'))).toEqual(['_cacache']);
});

test('each start of explore has a fresh one, which the terminals of that start share', async () => {
  const seen: string[] = [];
  async function start(size: TerminalOptions) {
    await (await run('echo once >>~/log')).close();
    const term = await sh('wc -l <~/log; cat >/dev/null', size);
    seen.push(term.home!);
    await expect(term).toContainText('1');
    return term;
  }
  await explore(start, { keys: ['a'], steps: 2, minSize: { cols: 20, rows: 3 } });
  expect(seen.length).toBeGreaterThan(1);
  expect(new Set(seen).size).toBe(seen.length);
  expect(seen.filter((home) => existsSync(home))).toEqual([]);
});

test('an agent keeps the real one', async () => {
  const home = asRealHome();
  const agent = await launchAgent({ command: 'sh', args: ['-c', 'echo ~ ready; read x'], ready: 'ready' });
  expect(agent.text()).toBe(`${home} ready`);
});

test('without the plugin, a process has one, and removes it as it ends', async () => {
  const project = new Project({
    'main.mjs': `import { runCommand } from 'ttysnap';
      await runCommand('sh', ['-c', 'echo ann >~/.login']);
      const run = await runCommand('sh', ['-c', 'cat ~/.login']);
      console.log(run.transcript.text(), run.home);`,
  });
  const [name, home] = (await project.node('main.mjs')).stdout.trim().split(' ');
  expect([name, existsSync(dirname(home))]).toEqual(['ann', false]);
});
