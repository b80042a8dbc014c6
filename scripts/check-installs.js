// Installs the package as users do, into copies of the examples outside the checkout, and runs their tests.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const folder = mkdtempSync(join(tmpdir(), 'ttysnap-installs-'));
// No compiler may be needed.
const env = { ...process.env, CI: 'true', CC: 'false', CXX: 'false' };
const run = (cwd, [command, ...args], TMPDIR = tmpdir()) =>
  execFileSync(command, args, { cwd, env: { ...env, TMPDIR }, stdio: 'inherit' });

try {
  run('.', ['npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', folder]);
  const tarball = `file:${join(folder, readdirSync(folder)[0])}`;
  const cases = [
    ['vitest', tarball, ['npm', 'install', '--silent']],
    ['jest', `git+${pathToFileURL(resolve('.'))}`, ['npm', 'install', '--silent']],
    ['vitest', tarball, ['npx', '--yes', 'pnpm@10', 'install', '--silent']],
    ['jest', tarball, ['npx', '--yes', 'pnpm@10', 'install', '--silent']],
  ];
  for (const [index, [example, source, install]] of cases.entries()) {
    console.log(
      `\nexamples/${example}, from ${source.startsWith('git') ? 'a git URL' : 'the tarball'}, with ${install.join(' ')}`,
    );
    // The goldens must depend neither on the length of the checkout's path, nor on that of TMPDIR.
    const project = join(folder, String(index).padEnd(1 + index * 30, '-'));
    const temp = mkdtempSync(`${project}-`);
    cpSync(join('examples', example), project, { recursive: true, filter: (path) => !path.includes('node_modules') });
    const manifest = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
    manifest.devDependencies.ttysnap = source;
    writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
    run(project, install);
    run(project, ['npm', 'test', '--silent'], temp);
    if (example === 'vitest')
      run(project, ['npm', 'run', '--silent', 'coverage', '--', '--coverage.thresholds.lines=50']);
    run(project, ['node_modules/.bin/ttysnap', 'report']);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
