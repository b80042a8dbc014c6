import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { renderScreen, spawnTerminal } from '../../../src/index.js';
import { reportOn } from '../../../src/tools/review/runs/report.js';
import { parseCast } from '../../../src/tools/trace/cast.js';
import { recorderOf } from '../../../src/tools/trace/recorder.js';
import { replay } from '../../../src/tools/trace/replay.js';
import { openPage, rowsOf } from '../../helpers/browser.js';
import { need } from '../../helpers/helpers.js';
import { Project, RunnerProject, SOME_RUNNERS } from '../../helpers/project.js';

const failing = (name: string) => `
  test('${name} <b>', async () => {
    const term = await sh('echo one; read x; echo ' + fs.readFileSync('word'), { ready: 'one', env: { TOKEN: 'hunter2' } });
    await term.resize(24, 4);
    await term.submit('go');
    await expect(term).toMatchScreen(['one', 'go', 'right']);
  });
  test('fine', async () => { await sh('true'); });`;

const traces = (project: Project, folder = '.ttysnap') =>
  readdirSync(project.path(folder), { recursive: true })
    .map((name) => `${folder}/${String(name)}`)
    .filter((name) => name.endsWith('.cast'));

const reported = async (project: Project, ...folders: string[]) =>
  JSON.parse((await project.cli('report', '--json', ...folders)).stdout).failures.map((failure: any) => failure.test);

describe.each(SOME_RUNNERS)('%s', (runner) => {
  test("the report holds the last run's failures, from all workers and shards", async () => {
    const project = new RunnerProject(
      runner,
      { word: 'wrong', 'a.test.js': failing('a'), 'b.test.js': failing('b') },
      { maxWorkers: 2 },
    );
    await project.commit();
    await project.test();
    expect(traces(project)).toHaveLength(2);
    expect(project.read(traces(project)[0])).not.toMatch(/hunter2|TOKEN|PATH/);
    expect(await reported(project)).toEqual(['a <b>', 'b <b>']);
    expect((await project.git('status', '--porcelain')).stdout).toBe('');

    for (const n of [1, 2]) {
      await project.test([`--shard=${n}/2`], { TTYSNAP_OUTPUT_DIR: `shard-${n}` });
    }
    expect(await reported(project, 'shard-1')).toHaveLength(1);
    expect(await reported(project, 'shard-1', 'shard-2')).toEqual(['a <b>', 'b <b>']);

    expect(await project.cli('report', 'shard-1', 'crashed')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('1 failed test'),
      stderr: expect.stringContaining('no test run in "crashed"'),
    });

    project.write({ 'b.test.js': 'throw new Error();' });
    await project.test(['b.test']);
    expect(await project.cli('report')).toMatchObject({
      stdout: expect.stringContaining('No failed terminal tests'),
      stderr: expect.stringMatching(/failed to load.*: b\.test\.js/),
    });
    project.write({ word: 'right' });
    await project.test(['a.test']);
    expect(await reported(project)).toEqual([]);
  });

  test("failures in hooks and in the runner's own snapshots are traced and reported", async () => {
    const project = new RunnerProject(runner, {
      'a.test.js': `beforeAll(() => sh('exit 3', { ready: 'up' })); test('x', () => {});`,
      'b.test.js': `afterAll(async () => { await (await sh('exit 4')).waitFor('up'); }); test('x', () => {});`,
      'c.test.js': `test('plain', async () => { expect((await sh('true')).screen()).toMatchInlineSnapshot('other'); });`,
    });
    expect(new Set((await project.test()).out.match(/Trace: \S+/g)).size).toBe(3);
    expect(await reported(project)).toEqual(['a.test.js', 'b.test.js', 'plain']);
  });

  test("each suite whose hook has failed is reported by its name, with its own terminal's screen", async () => {
    const suite = (name: string, hook: string, body = '') =>
      `describe('${name}', () => { let term; beforeAll(async () => { term = await ${hook}; }); test('x', async () => { ${body} }); });`;
    const project = new RunnerProject(runner, {
      'a.test.js': [
        suite('A', "sh('echo first; cat')", "await term.waitFor('never', { timeout: 0 });"),
        suite('B', "sh('echo second', { ready: 'never' })"),
        suite('C', "sh('echo third', { ready: 'never' })"),
      ].join('\n'),
    });
    await project.test();
    const { failures } = reportOn([project.path('.ttysnap')]);
    const shownFor = (name: string) => JSON.stringify(failures.filter(({ title }) => title === name));
    expect(['B', 'C'].map((name) => [...new Set(shownFor(name).match(/first|second|third/g))])).toEqual([
      ['second'],
      ['third'],
    ]);
  });

  test('unused goldens are removed only after a whole, passing run', async () => {
    const uses = (name: string) =>
      `test('${name}', async () => { await expect(renderScreen('a')).toMatchScreenFile('g/${name}' + '.screen'); });`;
    const project = new RunnerProject(runner, {
      'a.test.js': uses('one') + uses('two'),
      'b.test.js': uses('three'),
      'g/notes.txt': 'mine',
    });
    await project.test();
    project.write({ 'g/old.screen': project.read('g/one.screen') });
    await project.commit();
    const refusal = async () => (await project.cli('unused', '--remove')).stderr;
    expect(await refusal()).toContain('changed after the run began');
    await project.test(['a.test']);
    expect(await refusal()).toContain('b.test.js did not run');
    await project.test(['-t', 'one']);
    expect(await refusal()).toContain('a.test.js skipped tests');
    project.write({ 'c.test.js': "test('x', () => { throw new Error(); });" });
    await project.test();
    expect(await refusal()).toContain('c.test.js failed');
    project.write({
      'c.test.js': "test('x', () => {});",
      'g/untracked.screen': project.read('g/one.screen'),
      'g/essay.md': `${project.read('g/one.screen')}prose`,
    });
    await project.test();
    expect((await project.cli('unused')).stdout).toMatch(/^(?:g\/(?:old|untracked)\.screen\n){2}2 unused goldens\./);
    expect(project.has('g/old.screen')).toBe(true);
    await project.test(['a.test']);
    await project.test(['b.test']);
    await project.cli('unused', '--remove');
    expect(readdirSync(project.path('g')).sort()).toEqual([
      'essay.md',
      'notes.txt',
      'one.screen',
      'three.screen',
      'two.screen',
      'untracked.screen',
    ]);
  });
});

test('a trace plays in asciinema and in the report, and a cut-off one is still shown', async (context) => {
  need(context.skip, 'asciinema');
  const project = new RunnerProject(SOME_RUNNERS[0], { word: 'wrong', 'a.test.js': failing('a') });
  await project.test();
  const [trace] = traces(project);
  await expect(
    await spawnTerminal('asciinema', ['play', '-s', '100', project.path(trace)], { isolateHome: true }),
  ).toMatchScreen(['one', 'go', 'wrong'], { settle: 60_000 });

  await project.cli('report', '--html', 'report.html');
  const page = await openPage(context, `file://${project.path('report.html')}`);
  const frame = () => rowsOf(page.locator('.timeline figure').last());
  expect([await page.textContent('h2'), await page.textContent('.changes')]).toEqual([
    'a <b>',
    'row 2, cols 0-4: "right" → "wrong"',
  ]);
  expect(await frame()).toEqual(['one', 'go', 'wrong']);
  await page.getByRole('button', { name: 'submit("go")' }).click();
  expect(await rowsOf(page.locator('.timeline figure').first())).toEqual(['one']);
  await page.keyboard.press('ArrowLeft');
  expect(await frame()).not.toContain('wrong');

  project.write({ 'cut.cast': project.read(trace).slice(0, -20) });
  expect(await project.cli('show', 'cut.cast')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('│wrong'),
    stderr: expect.stringMatching(/cut\.cast:\d+: .*cut off/),
  });
});

test('trace: on saves a passing test, and off saves nothing', async () => {
  const project = new RunnerProject(SOME_RUNNERS[0], {
    'a.test.js': `test('kept', async () => { await sh('true', { trace: 'on' }); }); test('not', async () => { await sh('true', { trace: 'off' }); throw new Error(); });`,
  });
  await project.test();
  expect(traces(project)).toEqual([expect.stringContaining('/kept-')]);
});

test('a trace is bounded, and still ends on the right screen', async () => {
  const term = await spawnTerminal('sh', [
    '-c',
    String.raw`printf 'top\033[2;9r\033[2H'; seq 400000; printf '\033[r\033[2H\033[Jend'`,
  ]);
  await term.waitForExit();
  const cast = recorderOf(term.session)!.cast('', term.session.secrets.redactor);
  expect(JSON.stringify(cast).length).toBeLessThan(2_500_000);
  expect(replay(cast).screen.text()).toBe('top\nend');
});

test('a trace reads the same however it was saved', () => {
  const text = readFileSync('test/frozen/v1.cast', 'utf8');
  expect(parseCast(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`, 'a')).toEqual(parseCast(text, 'a'));
});

test('show prints goldens in colour, and writes pictures', async () => {
  const golden = renderScreen('\x1b[31m日本', { cols: 10, rows: 2 }).toString();
  const project = new Project({
    'a.screen': golden,
    'b.snap': `exports[\`x 1\`] = \`\n${golden}\n\`;\nexports[\`y 1\`] = \`\n${golden}\n\`;`,
    'c.txt': 'hello',
    theme: 'palette = 1=#123456',
  });
  expect((await project.cli('show', 'a.screen', '--color')).stdout).toContain('\x1b[31m日本');
  expect(await project.cli('show', 'b.snap', '--svg', 'x.svg')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"x 1", "y 1"'),
  });
  await project.cli(
    'show',
    'b.snap',
    '--name',
    'y',
    '--theme',
    'theme',
    '--svg',
    'x.svg',
    '--png',
    'x.png',
    '--html',
    'x.html',
  );
  expect([project.read('x.svg'), project.read('x.html')]).toEqual([
    expect.stringContaining('#123456'),
    expect.stringContaining('<pre'),
  ]);
  expect(readFileSync(project.path('x.png')).readUInt32BE(16)).toBe((10 * 9 + 16) * 2);
  expect((await project.cli('show', 'a.screen', '--color', '--theme', 'theme')).stdout).toContain('38;2;18;52;86');
  expect((await project.cli('show', 'a.screen', '--svg', './a.screen')).stderr).toContain('would overwrite');
  project.write({ 'tall.screen': renderScreen(`top${'\n'.repeat(90)}end`, { rows: 99 }).toString() });
  expect((await project.cli('show', 'tall.screen')).stdout).toMatch(/top[^]*end/);
  project.write({ 'e.screen': renderScreen('👍').toString() });
  expect((await project.cli('show', 'e.screen', '--png', 'e.png')).stderr).toContain('cannot show emoji');
  expect(await project.cli('show', 'c.txt')).toMatchObject({ code: 1, stderr: expect.stringContaining('c.txt:1:') });
  expect(await project.cli('show', 'none')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});

test('toHtml puts every character on its cell in a browser', async (context) => {
  const screen = renderScreen('日本👍─x\n12345678', { cols: 10, rows: 2 });
  const project = new Project({
    'a.html': `<!doctype html><meta charset="utf-8"><body style="margin:0">${screen.toHtml()}`,
  });
  const page = await openPage(context, `file://${project.path('a.html')}`);
  expect(await page.getByText('x').boundingBox()).toMatchObject({ x: 8 + 7 * 9, y: 8 });
  expect(await page.getByText('1234').boundingBox()).toMatchObject({ x: 8, y: 8 + 18 });
});

test("old runs are pruned from a user's own output folder, and nothing else is", async () => {
  const years = Array.from({ length: 7 }, (_, index) => 2010 + index);
  const project = new Project({
    ...Object.fromEntries(years.map((year) => [`out/run-${year}-01/results.json`, '{}'])),
    'trace.mjs': `import { spawnTerminal } from 'ttysnap'; await (await spawnTerminal('true', { trace: 'on' })).close();`,
  });
  for (let run = 0; run < 7; run++) {
    await project.exec(process.execPath, ['trace.mjs'], { TTYSNAP_OUTPUT_DIR: 'out' });
  }
  expect(years.filter((year) => project.has(`out/run-${year}-01/results.json`))).toEqual(years);
  expect(traces(project, 'out')).toHaveLength(5);
});
