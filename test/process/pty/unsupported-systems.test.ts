import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning, need, scratch } from '../../helpers/helpers.js';

const SCRIPT = `
  const isLoaded = () => Object.keys(require.cache).some((path) => path.endsWith('pty.node'));
  require(process.env.PACKAGE).runCommand('echo', ['it ran']).then(
    (run) => console.log(run.transcript.text()),
    (error) => console.log(error.code, error.message, 'loaded:', isLoaded()),
  );`;

const outputOf = (runtime: string, env: object) =>
  execFileSync(runtime, ['-e', SCRIPT], {
    env: { PATH: process.env.PATH, PACKAGE: resolve('dist/index.cjs'), ...env },
    encoding: 'utf8',
  });

test('Bun is refused plainly', ({ skip }) => {
  need(skip, 'bun');
  expect(outputOf('bun', {})).toMatch(
    /^SPAWN_FAILED Cannot start "echo": Bun is not supported.*Node 20.*loaded: false/,
  );
});

describe.runIf(process.platform === 'linux')("with a library in memory that has the name of musl's loader", () => {
  function standIn() {
    const library = /\/\S+\/libgcc_s\S+/.exec(readFileSync('/proc/self/maps', 'utf8'))?.[0];
    const copy = join(scratch(), 'ld-musl-x86_64.so.1');
    copyFileSync(String(library), copy);
    return copy;
  }

  test('the build for glibc is not loaded, and the message has the command', () => {
    const output = outputOf(process.execPath, { LD_PRELOAD: standIn() });
    expect(output).toContain('SPAWN_FAILED Cannot start "echo": this system uses musl');
    expect(output).toMatch(/npm run install --prefix \S+node-pty'? loaded: false/);
  });

  test('a node-pty that was built on the system is used', () => {
    const root = scratch();
    const nodePty = join(root, 'modules/node_modules/node-pty');
    const copy = join(root, 'modules/ttysnap');
    for (const name of ['dist', 'package.json']) {
      cpSync(name, join(copy, name), { recursive: true });
    }
    for (const name of ['lib', 'package.json']) {
      cpSync(join('node_modules/node-pty', name), join(nodePty, name), { recursive: true });
    }
    mkdirSync(join(nodePty, 'build'));
    symlinkSync(resolve(`node_modules/node-pty/prebuilds/linux-${process.arch}`), join(nodePty, 'build/Release'));
    symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
    expect(outputOf(process.execPath, { LD_PRELOAD: standIn(), PACKAGE: join(copy, 'dist/index.cjs') })).toBe(
      'it ran\n',
    );
  });
});

describe('where /usr/bin has no Perl', () => {
  /** Hides that one file from the package. */
  const WITHOUT_PERL = `const fs = require('fs'), { accessSync } = fs;
    fs.accessSync = (path, mode) => accessSync(path === '/usr/bin/perl' ? '/nowhere' : path, mode);`;
  const outputWith = (script: string, PATH: string) =>
    execFileSync(process.execPath, ['-e', WITHOUT_PERL + script], {
      env: { PATH, PACKAGE: resolve('dist/index.cjs') },
      encoding: 'utf8',
    });

  test('a spawn is refused with the command that installs it', () => {
    expect(outputWith(SCRIPT, '/usr/bin')).toMatch(
      /^SPAWN_FAILED Cannot start "echo": ttysnap needs Perl.*"apk add perl"/,
    );
  });

  test('one on the PATH serves', () => {
    const folder = scratch();
    symlinkSync('/usr/bin/perl', join(folder, 'perl'));
    expect(outputWith(SCRIPT.replace("'echo'", "'/bin/echo'"), folder)).toBe('it ran\n');
  });

  test.runIf(process.platform === 'linux')("a mount works, and its children's children end with it", () => {
    const script = `const start = ({ stdout }) => void stdout.write(require('child_process').execSync('sleep 600 >&- 2>&- & echo $!'));
      require(process.env.PACKAGE).mountTerminal(start, { ready: /\\d/ }).then(async (term) => {
        await term.close();
        console.log(term.screen().text());
      });`;
    const output = outputWith(script, '/usr/bin');
    expect(output).toMatch(/^\d+\n$/);
    expect(isRunning(Number(output))).toBe(false);
  });
});
