// What a release promises: its API keeps working, and what it stored keeps opening.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { masks, parseScreen, renderScreen } from '../src/index.js';
import { createProgram } from '../src/tools/cli/program.js';
import { reportOn } from '../src/tools/review/runs/report.js';
import { parseCast } from '../src/tools/trace/cast.js';
import { replay } from '../src/tools/trace/replay.js';
import { declarationsOf } from './helpers/declarations.js';
import { run } from './helpers/helpers.js';
import { modules, Project } from './helpers/project.js';

const read = (path: string) => readFileSync(path, 'utf8');
const frozen = (name: string) => read(join('test/frozen', name));

const ENTRIES = {
  '': 'src/index',
  '/agent': 'src/agent',
  '/assert': 'src/assert',
  '/dashboard': 'src/dashboard',
  '/explore': 'src/explore',
  '/ink': 'src/ink',
  '/matchers': 'matchers/index',
  '/serializers': 'serializers/index',
};

// A line may be added to this listing, or made to accept more. Any other change is a break.
test('the public API and the command line are as listed', async () => {
  const program = createProgram();
  const commands = [program, ...program.commands].map((command) =>
    [
      command.name(),
      ...command.registeredArguments.map((each) => (each.required ? `<${each.name()}>` : `[${each.name()}]`)),
      ...command.options.map(
        ({ flags, argChoices }) => `\n    ${flags}${argChoices ? ` (${argChoices.join(', ')})` : ''}`,
      ),
    ]
      .join(' ')
      .replace(/ +\n/g, '\n'),
  );
  const { exported, unnamed } = declarationsOf(
    Object.values(ENTRIES).map((entry) => join(modules, 'ttysnap/dist/types', entry)),
  );
  const listing = [
    ...Object.keys(ENTRIES).map((name, index) => `# ttysnap${name}\n${exported[index]}`),
    `# Reached through those: their shapes are promised, and their names are not\n${unnamed}`,
    `# The command line\n${commands.join('\n')}\n`,
  ].join('\n\n');
  expect(listing).not.toMatch(/@xterm|Xterm|node-pty|\bSession\b/);
  await expect(listing).toMatchFileSnapshot('../__snapshots__/public-api.txt');
});

test('goldens of format 1 load, and match the output that they were made from', () => {
  const output = JSON.parse(frozen('v1-output.json'));
  const screen = renderScreen(output, { cols: 30, rows: 5 });
  const screens = {
    'v1.screen': screen,
    'v1-codepoint.screen': renderScreen(`${output}\x1b[?25l`, { cols: 30, rows: 5, widths: 'codepoint' }),
    'v1-region.screen': screen.region({ rows: 2, cols: 12 }).mask('dim'),
  };
  for (const [name, made] of Object.entries(screens)) {
    expect([`${made}\n`, `${parseScreen(frozen(name))}\n`]).toEqual([frozen(name), frozen(name)]);
  }
});

test('transcripts of format 1 load, and match the output and the masks that they were made from', async () => {
  const stdin = JSON.parse(frozen('transcript-v1-output.json'));
  const { path, ...values } = masks;
  const mask = [...Object.values(values), path('/srv/app', 'app')];
  const script = 'cat; echo out >&2; exit 3';
  const expectExit = { code: 3 };
  const transcripts = {
    'transcript-v1.txt': (await run(script, { stdin, stderr: 'pipe', expectExit })).transcript,
    'transcript-v1-masked.txt': (await run(script, { stdin, stdout: 'pipe', mask, expectExit })).transcript,
  };
  for (const [name, made] of Object.entries(transcripts)) {
    expect([`${made}\n`, `${parseScreen(frozen(name))}\n`]).toEqual([frozen(name), frozen(name)]);
  }
});

test('a trace of format 1 loads whole', () => {
  const { cast, problems } = parseCast(frozen('v1.cast'), 'v1.cast');
  const { screen, timeline } = replay(cast!);
  expect([problems, `${screen}\n`, timeline.steps.at(-1)!.label]).toEqual([
    [],
    frozen('v1-cast.screen'),
    'exited with code 3',
  ]);
});

test('a run record of format 1 opens whole', async () => {
  const project = new Project();
  const { code, stdout } = await project.cli('report', '--json', resolve('test/frozen/v1-run'));
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    file: '.ttysnap/report.html',
    failures: [{ file: 'menu.test.js', test: 'the menu' }],
  });
});

test('a run record with a project and messages, and its trace with a command and waits, open whole', () => {
  const { review, hasGaps } = reportOn(['test/frozen/v1-run-with-project']);
  expect([hasGaps, review.problems]).toEqual([false, []]);
  expect(review.entries).toMatchObject([
    {
      file: '[wide] menu.test.js',
      pairs: [{ before: expect.stringContaining('Got b'), message: expect.stringContaining('"b" → "a"') }],
      timelines: [{ name: 'sh -c "echo Pick; read x; echo Got $x"' }],
    },
  ]);
  expect(review.entries[0].timelines[0].steps[0].label).toBe('passed: wait for "Pick"');
});

test('both builds load, share their state, and load no server, CLI or PTY code until it is used', async () => {
  const project = new Project({
    'both.mjs': `import { createRequire } from 'node:module';
      const require = createRequire(import.meta.url);
      const [esm, cjs] = [await import('ttysnap'), require('ttysnap')];
      const early = [...process.moduleLoadList, ...Object.keys(require.cache)].filter((name) => /NativeModule http|commander|resvg|node-pty|xterm/.test(name));
      for (const entry of ['agent', 'dashboard', 'matchers', 'serializers']) [require('ttysnap/' + entry), await import('ttysnap/' + entry)];
      const term = await cjs.spawnTerminal('true');
      const error = await term.waitFor('x').catch((thrown) => thrown);
      const isShared = [esm.getTerminal(term.id) === term, error instanceof esm.TtysnapError, (await import('ttysnap/serializers')).screenSerializer.test(term.screen())];
      console.log(JSON.stringify([early, isShared]));`,
  });
  expect((await project.node('both.mjs')).out).toBe('[[],[true,true,true]]\n');
});
