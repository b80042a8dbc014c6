import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/emulator/emulator.js';
import { Emulator, renderScreen, type Screen } from '../../src/index.js';
import { scratch } from '../helpers/helpers.js';
import {
  BLUE,
  iterm,
  itermFile,
  kitty,
  kittyCommand,
  pixelsOf,
  pngOf,
  PROTOCOLS,
  RED,
  sixel,
} from '../helpers/images.js';
import { rounds } from '../helpers/rounds.js';

const SIZE = { cols: 12, rows: 5 };
const shown = (output: string) => renderScreen(output, SIZE);
const boxesOf = (screen: Screen) => screen.images.map(({ cols, rows, row, col }) => `${cols}x${rows} at ${row},${col}`);
const boxes = (output: string) => boxesOf(shown(output));
const hashOf = (output: string) => shown(output).images[0].hash;

function repliesTo(output: string, options: Parameters<typeof createEngine>[0]) {
  const replies: string[] = [];
  createEngine(options, (reply) => replies.push(reply)).feed(output);
  return replies;
}

describe.for(Object.entries(PROTOCOLS))('%s', ([protocol, image]) => {
  test('is recorded with its cells, its size and its mean colour', () => {
    const screen = shown(`before\n${image(36, 36)}`);
    expect(screen.images).toMatchObject([
      { protocol, row: 1, col: 0, cols: 4, rows: 2, width: 36, height: 36, mean: '#ff0000' },
    ]);
    expect(screen.images[0].hash).toBe(hashOf(kitty(36, 36)));
    expect(screen.images[0].hash).not.toBe(hashOf(image(36, 36, BLUE)));
  });

  test('scrolls with the text, and only what shows counts', () => {
    expect(boxes(`\n\n\n\n${image(36, 36)}`)).toEqual(['4x2 at 3,0']);
    expect(shown(`${image(36, 36)}\n\n\n\n`).images).toMatchObject([{ row: 0, rows: 1, height: 18 }]);
  });

  test('goes with a clear, a reset and the alternate screen', () => {
    for (const after of ['\x1b[2J', '\x1bc', '\x1b[?1049h']) {
      expect(boxes(image(36, 36) + after)).toEqual([]);
    }
    expect(boxes(`${image(36, 36)}\x1b[?1049h\x1b[2J\x1b[?1049l`)).toEqual(['4x2 at 0,0']);
  });
});

test('the text after an image stands where its protocol says', () => {
  const placeOfText = (image: string) => {
    const { row, col } = shown(` ${image}`).cursor;
    return [row, col];
  };
  expect(placeOfText(sixel(36, 36))).toEqual([1, 1]);
  expect(placeOfText(sixel(36, 36).replace('\x1b\\', '-$&'))).toEqual([2, 1]);
  expect(placeOfText(`\x1b[?8452h${sixel(36, 36)}`)).toEqual([1, 5]);
  expect(placeOfText(`\x1b[?80h${sixel(36, 36)}`)).toEqual([0, 1]);
  expect(placeOfText(kitty(36, 36))).toEqual([1, 5]);
  expect(placeOfText(kitty(36, 36, RED, 'a=T,C=1'))).toEqual([0, 1]);
  expect(placeOfText(iterm(36, 36))).toEqual([1, 5]);
});

test('text and erasing take cells from a sixel or iTerm image, and none from a kitty one', () => {
  const eraseFirstRow = '\x1b[H\x1b[2K';
  expect(boxes(sixel(36, 36) + eraseFirstRow)).toEqual(['4x1 at 1,0']);
  expect(shown(`${iterm(36, 36)}\x1b[Hab`).row(0)).toBe('ab▞▞');
  expect(boxes(kitty(36, 36) + eraseFirstRow)).toEqual(['4x2 at 0,0']);
  expect(shown(`${kitty(36, 36)}\x1b[Hab`).row(0)).toBe('▞▞▞▞');
  expect(shown(`${kitty(36, 36, RED, 'a=T,z=-1')}\x1b[Hab`).row(0)).toBe('ab▞▞');
});

const holed = (keys: string) => kittyCommand(`a=T,C=1,s=18,v=18,${keys}`, pixelsOf(18, 18).fill(0, 0, 4));

test.for<[string, (choice: number) => string, number, number]>([
  ['text above it or below', (z) => `OK\r${holed(`z=${z}`)}`, -1, 1],
  ['the order of two', (z) => `${holed(`z=${z}`)} ${holed('z=2')}`, 1, 3],
  ['the background behind it', (code) => `\x1b[${code}m  \x1b[m\r${holed('z=1')}`, 41, 44],
  ['a background above it', (z) => `\x1b[41m  \x1b[m\r${holed(`z=${z}`)}`, -1, -2_000_000_000],
  ['an offset', (x) => kitty(4, 4, RED, `a=T,X=${x}`), 0, 3],
  ['a size within one cell', (width) => itermFile(pngOf(4, 4), `;width=${width}px`), 1, 9],
  ['stretching', (keeps) => itermFile(pngOf(4, 4), `;width=10;height=2;preserveAspectRatio=${keeps}`), 0, 1],
])('the same pixels give another golden for %s', ([, outputFor, first, second]) => {
  expect(String(shown(outputFor(first)))).not.toBe(String(shown(outputFor(second))));
});

describe('kitty', () => {
  const stored = kitty(18, 18, RED, 'a=t,i=7');
  const put = (keys = '') => kittyCommand(`a=p,i=7${keys}`);

  test('chunks, compression and PNG give the hash of the same pixels', () => {
    const data = pixelsOf(18, 18);
    const chunks = kittyCommand('a=T,s=18,v=18,m=1', data.subarray(0, 300)) + kittyCommand('m=0', data.subarray(300));
    const ways = [
      chunks,
      kittyCommand('a=T,s=18,v=18,o=z', deflateSync(data)),
      kittyCommand('a=T,f=100', pngOf(18, 18)),
      kittyCommand('a=T,f=24,s=18,v=18', Buffer.alloc(18 * 18 * 3, Buffer.from(RED))),
    ];
    expect(ways.map(hashOf)).toEqual(ways.map(() => hashOf(kitty(18, 18))));
  });

  test('a stored image shows where it is put, and a placement with an id moves', () => {
    expect(boxes(stored)).toEqual([]);
    expect(boxes(`${stored}${put()}\n${put(',c=4,r=2')}`)).toEqual(['2x1 at 0,0', '4x2 at 1,0']);
    expect(boxes(`${stored}${put(',p=1')}\n${put(',p=1')}`)).toEqual(['2x1 at 1,0']);
  });

  test('deletion takes what it names', () => {
    const two = `${stored}${put(',p=1')}\n${put(',p=2')}`;
    const left = (keys: string, after = '') => boxes(two + kittyCommand(`a=d${keys}`) + after);
    expect(left('')).toEqual([]);
    expect(left(',d=i,i=8')).toHaveLength(2);
    expect(left(',d=i,i=7,p=1')).toEqual(['2x1 at 1,0']);
    expect(left(',d=p,x=1,y=2')).toEqual(['2x1 at 0,0']);
    expect([left(',d=i,i=7', put()), left(',d=I,i=7', put())]).toEqual([['2x1 at 1,2'], []]);
  });

  test('Unicode placeholders show a virtual placement', () => {
    const cells = '\x1b[38;5;7m\u{10eeee}\u0305\u0305\u{10eeee}\x1b[m';
    const screen = shown(`${stored}${put(',U=1,c=2,r=1')}ab${cells}`);
    expect([screen.row(0), screen.images[0].hash]).toEqual(['ab▞▞', hashOf(kitty(18, 18))]);
  });

  test('a file is read if it is a regular one, and deleted only if it was made for that', () => {
    const meanOf = (path: string, medium: string) => {
      const engine = createEngine({ fileAccess: 'read and delete' });
      engine.feed(kittyCommand(`a=T,f=100,t=${medium}`, Buffer.from(path)));
      return engine.screen().images[0].mean;
    };
    const [own, spent] = ['own.png', 'tty-graphics-protocol-1'].map((name) => join(scratch(), name));
    for (const path of [own, spent]) {
      writeFileSync(path, pngOf(9, 9));
    }
    expect([meanOf(own, 'f'), meanOf(own, 't'), meanOf(spent, 't')]).toEqual(['#ff0000', '#ff0000', '#ff0000']);
    expect([existsSync(own), existsSync(spent)]).toEqual([true, false]);
    expect([meanOf(scratch(), 'f'), meanOf('own.png', 'f')]).toEqual([null, null]);
    expect(shown(kittyCommand('a=T,f=100,t=f', Buffer.from(own))).images[0].mean).toBeNull();
  });
});

test('the terminal says that it has a protocol only with the option graphics', () => {
  const queries = `${kitty(1, 1, RED, 'a=q,i=31')}\x1b[c`;
  expect(repliesTo(queries, { graphics: true })).toEqual(['\x1b_Gi=31;OK\x1b\\', '\x1b[?62;4;22c']);
  expect(repliesTo(queries, { graphics: ['sixel'] })).toEqual(['\x1b[?62;4;22c']);
  expect(repliesTo(queries, {})).toEqual(['\x1b[?1;2c']);
});

test('an image that cannot be decoded is known by its bytes', () => {
  const [first, second] = ['one', 'two'].map((text) => shown(itermFile(Buffer.from(text))).images[0]);
  expect([first.mean, first.hash === second.hash]).toEqual([null, false]);
});

test('a 4K screenshot is within the limit, and what claims more is refused before it is decoded', () => {
  expect(shown(sixel(3840, 2160)).images).toHaveLength(1);
  const huge = pngOf(1, 1);
  huge.writeUInt32BE(50_000, 16);
  huge.writeUInt32BE(50_000, 20);
  const tooLarge = [itermFile(huge), kittyCommand('a=T,s=50000,v=50000', Buffer.alloc(4)), sixel(16_000, 6000)];
  for (const image of tooLarge) {
    expect(() => shown(image)).toThrow('an image of more than 16777216 pixels');
  }
  const bomb = kittyCommand('a=T,s=1,v=1,o=z', deflateSync(Buffer.alloc(101_000_000), { level: 1 }));
  expect(() => shown(bomb)).toThrow('more than 100 MB');
});

const anyImage = fc
  .tuple(fc.constantFrom(sixel, kitty, iterm), fc.integer({ min: 1, max: 30 }), fc.constantFrom(6, 24))
  .map(([image, width, height]) => image(width, height));
const between = fc.constantFrom('ab', '\n', '\x1b[H', '日本', '\x1b[K', '\x1b[2P', '\x1b[L');

test('cutting image data anywhere gives the same screen', () => {
  const output = fc.array(fc.oneof(anyImage, between), { maxLength: 6 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(output, fc.infiniteStream(fc.integer({ min: 1, max: 200 })), (text, lengths) => {
      const [emulator, bytes] = [new Emulator(SIZE), Buffer.from(text)];
      for (let at = 0; at < bytes.length;) {
        emulator.feed(bytes.subarray(at, (at += lengths.next().value)));
      }
      expect(emulator.screen().toString()).toBe(shown(text).toString());
    }),
    { numRuns: rounds(600) },
  );
});

test('after damaged image data, the terminal goes on', () => {
  const damage = fc.record({ at: fc.nat(), lost: fc.nat(40), put: fc.string({ maxLength: 3 }) });
  fc.assert(
    fc.property(anyImage, damage, (image, { at, lost, put }) => {
      const start = at % image.length;
      const emulator = new Emulator(SIZE);
      try {
        emulator.feed(image.slice(0, start) + put + image.slice(start + lost));
      } catch (error) {
        if (!String(error).includes('which is the limit')) {
          throw error;
        }
      }
      emulator.feed('\x18\x1bcafter');
      expect([emulator.screen().text(), emulator.screen().images]).toEqual(['after', []]);
    }),
    { numRuns: rounds(1000) },
  );
});

test.for([
  ['a=a,i=1,s=3', []],
  ['a=a,i=2,s=3', ['\x1b_Gi=2;ENOENT:there is no such image\x1b\\']],
  ['a=f,i=1,s=1,v=1', ['\x1b_Gi=1;OK\x1b\\']],
  ['a=f,i=1,s=1,v=1,q=1', []],
  ['a=c,i=1,r=1,c=1', ['\x1b_Gi=1;OK\x1b\\']],
  ['a=z,i=1', []],
] as const)('the command %s gets the answer that kitty gives', ([keys, answers]) => {
  const output = kitty(9, 18, RED, 'a=T,i=1,q=1') + kittyCommand(keys);
  expect(repliesTo(output, { graphics: true })).toEqual(answers);
});

test.for([
  ['', '', '12x2 at 0,0'],
  ['123456', '', '6x1 at 0,6'],
  ['', ';width=24', '12x2 at 0,0'],
  ['', ';height=4', '12x2 at 0,0'],
  ['', ';width=24;height=4;preserveAspectRatio=0', '12x2 at 0,0'],
])('an iTerm2 image that is too wide is scaled, after %j and with %j', ([text, keys, box]) => {
  const screen = shown(text + itermFile(pngOf(216, 72), keys));
  expect(boxesOf(screen)).toEqual([box]);
  expect(screen.images[0].width).toBe(216);
});
