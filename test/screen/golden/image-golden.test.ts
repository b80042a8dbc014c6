import { expect, test } from 'vitest';
import { parseScreen, renderScreen } from '../../../src/index.js';
import { diff } from '../../../src/screen/diff/diff.js';
import { openPage } from '../../helpers/browser.js';
import { lineOf, snap } from '../../helpers/diff.js';
import { errorOf, run, sh } from '../../helpers/helpers.js';
import { BLUE, itermFile, kitty, kittyCommand, pixelsOf, RED, sixel } from '../../helpers/images.js';
import { Project } from '../../helpers/project.js';

const shown = (output: string) => renderScreen(`\x1b[?25l${output}`, { cols: 12, rows: 4 });
const RED_SQUARE = shown(`before\n${sixel(36, 36)}`);

test('a golden has a line for each image, and reads back as it was', () => {
  expect(RED_SQUARE).toMatchInlineScreenSnapshot(`
    screen 12x4 cursor hidden
    ┌────────────┐
    │before      │
    │▞▞▞▞        │
    │▞▞▞▞        │
    │            │
    └────────────┘
    image 4x2 at 1,0 sixel 36x36px mean #ff0000 pixels dcaa7c454b15
  `);
  for (const screen of [RED_SQUARE, shown(`\x1b[1mbold${kitty(9, 9)}${itermFile(Buffer.from('junk'))}`)]) {
    const parsed = parseScreen(String(screen).replaceAll('\n', '\r\n'));
    expect([String(parsed), parsed.images]).toEqual([String(screen), screen.images]);
  }
});

test('a damaged image line is refused with its cause', () => {
  expect(() => parseScreen(String(RED_SQUARE).replace('sixel', 'gif'))).toThrow('expected a line such as');
  expect(() => parseScreen(String(RED_SQUARE).replace('at 1,0', 'at 3,0'))).toThrow('outside the picture');
});

test('the character that stands for an image is no image', () => {
  expect(String(shown('before\n▞▞▞▞\n▞▞▞▞'))).not.toBe(String(RED_SQUARE));
});

test.for([
  [`before\n ${sixel(36, 36)}`, 'image 4x2 at 1,0: moved to 1,1'],
  [`before\n${sixel(18, 36)}`, 'resized to 2x2'],
  [`before\n${sixel(36, 36, BLUE)}`, 'other pixels, 36x36px mean #ff0000'],
  ['before', 'image 4x2 at 1,0 removed'],
  [`before\n${sixel(36, 36)}\x1b[1;9H${sixel(9, 6)}`, 'image 1x1 at 0,8 added'],
])('a failure says what changed: %$', ([output, words]) => {
  const changes = diff(parseScreen(String(RED_SQUARE)).grid, shown(output).grid);
  expect(changes.map(lineOf)).toEqual([expect.stringContaining(words)]);
});

test('a mask or a region hides the pixels that it takes away', () => {
  const withBlueAt = (x: number) => {
    const data = pixelsOf(36, 18, RED);
    data.set(BLUE, 4 * x);
    return shown(kittyCommand('a=T,s=36,v=18', data));
  };
  const [plain, changedRight, changedLeft] = [shown(kitty(36, 18)), withBlueAt(30), withBlueAt(3)];
  const cuts = [
    (screen: typeof plain) => String(screen.mask({ col: 2, cols: 2 })),
    (screen: typeof plain) => String(screen.region({ cols: 2 })),
  ];
  for (const cut of cuts) {
    expect(cut(changedRight)).toBe(cut(plain));
    expect(cut(changedLeft)).not.toBe(cut(plain));
  }
  expect(plain.mask({ rows: 1 }).images).toEqual([]);
});

test('a picture has the pixels, and that of a golden the mean colour', () => {
  for (const picture of [RED_SQUARE.toSvg(), RED_SQUARE.toHtml()]) {
    expect(picture).toContain('href="data:image/png;base64,');
  }
  expect(parseScreen(String(RED_SQUARE)).toSvg()).toContain('fill="#ff0000"');
});

test('a transcript has its images', async () => {
  const { transcript } = await run(`printf 'one\\n%s\\ntwo\\n' '${sixel(36, 36)}'`);
  expect(String(transcript)).toContain('image 4x2 at 1,0 sixel 36x36px mean #ff0000');
  expect(String(parseScreen(String(transcript)))).toBe(String(transcript));
});

test('an image past the limit fails the wait that is under way', async () => {
  const term = await sh(`read x; printf %s '${kittyCommand('a=T,s=50000,v=50000', Buffer.alloc(4))}'; read x`);
  await term.press('Enter');
  expect((await errorOf(() => term.waitFor('never'))).message).toContain('more than 16777216 pixels');
});

test('diff tells of other pixels, and its page draws the mean colours and says that the pixels are missing', async (context) => {
  const file = '__snapshots__/a.test.js.snap';
  const project = new Project({ [file]: snap({ 'logo 1': String(RED_SQUARE) }) });
  await project.commit();
  project.write({ [file]: snap({ 'logo 1': String(shown(`before\n${sixel(36, 36, BLUE)}`)) }) });
  expect((await project.cli('diff')).out).toContain('other pixels');
  await project.cli('diff', '--html', 'diff.html');
  const page = await openPage(context, `file://${project.path('diff.html')}`);
  expect(await page.locator('path[fill="#ff0000"], path[fill="#0000ff"]').count()).toBe(2);
  expect(await page.locator('.missing').first().textContent()).toContain('its pixels are missing');
});
