import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeInput } from '../../../src/emulator/input/decode.js';
import { literal } from '../../../src/support/literal.js';
import { StepRecorder } from '../../../src/tools/record/step-recorder.js';
import { fixture, node } from '../../helpers/helpers.js';
import { Project, RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';
import { rounds } from '../../helpers/rounds.js';
import { inTerminal } from '../../helpers/workspace.js';

test.for(SOME_RUNNERS)('a recording of an Inquirer prompt passes every time under %s', async (runner) => {
  const project = new RunnerProject(runner, { 'app.mjs': readFileSync(fixture('inquirer-app.js'), 'utf8') });
  const term = await inTerminal(project, ['record', '-o', 'app.test.js', '--runner', runner, '--', 'node', 'app.mjs'], {
    ready: 'Project name',
  });
  await term.submit("it's `${x}`");
  await term.waitFor('Rust');
  await term.press('Down');
  await term.waitFor('❯ TypeScript');
  await term.press('Ctrl+]');
  await term.waitFor('(1 so far)');
  await term.press('Enter');
  await term.waitFor('lint');
  await term.press('Space', 'Enter');
  await expect(term).toHaveRestoredTerminal();
  await expect(term).toContainText('Wrote app.test.js, with 1 snapshot.');
  expect(project.read('app.test.js')).toMatch(
    /ready: '\? Project name'[^]*term\.type\('it\\'s `\$\{x\}`'\)[^]*press\('Down'\)[^]*‹cyan:❯ TypeScript›[^]*toHaveExited\(\{ code: 0 \}\)/,
  );

  project.edit(
    'app.test.js',
    /^test\(/m,
    `require_('ttysnap').configure({ timeout: 50000 });\nfor (let run = 0; run < ${rounds(20)}; run++) test(`.replace(
      "require_('ttysnap')",
      runner === 'jest' ? "require('ttysnap')" : "(await import('ttysnap'))",
    ),
  );
  expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: rounds(20) } });
});

test('clicks and pastes are recorded in a sealed environment, and Ctrl+\\ stops', async () => {
  const project = new Project();
  project.env.SECRET = 'leak';
  const term = await inTerminal(
    project,
    ['record', '--', 'sh', '-c', String.raw`printf '\033[?1000;1006hsealed[%s]' "$SECRET"; stty -echo; cat >/dev/null`],
    { ready: 'sealed[]' },
  );
  await term.mouse.click({ row: 1, col: 2 });
  await term.paste('a\nb');
  await term.press('F5', 'Alt+X', 'Ctrl+\\');
  await expect(term).toHaveRestoredTerminal();
  expect(project.read('recorded.test.js')).toMatchSnapshot();
});

test('record never overwrites a file unasked', async () => {
  const project = new Project({ 'recorded.test.js': 'mine' });
  await expect(await inTerminal(project, ['record', '--', 'true'])).toHaveExited({ code: 2 });
  expect(project.read('recorded.test.js')).toBe('mine');
  await expect(await inTerminal(project, ['record', '--force', '--', 'true'])).toHaveExited({ code: 0 });
  expect(project.read('recorded.test.js')).toContain('toHaveExited');
});

test('any text stays text in a generated test', () => {
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.oneof(fc.constantFrom("'", '\\', '\n', '\u2028'), fc.string({ unit: 'binary', maxLength: 1 })),
      }),
      (text) => runInNewContext(literal(text)) === text,
    ),
  );
});

test('input is read back into names, and an unfinished paste waits for its end', () => {
  const { actions, rest } = decodeInput('é\x1b[1;5C\x1bOP\x1b\x1b[Z\x7f\x03\x1bB\x1b[200~a');
  expect(actions.map(({ args }) => args[0])).toEqual([
    'é',
    'Ctrl+Right',
    'F1',
    'Escape',
    'Shift+Tab',
    'Backspace',
    'Ctrl+C',
    'Alt+Shift+B',
  ]);
  expect(rest).toBe('\x1b[200~a');
});

test('a clock is masked whole, and no wait leans on it', async () => {
  const clock = `let n = 1000; const paint = () => process.stdout.write('\\x1b[HUp ' + n++ + ' s\\nstarted'); paint(); setInterval(paint, 700);`;
  const project = new Project({ 'clock.js': clock });
  const term = await inTerminal(project, ['record', '--', 'node', 'clock.js'], { ready: 'started' });
  await term.press('Ctrl+]');
  await term.waitFor('(1 so far)');
  await term.press('Ctrl+\\');
  await term.waitForExit();
  expect(project.read('recorded.test.js')).toMatch(/ready: 'started'[^]*│Up ▒▒▒▒ s/);
});

test('once an animation is known, keys do not wait for it', async () => {
  const spinner = `process.stdin.setRawMode(true).resume(); let n = 0; setInterval(() => process.stdout.write('\\rWorking ' + 'abcd'[n++ % 4] + ' hard'), 10);`;
  const terminal = await node(spinner, { ready: 'hard' });
  const recorder = new StepRecorder(terminal);
  await recorder.play({ call: 'press', args: ['Down'] });
  await terminal.waitForFrame('hard');
  const sent = recorder.play({ call: 'press', args: ['Down'] });
  await Promise.resolve().then();
  expect([terminal.session.input.pendingCalls, recorder.outline.ready]).toEqual([1, 'hard']);
  await sent;
});

// A run under one runner alone would find the other's snapshot obsolete.
test.for(['jest', 'vitest'] as const)(
  'a recorded scaffolder changes no file, and replays with its password under %s',
  async (runner) => {
    const project = new RunnerProject(runner, {
      'lib/words.cjs': `exports.made = 'Made';`,
      'app/notes.txt': '',
      'create.cjs': `const fs = require('fs');
      const lines = require('readline').createInterface(process.stdin, process.stdout);
      lines.question('API token: ', (token) => {
        fs.mkdirSync('out');
        console.log(require('./lib/words.cjs').made, process.cwd(), 'for', token, 'beside', fs.readdirSync('.').join());
        lines.question('Done', () => lines.close());
      });`,
    });
    const args = [
      'record',
      '-o',
      'test/a.test.js',
      '--runner',
      runner,
      '--copy-from',
      'app',
      '--',
      'node',
      'create.cjs',
    ];
    const term = await inTerminal(project, args, { ready: 'API token:', cols: 100 });
    await term.type('hunx');
    await term.press('Backspace');
    await term.submit('ter2');
    await term.waitFor('Done');
    await term.press('Ctrl+]');
    await term.waitFor('(1 so far)');
    await term.press('Enter');
    await expect(term).toContainText('set these first: TEST_PASSWORD');
    expect([project.has('out'), project.has('app/out')]).toEqual([false, false]);
    expect(project.read('test/a.test.js')).toMatchSnapshot();
    expect((await project.test([], { CI: 'true' })).out).toContain('This test needs the variable TEST_PASSWORD.');
    expect(await project.test([], { CI: 'true', TEST_PASSWORD: 'another one' })).toMatchObject({ code: 0 });
  },
);

test('--cwd records in the folder itself, and the test names it', async () => {
  const project = new Project({ 'app/a': '' });
  await (await inTerminal(project, ['record', '--cwd', 'app', '--', 'touch', 'b'])).waitForExit();
  expect(project.has('app/b')).toBe(true);
  expect(project.read('recorded.test.js')).toContain("cwd: join(here, 'app'),");
});

test('a hotkey is kept apart from the text after it', async () => {
  const project = new Project({ 'tasks.cjs': readFileSync(fixture('tasks.cjs'), 'utf8') });
  const term = await inTerminal(project, ['record', '--', 'node', 'tasks.cjs'], { ready: 'Build' });
  await term.type('aship it\rq');
  await term.waitForExit();
  expect(project.read('recorded.test.js').match(/term\.\w+\(.*\)/g)).toEqual([
    "term.press('a')",
    "term.waitFor('Add a task:')",
    "term.type('ship it')",
    "term.waitFor('Add a task: ship it')",
    "term.press('Enter')",
    "term.waitFor('q quits')",
    "term.press('q')",
  ]);
});
