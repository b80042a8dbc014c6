// Goldens as SVG pictures.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { type CompareOptions, viewOf } from '../../../src/goldens/view.js';
import { renderScreen, type Screen } from '../../../src/index.js';
import { extractGolden, pixelsInPicture } from '../../../src/screen/golden/picture-text.js';
import { printPicture } from '../../../src/screen/golden/print-picture.js';
import { printGolden } from '../../../src/screen/golden/print.js';
import { openPage } from '../../helpers/browser.js';
import { run, scratch } from '../../helpers/helpers.js';
import { BLUE, itermFile, pixelsOf, pngOf, RED, sixel } from '../../helpers/images.js';
import { rounds } from '../../helpers/rounds.js';

const shown = (output: string) => renderScreen(`\x1b[?25l${output}`, { cols: 40, rows: 4 });
const pictureOf = (screen: Screen, options: CompareOptions = {}) =>
  printPicture(viewOf(options, 2)(screen), screen.state.theme);

const MARKUP = ['</metadata>', '<script>', ']]>', '&amp;', '-->', '<?char FFFF?>', '\uffff', '"', '<<<<<<< a', '\n'];
const SAMPLE = shown(`╭─ 日本語 👍 ─╮\n\x1b[1;31m${MARKUP.slice(0, 4).join('')}\x1b[m\uffff\n${sixel(36, 18)}`);

test('the golden comes out of a picture as it went in', () => {
  const comesBack = (pieces: string[]) => {
    const screen = shown(pieces.join(''));
    expect(extractGolden(pictureOf(screen)).text.trim()).toBe(printGolden(screen.content));
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...MARKUP)), comesBack), { numRuns: rounds(1000) });
});

test('a picture has the same bytes on every machine, and with every version of Node', () => {
  expect(createHash('sha256').update(pictureOf(SAMPLE)).digest('hex').slice(0, 16)).toBe('a82eccae08d20e44');
});

test('styles that cannot be seen leave no trace in it', () => {
  expect(pictureOf(shown('a\x1b[1;31m \x1b[mb'))).toBe(pictureOf(shown('a b')));
});

test('it holds no pixel that a mask has covered', () => {
  const halves = Buffer.concat([pixelsOf(18, 18, RED), pixelsOf(18, 18, BLUE)]);
  const picture = pictureOf(shown(itermFile(pngOf(18, 36, halves))), { mask: { row: 1 } });
  const [url] = Object.values(pixelsInPicture(picture));
  expect(PNG.sync.read(Buffer.from(url.split(',')[1], 'base64')).data).toEqual(pixelsOf(18, 18, RED));
});

test("a transcript's picture shows an exit code other than 0", async () => {
  const { transcript } = await run('echo oops; exit 3', { expectExit: { code: 3 } });
  expect(pictureOf(transcript.source.read())).toContain('>exit 3</text>');
});

test('a browser shows it as an image, and its text stays text', async (context) => {
  const folder = scratch();
  writeFileSync(join(folder, 'a.svg'), pictureOf(SAMPLE));
  writeFileSync(join(folder, 'a.svg.html'), '<link rel="icon" href="data:,"><img src="a.svg">');
  const page = await openPage(context, `file://${folder}/a.svg`);
  expect(await page.locator('script').count()).toBe(0);
  expect(await page.locator('text').allTextContents()).toEqual(
    expect.arrayContaining(['日', '👍', MARKUP.slice(0, 4).join('')]),
  );
  await page.goto(`file://${folder}/a.svg.html`);
  const { data, width } = PNG.sync.read(await page.locator('img').screenshot());
  const inImage = ((8 + 2 * 18 + 9) * width + 20) * 4;
  expect([...data.subarray(inImage, inImage + 3)]).toEqual(RED);
});
