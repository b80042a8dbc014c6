// Runs windows.test.js from the packed package, under Wine, with Node for Windows. It needs wine and micromamba.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, cpSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Jest that has not ended by then is being kept alive by something that we left open. */
const RUNNER_TIMEOUT_MS = 300_000;

const folder = mkdtempSync(join(tmpdir(), 'ttysnap-wine-'));
const project = join(folder, 'project');
const env = { ...process.env, WINEPREFIX: join(folder, 'wine'), WINEDEBUG: '-all', NODE_SKIP_PLATFORM_CHECK: '1' };
const run = (command, args, cwd = project) => execFileSync(command, args, { cwd, env, encoding: 'utf8' });

/**
 * Wine's console reads its input pipe as soon as it starts, and exits if nobody has opened the other end by then.
 * node-pty starts a worker before it opens that end, which is too late on a busy machine.
 */
function openConsoleInputFirst() {
  const path = join(project, 'node_modules/node-pty/lib/windowsPtyAgent.js');
  const opening = "var inSocketFD = fs.openSync(term.conin, 'w');";
  const afterStart = 'this._fd = term.fd;';
  const source = readFileSync(path, 'utf8');
  assert(source.includes(opening) && source.includes(afterStart), 'node-pty opens its input in another way now.');
  writeFileSync(path, source.replace(opening, '').replace(afterStart, `${opening} ${afterStart}`));
}

function install() {
  mkdirSync(project);
  const tarball = run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', project], '.').trim();
  const jest = { setupFilesAfterEnv: ['ttysnap/jest'], testTimeout: 120_000, transform: {} };
  writeFileSync(join(project, 'package.json'), JSON.stringify({ jest }));
  run('npm', ['install', '--silent', '--ignore-scripts', '--no-bin-links', `./${tarball}`, 'jest@29.7']);
  openConsoleInputFirst();
  for (const name of ['program.js', 'windows.test.js']) {
    cpSync(join('test/wine', name), join(project, name));
  }
  const nodeForWindows = ['--platform', 'win-64', '--channel', 'conda-forge', 'nodejs=20'];
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', join(folder, 'node'), ...nodeForWindows]);
  spawnSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
}

/** Under Wine, Node can use files as its standard streams, but not pipes. */
function runJest() {
  const logPath = join(folder, 'log');
  const log = openSync(logPath, 'w+');
  const args = [join(folder, 'node/node.exe'), 'node_modules/jest/bin/jest.js', '--runInBand', '--verbose'];
  const options = { cwd: project, env, stdio: [log, log, log], timeout: RUNNER_TIMEOUT_MS, killSignal: 'SIGKILL' };
  const { status } = spawnSync('wine', [...args, ...process.argv.slice(2)], options);
  closeSync(log);
  const report = readFileSync(logPath, 'utf8');
  console.log(report);
  if (status === null) {
    console.error('Jest did not exit.');
  }
  return status === 0 && /^Tests: .*\d+ passed/m.test(report);
}

try {
  install();
  if (!runJest()) {
    process.exitCode = 1;
  }
} finally {
  // This ends the processes of our own prefix only.
  spawnSync('wineserver', ['--kill'], { env });
  spawnSync('wineserver', ['--wait'], { env });
  rmSync(folder, { recursive: true, force: true });
}
