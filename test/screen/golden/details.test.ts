// What format 2 keeps.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type CompareOptions, viewOf } from '../../../src/goldens/view.js';
import { parseScreen, renderScreen, type Screen } from '../../../src/index.js';
import { assertGolden } from '../../../src/assert.js';
import { printPicture } from '../../../src/screen/golden/print-picture.js';
import { printGolden } from '../../../src/screen/golden/print.js';
import { run, scratch } from '../../helpers/helpers.js';
import { BLUE, itermFile, kittyCommand, pngOf, RED, sixel } from '../../helpers/images.js';
import { failure } from '../../helpers/matchers.js';
import { rounds } from '../../helpers/rounds.js';

const shown = (output: string) => renderScreen(`\x1b[?25l${output}`, { cols: 12, rows: 2 });
const goldenOf = (screen: Screen, options: CompareOptions = {}) => printGolden(viewOf(options, 2)(screen));

function fileWith(golden: string) {
  const path = join(scratch(), 'a.screen');
  writeFileSync(path, golden);
  return path;
}

const link = (target: string, text = 'docs') => `\x1b]8;;${target}\x1b\\${text}\x1b]8;;\x1b\\`;
const GLASS = Buffer.alloc(36 * 18 * 4, Buffer.from([255, 0, 0, 40]));
const glassSixel = (color = 1, background = 1) => `\x1bP0;${background}q"1;1;36;18#${color}!36@\x1b\\`;
const GLASS_FILE = itermFile(pngOf(36, 18, GLASS));
const GLASS_PLACEMENT = kittyCommand('a=T,U=1,i=1,q=2,s=36,v=18,c=1,r=1', GLASS);
const GLASS_KITTY = kittyCommand('a=T,q=2,s=36,v=18', GLASS);
const placeholderOn = (background: number) => `${GLASS_PLACEMENT}\x1b[38;5;1;${background}m\u{10eeee}`;

describe.for([
  ['the colour of an undercurl', '\x1b[4:3;58:5:1mteh', '\x1b[4:3;58:5:4mteh', 'underline colour red → blue'],
  ['a white underline', '\x1b[4;58;2;255;255;255ma', '\x1b[4;58;5;1;59ma', 'underline colour #ffffff → default'],
  ['an underlined blank', '\x1b[4;58;5;1m ', '\x1b[4;58;5;2m ', 'underline colour red → green'],
  ['the target of a link', link('https://a.test'), link('https://b.test'), 'link "https://a.test" → "https://b.test"'],
  ['text under a sixel', `old\r${glassSixel()}`, `new\r${glassSixel()}`, '"old" → "new"'],
  ['a background under an iTerm2 image', `\x1b[41m  \r${GLASS_FILE}`, `\x1b[44m  \r${GLASS_FILE}`, 'bg red → blue'],
  ['an image under a sixel', sixel(36, 18, RED) + glassSixel(), sixel(36, 18, BLUE) + glassSixel(), 'other pixels'],
  ["a background under kitty's placeholder", placeholderOn(41), placeholderOn(44), 'bg red → blue'],
  ["a sixel's aspect ratio", sixel(9, 6), sixel(9, 6).replace('"1;1', '"4;2'), 'aspect ratio 1:1 → 2:1'],
  ['the ratio in its parameter', '\x1bP2q#1~\x1b\\', '\x1bP3q#1~\x1b\\', 'aspect ratio 5:1 → 3:1'],
  ['the background', '\x1b]11;#ffffff\x07a', '\x1b]11;red\x07a', "the terminal's background #ffffff → #ff0000"],
  ['a background that is reset', '\x1b]11;red\x07a', '\x1b]11;red\x07\x1b]111\x07a', 'background #ff0000 → default'],
  ['the foreground', '\x1b]10;#111111\x07a', '\x1b]10;#222222\x07a', "the terminal's foreground #111111 → #222222"],
  ['a redefined colour', '\x1b]4;1;#111111\x07\x1b[31ma', '\x1b]4;1;#222222\x07\x1b[31ma', 'red #111111 → #222222'],
])('%s', ([, right, wrong, words]) => {
  test('makes a golden of format 2, which reads back as it was', () => {
    const golden = goldenOf(shown(right));
    expect(golden).toMatch(/^screen v2 12x2 /);
    expect(String(parseScreen(golden))).toBe(golden);
  });

  test('fails a golden of format 2 once it changes', async () => {
    const path = fileWith(goldenOf(shown(right)));
    await expect(shown(right)).toMatchScreenFile(path);
    expect(() => expect(shown(wrong)).toMatchScreen(goldenOf(shown(right)))).toThrow(words);
  });

  test('tells two screens apart', () => {
    expect(shown(right)).toMatchScreen(shown(right));
    expect(shown(wrong)).not.toMatchScreen(shown(right));
  });

  test('is not in toString(), and not compared with a golden of format 1', () => {
    expect(String(shown(wrong))).toBe(String(shown(right)));
    expect(shown(wrong)).toMatchScreen(String(shown(right)));
    expect(shown(wrong)).toMatchScreen(parseScreen(String(shown(right))));
  });
});

test.for([
  ['plain styles', '\x1b[1;4:3;31;44mtext', {}],
  ['a colour with no underline', '\x1b[58;5;1mtext', {}],
  ['a redefined colour that no cell has', '\x1b]4;1;#111111\x07text', {}],
  ["the terminal's own background", '\x1b]11;#16181d\x07text', {}],
  ['an opaque iTerm2 image', `text\r${itermFile(pngOf(36, 18))}`, {}],
  ['a link with links: false', link('https://a.test'), { links: false }],
  ['a link outside the region', link('https://a.test'), { region: { row: 1 } }],
  ['a link under a mask', link('https://a.test'), { mask: 'docs' }],
  ['any detail with styles: false', `\x1b]11;red\x07${link('https://a.test')}`, { styles: false }],
] as const)('a golden of %s stays in format 1', ([, output, options]) => {
  expect(goldenOf(shown(output), options)).toMatch(/^screen 12x/);
});

test('a golden of format 2 reads like one of format 1', () => {
  const output = `\x1b]11;#102030\x07\x1b[4:3;58:5:1m${link('https://a.test/(1)', 'teh')}\x1b[m\n\x1b[44mab\x1b[m\r`;
  expect(goldenOf(shown(output + glassSixel().replace('"1;1', '"2;1'))).split('\n')).toEqual([
    'screen v2 12x2 cursor hidden background #102030',
    '┌────────────┐',
    '│teh         │*',
    '│ab▞▞        │*',
    '└────────────┘',
    '* ‹underline-curly(red) link(https://a.test/%281%29):teh›',
    '* ‹on blue:ab›',
    expect.stringMatching(/^image 4x1 at 1,0 sixel aspect 2:1 36x18px mean #\w{6} pixels \w{12}$/),
  ]);
});

test('a background under a kitty image is named, and format 1 still notices it', () => {
  const [red, blue] = [41, 44].map((code) => shown(`\x1b[${code}m  \r${GLASS_KITTY}`));
  expect(() => expect(blue).toMatchScreen(goldenOf(red))).toThrow('bg red → blue');
  expect(blue).not.toMatchScreen(String(red));
});

test('text is not drawn under the opaque part of a kitty image', () => {
  const halfOpaque = Buffer.from(GLASS).map((value, at) => (at % 4 === 3 && (at >> 2) % 36 < 18 ? 255 : value));
  const screen = shown(`abYZ\r${kittyCommand('a=T,q=2,s=36,v=18', Buffer.from(halfOpaque))}`);
  expect([...screen.toSvg().matchAll(/>(\w+)<\/text>/g)].map(([, text]) => text)).toEqual(['YZ']);
});

test.for(['\x1b]11;#ffffff\x07\x1b[4ma', '\x1b[4;58;5;1ma'])(
  'a picture fails on its first detail, %j',
  async (output) => {
    const path = join(scratch(), 'a.svg');
    writeFileSync(path, printPicture(viewOf({}, 2)(shown('\x1b[4ma')), shown('').state.theme));
    await expect(shown('\x1b[4ma')).toMatchScreenFile(path);
    expect(await failure(() => assertGolden(shown(output), path))).toMatch(/default → /);
  },
);

test('a sixel that paints its own background hides what it covers', () => {
  expect(goldenOf(shown(`old\r${glassSixel(1, 0)}`))).toBe(goldenOf(shown(`new\r${glassSixel(1, 0)}`)));
});

test('painting a transparent image again changes nothing', () => {
  const once = `text\r${glassSixel(2)}${glassSixel()}`;
  expect(goldenOf(shown(once + glassSixel().repeat(20)))).toBe(goldenOf(shown(once)));
});

test('a mask finds text under a transparent image', () => {
  const [first, second] = ['12', '34'].map((text) => goldenOf(shown(`a ${text}\r${glassSixel()}`), { mask: /\d+/ }));
  expect(first).toBe(second);
});

test("so does a mask in a terminal's options", () => {
  const [first, second] = ['12', '34'].map((text) => renderScreen(`a ${text}\r${glassSixel()}`, { mask: /\d+/ }));
  expect(goldenOf(first)).toBe(goldenOf(second));
});

test('any mix of text and transparent images gives a golden that reads back', () => {
  const pieces = ['日本', 'a', '\r', '\b', '\x1b[41m', '\x1b[@', '\x1b[P', glassSixel(), glassSixel(2), GLASS_FILE];
  const readsBack = (chosen: string[]) => {
    const golden = goldenOf(shown(chosen.join('')));
    expect(String(parseScreen(golden))).toBe(golden);
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), readsBack), { numRuns: rounds(3000) });
});

test.for([
  ['screen v3 12x2', 'newer format'],
  ['screen 12x2 background #000000', 'only a header that starts with "screen v2" has colours'],
  ['screen v2 12x2 paper #000000', '"paper" is not a colour'],
])('the header %j is refused', async ([header, reason]) => {
  expect(await failure(() => parseScreen(String(shown('')).replace(/.*/, header)))).toContain(reason);
});

test.for([{}, { stdout: 'pipe' }] as const)(
  'a transcript keeps the colour of an underline, with %j',
  async (options) => {
    const { transcript } = await run(String.raw`printf '\033[58;5;1m\033[4:3mteh\033[m\n'`, options);
    const golden = goldenOf(transcript.source.read());
    expect(golden).toMatch(/^transcript v2 exit 0\n[^]*│ ‹underline-curly\(red\):teh›$/);
    await expect(transcript).toMatchScreenFile(fileWith(golden));
    await expect(transcript).toMatchScreenFile(fileWith(String(transcript)));
  },
);

describe('a link to a file', () => {
  async function targetsIn(cwd: string, target: string) {
    const term = await run('printf %s "$LINK"', { cwd, env: { LINK: link(target) } });
    const screens = [term.screen(), term.transcript.source.read()];
    return new Set(screens.map((screen) => /link\((.*)\)/.exec(goldenOf(screen))?.[1]));
  }

  test('is relative to the working folder, however the program spells it', async () => {
    const folder = join(scratch(), 'my café');
    mkdirSync(folder);
    symlinkSync(folder, `${folder}-link`);
    const { pathname } = pathToFileURL(folder);
    const spellings = [`file://${folder}`, `file://host${pathname}`, `file:${pathname.replace('%C3%A9', '%c3%a9')}`];
    for (const start of spellings) {
      expect(await targetsIn(`${folder}-link`, `${start}/a.js#3`)).toEqual(new Set(['file://<cwd>/a.js#3']));
    }
  });

  test('stays whole outside that folder', async () => {
    const folder = scratch();
    expect(await targetsIn(folder, `file://${folder}2/a.js`)).toEqual(new Set([`file://${folder}2/a.js`]));
  });
});
