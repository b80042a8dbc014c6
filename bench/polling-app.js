// The fifteenth program of the benchmark: a Rust menu that polls, built against Debian's crossterm.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installDebian, installed } from '../test/real/install.js';
import { here } from './measure.js';

const folder = installed('../polling');
const fromDebian = ['source.crates-io.replace-with="debian"', 'source.debian.directory="/usr/share/cargo/registry"'];

export function buildPollingApp() {
  installDebian(['cargo', 'librust-crossterm-dev']);
  cpSync(here('programs/polling'), folder, { recursive: true, preserveTimestamps: true });
  rmSync(join(folder, 'Cargo.lock'), { force: true });
  const flags = ['--release', '--quiet', '--offline', ...fromDebian.flatMap((setting) => ['--config', setting])];
  execFileSync('cargo', ['build', ...flags], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
}

export const pollingApp = {
  command: [join(folder, 'target/release/polling')],
  options: { ready: 'Deploy' },
  hasTicker: true,
  steps: ['down', 'up'],
};
