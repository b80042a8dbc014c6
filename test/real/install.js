// Installs the real programs, from Debian and conda-forge, unless they are there already.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = (command, args, env) =>
  execFileSync(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, ...env } });

const PREFIX = process.env.TTYSNAP_REAL_PREFIX ?? here('../../node_modules/.cache/ttysnap-real');
const DEBIAN = ['fzf', 'git', 'golang-github-charmbracelet-bubbles-dev', 'iproute2', 'ncdu', 'neovim', 'tig', 'tmux'];
const CONDA_FORGE = [
  'bottom=0.12.2',
  'go-nocgo=1.26.3',
  'helix=25.07.1',
  'ipython=9.17.1',
  'lazygit=0.62.1',
  'micro=2.0.15',
  'nushell=0.111.0',
  'textual=8.1.1',
  'zellij=0.43.1',
];

/** The path of a program from conda-forge. */
export const installed = (name) => join(PREFIX, 'bin', name);

/** With this, Go builds against Debian's Bubble Tea, and needs no network. */
export const GO_ENV = {
  PATH: `${process.env.PATH}:${join(PREFIX, 'bin')}`,
  GO111MODULE: 'off',
  GOPATH: '/usr/share/gocode',
  CGO_ENABLED: '0',
  GOCACHE: join(PREFIX, 'go-cache'),
};

export function installDebian(packages) {
  if (spawnSync('dpkg', ['--status', ...packages]).status !== 0) {
    const asRoot = process.getuid() === 0 ? 'env' : 'sudo';
    run(asRoot, ['apt-get', 'update', '-qq']);
    run(asRoot, ['apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages]);
  }
}

export function install() {
  installDebian(DEBIAN);
  if (!existsSync(installed('go'))) {
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', PREFIX, '--channel', 'conda-forge', ...CONDA_FORGE]);
  }
  run(installed('go'), ['build', '-o', installed('tea'), here('../../examples/tui/main.go')], GO_ENV);
  run(installed('go'), ['build', '-o', installed('moving'), here('apps/moving.go')], GO_ENV);
}
