// Installs the package as users do, into copies of the examples outside the checkout, and runs their tests.
// `--npm-12` tries what the docs say about that version, and needs a Node that it supports.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const folder = mkdtempSync(join(tmpdir(), 'ttysnap-installs-'));
// No compiler may be needed.
const env = { ...process.env, CI: 'true', CC: 'false', CXX: 'false' };
const run = (cwd, [command, ...args], TMPDIR = tmpdir()) =>
  execFileSync(command, args, { cwd, env: { ...env, TMPDIR }, stdio: 'inherit' });

const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
// Yarn does not read npm's settings, and in CI it would refuse to make a lock file.
Object.assign(env, { YARN_NPM_REGISTRY_SERVER: registry, YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' });
env.TTYSNAP_RUNTIME_DIR = join(folder, 'runtime');

const yarn = ['npx', '--yes', '@yarnpkg/cli-dist@4'];
const npm12 = ['npx', '--yes', 'npm@12'];
const withNodeModules = { script: ['npm', 'run', '--silent'], node: ['node'], cli: ['node_modules/.bin/ttysnap'] };
const MANAGERS = {
  npm: { ...withNodeModules, install: ['npm', 'install', '--silent'], beforeArguments: ['--'] },
  'npm 12': { ...withNodeModules, install: [...npm12, 'install', '--silent'], beforeArguments: ['--'] },
  pnpm: { ...withNodeModules, install: ['npx', '--yes', 'pnpm@10', 'install', '--silent'], beforeArguments: ['--'] },
  "Yarn Plug'n'Play": {
    install: [...yarn, 'install'],
    script: [...yarn, 'run'],
    beforeArguments: [],
    node: [...yarn, 'node'],
    cli: [...yarn, 'ttysnap'],
  },
};

// With `include`, the file is in the report even if nothing was counted, and Yarn's own `.pnp.cjs` is not.
const COVERAGE_CHECK = ['--coverage.include=backup.js', '--coverage.thresholds.lines=50'];

function copyExample(example, source, project) {
  cpSync(join('examples', example), project, { recursive: true, filter: (path) => !path.includes('node_modules') });
  const manifest = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
  manifest.devDependencies.ttysnap = source;
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  cpSync('test/fixtures/installed.mjs', join(project, 'installed.mjs'));
  if (source.startsWith('git+')) {
    appendFileSync(join(project, '.npmrc'), `${/allow-git=\w+/.exec(readFileSync('README.md', 'utf8'))[0]}\n`);
  }
}

/** Makes the package take this system for Alpine, and follows the remedy that it then gives, apart from `apk`. */
function followRemedyForMusl(project) {
  const loader = join(folder, 'ld-musl-stand-in.so');
  cpSync(/\/\S+\/libgcc_s\S+/.exec(readFileSync('/proc/self/maps', 'utf8'))[0], loader);
  const script = `require('ttysnap').spawnTerminal('cat').then(
    (term) => term.resize(9, 9).then(() => term.close()).then(() => console.log('resized')),
    (error) => console.log(error.message));`;
  const options = { cwd: project, env: { ...env, LD_PRELOAD: loader }, encoding: 'utf8' };
  const spawnOnMusl = () => execFileSync(process.execPath, ['-e', script], options).trim();
  const remedy = spawnOnMusl().split(' && ')[1];
  const headers = `npm_config_nodedir=${resolve(process.execPath, '../..')}`;
  run(project, ['env', '-u', 'CC', '-u', 'CXX', headers, 'npx', '--yes', '--package', 'npm@12', '--call', remedy]);
  assert.equal(spawnOnMusl(), 'resized');
}

try {
  run('.', ['npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', folder]);
  const tarball = `file:${join(folder, readdirSync(folder)[0])}`;
  const gitUrl = `git+${pathToFileURL(resolve('.'))}`;
  const cases = [
    ['vitest', tarball, 'npm'],
    ['jest', gitUrl, 'npm'],
    ['vitest', tarball, 'pnpm'],
    ['jest', tarball, 'pnpm'],
    ['vitest', tarball, "Yarn Plug'n'Play"],
    ['jest', tarball, "Yarn Plug'n'Play"],
  ];
  // Together, these two have each package manager, each runner and each source at least once.
  const selections = { '--short': [cases[2], cases[5]], '--npm-12': [['jest', gitUrl, 'npm 12']] };
  const chosen = selections[process.argv[2]] ?? cases;
  for (const [index, [example, source, managerName]] of chosen.entries()) {
    console.log(`\nexamples/${example}, from ${source === tarball ? 'the tarball' : 'a git URL'}, with ${managerName}`);
    const manager = MANAGERS[managerName];
    // The goldens must depend neither on the length of the checkout's path, nor on that of TMPDIR.
    const project = join(folder, String(index).padEnd(1 + index * 20, '-'));
    const temp = mkdtempSync(`${project}-`);
    copyExample(example, source, project);
    run(project, manager.install);
    run(project, [...manager.script, 'test'], temp);
    if (example === 'vitest') {
      run(project, [...manager.script, 'coverage', ...manager.beforeArguments, ...COVERAGE_CHECK]);
      run(project, [...manager.node, 'installed.mjs']);
    }
    run(project, [...manager.cli, 'report']);
    if (managerName === 'npm 12') {
      followRemedyForMusl(project);
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
