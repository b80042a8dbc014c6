import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { masks, parseScreen, renderScreen, runCommand, spawnShell, type TerminalOptions } from '../../../src/index.js';
import { Pen } from '../../../src/screen/cells/pen.js';
import { pipedRow } from '../../../src/screen/cells/piped-text.js';
import { printStyledLine } from '../../../src/screen/golden/styled-line.js';
import { run, sh } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';

const piped = { stdout: 'pipe', stderr: 'pipe' } as const;

test('each stream is kept apart, and has its section in the golden', async () => {
  const term = await run(String.raw`printf 'a\tb\r\n'; printf '\033[31moops\033[m' >&2; echo asked >/dev/tty`, piped);
  expect(term.stdout.raw()).toBe('a\tb\r\n');
  expect(term.transcript.text()).toBe('asked\na       b\noops');
  await expect(term.stderr).toContainText('oops');
  await expect(term.transcript).toMatchInlineScreenSnapshot(`
    transcript exit 0
    │ asked
    ├ stdout
    │ a‹inverse:␉›b
    ├ stderr
    │ ‹red:oops›
    │ ‹inverse:␄ no newline at the end›
  `);
});

test('only the stream that is piped is no TTY', async () => {
  const term = await run('for fd in 0 1 2; do test -t $fd && echo $fd; done; true', { stderr: 'pipe' });
  expect(term.transcript.lines()).toEqual(['0', '1']);
});

test("the pid, the signal and the variables stay the program's own", async () => {
  const script = `console.log(process.pid, process.env['odd-name']); process.kill(process.pid, 'SIGUSR2')`;
  const term = await runCommand(process.execPath, ['-e', script], { ...piped, env: { 'odd-name': 'a b' } });
  await expect(term).toHaveExited({ signal: 'SIGUSR2' });
  expect(term.stdout.raw().replace(/\x1b\[\d+m/g, '')).toBe(`${term.pid} a b\n`);
});

test('5 MB go in and come out unchanged', async () => {
  const stdin = randomBytes(5_000_000);
  const term = await runCommand('cat', { stdin, stdout: 'pipe' });
  expect(stdin.equals(term.stdout.bytes())).toBe(true);
});

test('a pipe keeps more lines than the scrollback, and lines of any length', async () => {
  const term = await run(`seq 20000; printf '%03000000d' 7`, { stdout: 'pipe' });
  expect(term.stdout.text() === term.stdout.raw()).toBe(true);
});

test('keys reach /dev/tty while stdin is piped', async () => {
  const term = await sh('cat; read x </dev/tty; echo got $x', { stdin: 'piped\n', ready: 'piped' });
  await term.submit('key');
  await expect(term.transcript).toContainText('got key');
});

test('a program can open /dev/stdin after all has been sent', async () => {
  const term = await run('sleep 0.1; cat /dev/stdin', { stdin: 'late' });
  expect(term.transcript.text()).toBe('late');
});

test.each([
  ['closes stdin early', 'head -c 1 >/dev/null; exec <&-; sleep 0.1; echo done'],
  ['never reads', 'sleep 0.1; echo done'],
])('a program that %s ends as usual', async (_, script) => {
  const term = await run(script, { stdin: 'x'.repeat(3_000_000) });
  await expect(term.transcript).toMatchScreen('transcript exit 0\n│ done');
});

test('an empty stdin is closed at once', async () => {
  expect((await run('wc -c', { stdin: '' })).transcript.text().trim()).toBe('0');
});

test('a wait on a pipe sees what comes later, and fromNow sees only that', async () => {
  const term = await sh('echo one >&2; read x; echo two >&2; read x', piped);
  await term.stderr.waitFor('one');
  const later = term.stderr.fromNow();
  await term.press('Enter');
  await later.waitFor('two');
  expect(later.raw()).toBe('two\n');
});

test('a failure says which pipe has the text, and shows it', async () => {
  const term = await run('echo cannot find module >&2', piped);
  const message = await failure(() => expect(term.stdout).toContainText('cannot find'));
  expect(message).toContain('wrote it to its piped stderr');
  expect(message).toContain('The last 1 line of its stderr:\n  │ cannot find module');
});

const goldenOf = async (stdin: string, options?: TerminalOptions) =>
  String((await runCommand('cat', { stdin, stdout: 'pipe', ...options })).stdout);

test('outputs that differ in a control code or in their ending have different goldens', async () => {
  const outputs = [
    '',
    '\n',
    '\n\n',
    '{}',
    '{}\n',
    '{}\n\n',
    '{}\r',
    '\n{}\n',
    '\x1b[?25lLoading\r\x1b[K{}\n',
    'x\b{}\n',
    '{}\x07\n',
    '{}\0\n',
    '{}\t\n',
    '{}␉\n',
    '{}\x7f\n',
    '{}\x9b\n',
    '\u202e{}\n',
    '\x1b]2;title\x07{}\n',
    '\ufeff{}\n',
  ];
  const goldens = await Promise.all(outputs.map((output) => goldenOf(output)));
  expect(goldens.map((golden) => String(parseScreen(golden)))).toEqual(goldens);
  expect(new Set(goldens).size).toBe(outputs.length);
});

test('CRLF is a line break, and a style may end after the last one', async () => {
  expect(await goldenOf('\x1b[31ma\r\nb\r\n\x1b[m')).toBe('transcript exit 0\n│ ‹red:a›\n│ ‹red:b›');
});

test('a mask finds a blank where there is a tab', async () => {
  const trace = 'Error\n\tat a.B.c(B.java:1)\n\tat a.B.d(B.java:2)\n';
  expect(await goldenOf(trace, { mask: masks.stack })).toBe('transcript exit 0\n│ Error\n│ ‹inverse:␉›<stack>');
});

test('colour codes give the styles that they give on a terminal', () => {
  const code = fc.oneof(
    fc
      .integer({ min: 0, max: 110 })
      .filter((number) => ![38, 48, 58].includes(number))
      .map(String),
    fc.constantFrom(
      '',
      '4:0',
      '4:3',
      '38;5;1',
      '48;5;208',
      '38:5:20',
      '38;2;1;2;3',
      '48:2::4:5:6',
      '38:2:7:8:9',
      '58;5;1',
    ),
  );
  const part = fc.oneof(
    fc.array(code, { minLength: 1, maxLength: 3 }).map((codes) => `\x1b[${codes.join(';')}m`),
    fc.constantFrom('a', ' ', '日', 'e\u0301', '👩‍👩‍👧', '\x1b]8;id=1;https://a.example\x07', '\x1b]8;;\x1b\\'),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
      const line = parts.join('');
      const [onTerminal] = renderScreen(line, { cols: 30, rows: 1 }).grid.rows;
      const inPipe = pipedRow(line, new Pen(), 'grapheme');
      expect(printStyledLine(inPipe, 'last text')).toBe(printStyledLine(onTerminal, 'last text'));
    }),
  );
});

test('output past the limit is refused by name', async () => {
  const term = await run('head -c 32000001 /dev/zero', { stdout: 'pipe' });
  expect(() => term.stdout.raw()).toThrow('limit of 32 MB');
  expect(await failure(() => expect(term.stdout).not.toContainText('x'))).toContain('limit of 32 MB');
});

test('a stream that is not piped says how to pipe it', async () => {
  const term = await run('true');
  expect(() => term.stderr).toThrow("needs the option stderr: 'pipe'");
});

test('a missing program is still found out before the start', async () => {
  await expect(runCommand('no-such-program', piped)).rejects.toMatchObject({ code: 'SPAWN_FAILED' });
});

test('a shell refuses pipes', async () => {
  await expect(spawnShell('sh', { stdin: '' })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});

test('more lines than the limit are refused by every reader but raw', async () => {
  const { stdout } = await run('seq 1000001', { stdout: 'pipe' });
  expect(() => stdout.lines()).toThrow('more than the limit of 1,000,000 lines');
  await expect(stdout.waitFor('never')).rejects.toThrow('more than the limit of 1,000,000 lines');
  expect(stdout.raw().endsWith('1000001\n')).toBe(true);
});
