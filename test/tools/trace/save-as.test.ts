import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { parseCast } from '../../../src/tools/trace/cast.js';
import { toDemo } from '../../../src/tools/trace/demo.js';
import { replay } from '../../../src/tools/trace/replay.js';
import { openPage, rowsOf } from '../../helpers/browser.js';
import { errorOf, scratch, sh } from '../../helpers/helpers.js';
import { BLUE, RED, sixel } from '../../helpers/images.js';
import { Project, RunnerProject, RUNNERS } from '../../helpers/project.js';

/** A full-screen program that shows a red cell, then a blue image beside it, and leaves a blank screen behind. */
const APP = String.raw`stty -echo; printf '\033[?25l\033[?1049h\033[48;2;255;0;0m \033[m\r\none'; read x
  printf '\rtwo\033[1;2H%s' '${sixel(9, 18, BLUE)}'; read x; printf '\033[?1049l'`;

async function finishedApp() {
  const term = await sh(APP, { cols: 8, rows: 2, ready: 'one' });
  await term.press('Enter');
  await term.waitFor('two');
  await term.press('Enter');
  await term.waitForExit();
  return term;
}

function demoOf(cast: string) {
  const { timeline } = replay(parseCast(cast, 'a.cast').cast!);
  return toDemo(timeline, timeline.theme);
}

const castOf = (...outputs: [number, string][]) =>
  [{ version: 2, width: 8, height: 1 }, ...outputs.map(([time, text]) => [time, 'o', text])]
    .map((line) => JSON.stringify(line))
    .join('\n');

test('a demo starts at the first paint, skips a flash, and rests on the last screen that showed something', () => {
  const clear = '\r\x1b[K';
  const { frames } = demoOf(
    castOf([0.98, 'o'], [1, 'ne'], [2, clear], [2.05, 'two'], [3, clear], [4, 'end'], [4.1, clear]),
  );
  expect(frames.map(({ grid }) => grid.rows[0].text)).toEqual(['one', 'two', '', 'end']);
  expect(frames.at(-1)!.seconds).toBe(2);
});

test('a demo of a program that shows nothing has one frame', () => {
  expect(demoOf(castOf()).frames).toHaveLength(1);
});

test('a demo follows the background that its program sets', () => {
  const { frames } = demoOf(castOf([1, 'one'], [2, '\x1b]11;white\x07']));
  expect(frames.map(({ theme }) => theme.background)).toEqual(['#16181d', '#ffffff']);
});

test('a browser plays the GIF from the first paint to the last', async (context) => {
  const path = join(scratch(), 'docs/demo.gif');
  await (await finishedApp()).saveTrace(path);
  const page = await openPage(context, `file://${path}`);
  const cells = await page.evaluate(`(async () => {
    const data = new Uint8Array(${JSON.stringify([...readFileSync(path)])});
    const decoder = new ImageDecoder({ data, type: 'image/gif' });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const canvas = new OffscreenCanvas(100, 100).getContext('2d');
    const cells = [];
    for (const frameIndex of [0, decoder.tracks.selectedTrack.frameCount - 1]) {
      canvas.drawImage((await decoder.decode({ frameIndex })).image, 0, 0);
      cells.push([12, 21].map((x) => [...canvas.getImageData(x, 16, 1, 1).data.slice(0, 3)]));
    }
    return cells;
  })()`);
  expect(cells).toEqual([
    [RED, [22, 24, 29]],
    [RED, BLUE],
  ]);
});

test('the other formats hold the same run, and show --png draws its last paint', async (context) => {
  const project = new Project();
  const term = await finishedApp();
  for (const name of ['a.svg', 'a.HTML', 'a.cast']) {
    await term.saveTrace(project.path(name));
  }
  expect(project.read('a.svg')).toMatch(/@keyframes[^]*>one<[^]*>two</);
  const page = await openPage(context, `file://${project.path('a.HTML')}`);
  await page.getByRole('button', { name: 'wait for "two"' }).click();
  expect(await rowsOf(page.locator('figure').last())).toContain('two');
  expect((await project.cli('show', 'a.cast', '--png', 'a.png', '--gif', 'a.gif')).out).toContain('Wrote a.png, a.gif');
  const { data, width } = PNG.sync.read(readFileSync(project.path('a.png')));
  expect([...data.subarray((32 * width + 42) * 4).subarray(0, 3)]).toEqual(BLUE);
});

test('a saved trace has the answer to the last key, and no secret', async () => {
  const path = join(scratch(), 'a.cast');
  const term = await sh('echo ready; read x; echo "got $x"; read x', { ready: 'ready', secrets: ['hunter22'] });
  await term.submit('hunter22');
  await term.saveTrace(path);
  expect(demoOf(readFileSync(path, 'utf8')).frames.at(-1)!.grid.rows[2].text).toBe('got ********');
  expect(readFileSync(path, 'utf8')).not.toContain('hunter');
});

test('a wrong path or a missing trace is refused with the cause', async () => {
  const golden = join(scratch(), 'menu.svg');
  const original = '<svg>\n<metadata id="ttysnap-golden">\n</metadata></svg>';
  writeFileSync(golden, original);
  const term = await finishedApp();
  expect((await errorOf(() => term.saveTrace('a.mp4'))).message).toContain('.gif, .svg, .html or .cast');
  expect((await errorOf(() => term.saveTrace(golden))).message).toContain('holds a golden');
  expect(readFileSync(golden, 'utf8')).toBe(original);
  const untraced = await sh('true', { trace: 'off' });
  expect((await errorOf(() => untraced.saveTrace('a.gif'))).message).toContain("trace: 'off'");
});

test('it works in a plain script, and under a runner', async () => {
  const save = (name: string) => `(await ttysnap.runCommand('echo', ['hi'])).saveTrace('${name}.gif')`;
  const project = new RunnerProject(RUNNERS.at(-1)!, {
    'a.test.js': `test('demo', async () => { await ${save('test')}; });`,
    'script.mjs': `import * as ttysnap from 'ttysnap'; await ${save('script')};`,
  });
  await Promise.all([project.test(), project.node('script.mjs')]);
  expect(['test.gif', 'script.gif'].map((name) => project.read(name).slice(0, 6))).toEqual(['GIF89a', 'GIF89a']);
});
