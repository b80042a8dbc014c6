import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { race, report } from './measure.js';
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

/** Takes the golden of some piped lines, or splits and joins them. */
function pipedWorks(count) {
  const command = ['seq', ['-f', 'line %.0f of the log', String(count)]];
  async function golden() {
    const run = await runCommand(...command, { stdout: 'pipe', timeout: 600_000 });
    check(String(run.transcript).endsWith(`line ${count} of the log`), 'The golden');
    await run.close();
  }
  async function splitAndJoin() {
    const { stdout } = await promisify(execFile)(...command, { maxBuffer: 2 ** 28 });
    const lines = stdout.split('\n').map((line) => `│ ${line}`);
    check(lines.join('\n').length > stdout.length, 'The text');
  }
  return [golden, splitAndJoin];
}

export async function pipedLines() {
  const [many, plain, few] = await race(7, [...pipedWorks(200_000), pipedWorks(20_000)[0]]);
  report('the golden of 200,000 piped lines', [many, plain], 'ms', 'splitting and joining', { most: 15 });
  report('the golden of 200,000 piped lines', [many, few], 'ms', '20,000 lines', { most: 11 });
}

export async function transcripts() {
  async function ours() {
    const run = await runCommand(...HUNDRED_LINES);
    check(run.transcript.contains('line 100'), 'The transcript');
    await run.close();
  }
  const theirs = () => promisify(execFile)(...HUNDRED_LINES);
  report('`runCommand` of 100 lines', await race(100, [ours, theirs]), 'ms', '`execFile`', { most: 1.2 });

  const lengths = await race(7, [() => printLines(100_000), () => printLines(10_000)]);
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
