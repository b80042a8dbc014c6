import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { COUNTER } from './library.js';
import { here, medianRace, race, report, run } from './measure.js';
import { renderScreen } from './ours.js';

export const CLI = here('../dist/cli.cjs');

/** A repository in which every golden has changed, each in its own way. */
function changedRepository(folder, goldens) {
  const cwd = join(folder, `repository-${goldens}`);
  const write = (version) => {
    const screen = (n) =>
      renderScreen(
        Array.from({ length: 20 }, (_, row) => `\x1b[3${row % 8}mitem ${row === 3 ? n * 2 + version : row}\x1b[m`).join(
          '\n',
        ),
      );
    for (let file = 0; file < goldens / 10; file++) {
      const entries = Array.from(
        { length: 10 },
        (_, n) => `exports[\`test ${n} 1\`] = \`\n${screen(file * 10 + n)}\n\`;\n`,
      );
      writeFileSync(join(cwd, `${file}.snap`), entries.join('\n'));
    }
  };
  mkdirSync(cwd);
  write(0);
  for (const args of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-m', 'Add'],
  ]) {
    execFileSync('git', args, { cwd, stdio: 'ignore' });
  }
  write(1);
  return cwd;
}

export async function diffs(folder) {
  const works = [1000, 100]
    .map((goldens) => changedRepository(folder, goldens))
    .map((cwd) => () => run([CLI, 'diff'], { cwd }));
  report('diff of 1,000 changed goldens', await race(5, works), 'ms', '100 goldens', { most: 11 });
}

async function batch(cwd, env) {
  const running = run([CLI, 'batch'], { cwd, env });
  running.child.stdin.end('press tab a --snapshot\n'.repeat(20));
  const { stdout } = await running;
  if (new Set(stdout.match(/^count \d+/gm)).size !== 20) {
    throw new Error('The batch has not shown each step');
  }
}

export async function snapshots(folder) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const env = {
    ...process.env,
    TUISTORY_PORT: String(probe.address().port),
    TUISTORY_LOG_FILE_PATH: join(folder, 'tuistory.log'),
  };
  await once(probe.close(), 'close');
  const ours = (...args) => run([CLI, ...args], { cwd: folder, env });
  const theirs = (...args) => run([here('node_modules/tuistory/dist/cli.js'), ...args], { cwd: folder, env });
  try {
    await ours('open', 'tab', '--', ...COUNTER.flat());
    await theirs('launch', COUNTER.flat().join(' '), '-s', 'tab', '--cols', '80', '--rows', '24');
    const snapshot = () => ours('snapshot', 'tab');
    const withBare = await race(200, [snapshot, () => run(['-e', ''], { env })]);
    const withTuistory = await race(20, [snapshot, () => theirs('snapshot', '-s', 'tab')]);
    const withOne = await medianRace(async () => {
      await ours('close', '--all');
      await ours('open', 'tab', '--', ...COUNTER.flat());
      return race(200, [() => batch(folder, env), snapshot]);
    });
    report('twenty keys with a snapshot each, in one `batch`', withOne, 'ms', 'one `snapshot`', { most: 2 });
    report('`ttysnap snapshot` of a quiet tab', withBare, 'ms', '`node -e ""`', { most: 2 });
    report('`ttysnap snapshot` of a quiet tab', withTuistory, 'ms', 'tuistory', { faster: 1 });
  } finally {
    await Promise.allSettled([
      ours('close', '--all'),
      theirs('close', '-s', 'tab').finally(() => theirs('daemon-stop')),
    ]);
  }
}
