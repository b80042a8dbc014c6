import { expect, test } from 'vitest';
import { spawnTerminal, type Terminal } from '../../../src/index.js';
import { type Cast, type CastEvent, printCast } from '../../../src/tools/trace/cast.js';
import { recorderOf } from '../../../src/tools/trace/recorder.js';
import { replay } from '../../../src/tools/trace/replay.js';
import { gridOfFrame, type Timeline } from '../../../src/tools/trace/timeline.js';
import { openPage, rowsOf, usesFirefox } from '../../helpers/browser.js';
import { need, sh } from '../../helpers/helpers.js';
import { Project } from '../../helpers/project.js';

const castOf = (term: Terminal) => recorderOf(term.session)!.cast('a test', term.session.secrets.redactor);
const textAt = (timeline: Timeline, frame: number) =>
  gridOfFrame(timeline, timeline.frames[frame])
    .rows.map((row) => row.text)
    .join('\n')
    .trim();
const written = (events: CastEvent[]): Cast => ({
  cols: 20,
  rows: 2,
  title: 't',
  command: 'app',
  widths: 'grapheme',
  theme: undefined,
  events,
});

test('in vim, each of 21 inputs is a step with its screens', async ({ skip }) => {
  need(skip, 'vim');
  const term = await spawnTerminal('vim', ['-u', 'NONE', '-i', 'NONE', '-n'], { ready: '~' });
  await term.type('i');
  for (let line = 1; line <= 20; line++) {
    await term.submit(`this is the whole of line ${line}.`);
  }
  await term.waitFor('line 20.');
  const { timeline } = replay(castOf(term));
  const inputs = timeline.steps.filter(({ label }) => /^(?:type|submit)/.test(label));
  expect(inputs).toHaveLength(21);
  expect(textAt(timeline, inputs[3].before)).not.toContain('line 3.');
  expect(textAt(timeline, inputs[3].after)).toContain('line 3.');
  expect([timeline.name, timeline.steps.at(-1)!.label]).toEqual([
    'vim -u NONE -i NONE -n',
    'passed: wait for "line 20."',
  ]);
});

test('behind a spinner, only the frames between the steps are thinned, and evenly', () => {
  const spin = Array.from({ length: 5000 }, (_, n): CastEvent => [1 + n / 100, 'o', `\rspin ${n}`]);
  const { timeline } = replay(
    written([[0, 'o', 'menu'], [1, 'm', 'press("Enter")'], ...spin, [60, 'm', 'FAILED: wait for "done"']]),
  );
  expect(
    timeline.steps.map(({ label, before, after }) => [label, textAt(timeline, before), textAt(timeline, after)]),
  ).toEqual([
    ['press("Enter")', 'menu', 'spin 4999'],
    ['FAILED: wait for "done"', 'menu', 'spin 4999'],
  ]);
  expect(timeline.frames.length).toBeLessThan(510);
  expect(timeline.frames.length + timeline.skippedFrames).toBe(5002);
  expect(timeline.frames.filter(({ time }) => time < 26).length).toBeGreaterThan(timeline.frames.length * 0.45);
});

test('a step keeps its screen when the output around it has been dropped', async () => {
  const term = await sh('echo menu; read x; seq 600000; echo end; cat', { ready: 'menu' });
  await term.press('Enter');
  await term.waitFor('end');
  const { timeline, screen } = replay(castOf(term));
  const press = timeline.steps.find(({ label }) => label === 'press("Enter")')!;
  expect(timeline.steps.map(({ label }) => label)).toContain('earlier output was dropped');
  expect([textAt(timeline, press.before), screen.text()]).toEqual(['menu', term.screen().text()]);
});

const COUNTING = written(
  Array.from({ length: 40 }, (_, n): CastEvent[] => [
    [n, 'm', `press("${n}")`],
    [n + 0.5, 'o', `\r<b>${n}`],
  ]).flat(),
);

test('on the page, the list follows the frame, and a reload keeps the step', async (context) => {
  const project = new Project({ 'a.cast': printCast(COUNTING) });
  await project.cli('show', 'a.cast', '--html', 'a.html');
  const page = await openPage(context, `file://${project.path('a.html')}`);
  const current = page.locator('.steps [aria-current=true]');
  expect([await page.textContent('h3'), await current.textContent()]).toEqual(['Terminal: app', '39.000 press("39")']);
  await page.getByRole('slider').fill('4');
  expect(await current.textContent()).toBe('3.000 press("3")');
  const [list, button] = [(await page.locator('.steps').boundingBox())!, (await current.boundingBox())!];
  expect(button.y).toBeGreaterThanOrEqual(list.y - 1);
  await page.locator('h3').click();
  await page.keyboard.press('ArrowDown');
  await page.reload();
  expect(await rowsOf(page.locator('.timeline'))).toEqual(['<b>3', '<b>4']);
});

test('the SVG of a trace plays its frames in order, and is the last screen where it cannot play', async (context) => {
  const project = new Project({ 'a.cast': printCast(COUNTING) });
  await project.cli('show', 'a.cast', '--svg', 'a.svg');
  const page = await openPage(context, `file://${project.path('a.svg')}`);
  const shownAt = (ms: number) =>
    page.evaluate(`(() => {
      for (const animation of document.getAnimations()) { animation.pause(); animation.currentTime = ${ms}; }
      const shown = [...document.querySelectorAll('use')].filter((use) => Math.abs(use.getBoundingClientRect().y - 8) < 9);
      return shown.map((use) => document.querySelector(use.getAttribute('href')).textContent).join();
    })()`);
  expect([await shownAt(100), await shownAt(1000), await shownAt(5000)]).toEqual(['<b>0', '<b>1', '<b>5']);
  // Firefox cannot be told to prefer less motion while it runs.
  await (usesFirefox
    ? page.evaluate(`document.querySelector('style').remove()`)
    : page.emulateMedia({ reducedMotion: 'reduce' }));
  expect(await shownAt(0)).toBe('<b>39');
});
