import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { median, race, report, timed } from './measure.js';
import { runCommand, spawnTerminal } from './ours.js';

const HUNDRED_LINES = [process.execPath, ['-e', 'for (let n = 1; n <= 100; n++) console.log(`line ${n}`)']];

function check(holds, what) {
  if (!holds) {
    throw new Error(`${what} is wrong`);
  }
}

async function printLines(count) {
  const script = 'seq -f "line %.0f of the log" "$0"; echo FINISHED; read x';
  const term = await spawnTerminal('sh', ['-c', script, String(count)], { scrollback: 200_000, timeout: 600_000 });
  await term.transcript.waitFor('FINISHED');
  check(term.transcript.lines().length === count + 1, 'The transcript');
  await term.close();
}

/** The time to take the golden of some piped lines that have come, and that to split and join them. */
async function pipedTimes(count) {
  const run = await runCommand('seq', ['-f', 'line %.0f of the log', String(count)], { stdout: 'pipe' });
  const withFrame = (line) => `│ ${line}`;
  const plain = await timed(() =>
    check(run.stdout.raw().split('\n').map(withFrame).join('\n').length > count, 'The text'),
  );
  const golden = await timed(() => check(String(run.transcript).endsWith(`line ${count} of the log`), 'The golden'));
  await run.close();
  return { plain, golden };
}

export async function pipedLines() {
  const rounds = [];
  for (let round = 0; round < 9; round++) {
    const some = await pipedTimes(200_000);
    const most = await pipedTimes(1_000_000);
    rounds.push([some.golden, some.plain, most.golden]);
  }
  const [golden, plain, most] = [0, 1, 2].map((index) => median(rounds.map((round) => round[index])));
  report('the golden of 200,000 piped lines', [golden, plain], 'ms', 'splitting and joining', { most: 15 });
  report('the golden of 1,000,000 piped lines, for each 200,000', [most / 5, golden], 'ms', '200,000 lines', {
    most: 1.5,
  });
}

export async function transcripts() {
  const ours = (isolateHome) => async () => {
    const run = await runCommand(...HUNDRED_LINES, { isolateHome });
    check(run.transcript.contains('line 100'), 'The transcript');
    await run.close();
  };
  const theirs = () => promisify(execFile)(...HUNDRED_LINES);
  const withoutHome = await race(200, [ours(false), theirs]);
  report('`runCommand` of 100 lines, `isolateHome: false`', withoutHome, 'ms', '`execFile`', { most: 1.2 });
  report('the same with a new home', await race(200, [ours(true), theirs]), 'ms', '`execFile`');

  const lengths = await race(21, [() => printLines(100_000), () => printLines(10_000)]);
  report('a transcript of 100,000 lines', lengths, 'ms', '10,000 lines', { most: 11 });

  const stdin = 'Grüße, 日本\t\x1b[1m\r\n'.repeat(5e6 / 20);
  async function throughOurs() {
    const run = await runCommand('cat', { stdin, stdout: 'pipe' });
    check(run.stdout.raw() === stdin, 'The output');
    await run.close();
  }
  function throughTheirs() {
    const running = promisify(execFile)('cat', { maxBuffer: 2 ** 28 });
    running.child.stdin.end(stdin);
    return running;
  }
  report('5 MB in and out, unchanged', await race(7, [throughOurs, throughTheirs]), 'ms', '`execFile`');
}
