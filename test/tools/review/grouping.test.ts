import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { padRow, type Row } from '../../../src/screen/cells/grid.js';
import { sameRow } from '../../../src/screen/cells/look.js';
import { diffRows } from '../../../src/screen/diff/diff-rows.js';
import { parseStyledLine } from '../../../src/screen/golden/styled-line.js';
import { diffToMarkdown } from '../../../src/tools/review/diff/diff-markdown.js';
import { diffToReview } from '../../../src/tools/review/diff/diff-page.js';
import { diffToText } from '../../../src/tools/review/diff/diff-text.js';
import { summarize } from '../../../src/tools/review/diff/golden-change.js';
import { diffOf, snap } from '../../helpers/diff.js';
import { rounds } from '../../helpers/rounds.js';

const screen = (text: string, cols = 40, rows = 4) => renderScreen(`\x1b[?25l${text}`, { cols, rows });
const golden = (text: string, cols?: number, rows?: number) => screen(text, cols, rows).toString();
const green = (text: string) => `\x1b[32m${text}\x1b[m`;
const red = (text: string) => `\x1b[31m${text}\x1b[m`;

type Draw = (n: number) => string;
const many = (draw: Draw) =>
  snap(Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`t${n} 1`, golden(draw(n))])));
const diffOfMany = (before: Draw, after: Draw) =>
  diffOf([{ path: 'a.snap', before: many(before), after: many(after) }], { allGoldens: true });
const gists = (before: Draw, after: Draw) =>
  diffOfMany(before, after).groups.map(({ gist, members }) => [members.length, ...gist]);

describe('one change in 200 goldens', () => {
  test('does not hide a second change of the same kind in one of them, in any form', () => {
    const diff = diffOfMany(
      (n) => `${green('Acme')}\n${n} ${green('PASSED')}`,
      (n) => `${red('Acme')}\n${n} ${n === 77 ? red('PASSED') : green('PASSED')}`,
    );
    expect(diff.groups.map(({ gist, members }) => [members.length, ...gist])).toEqual([
      [199, '"Acme": fg green → red'],
      [1, 'row 1, cols 3-8 "PASSED": fg green → red', 'and, as in 199 other goldens:', '  "Acme": fg green → red'],
    ]);
    for (const text of [diffToText(diff, {}), diffToMarkdown(diff)]) {
      expect(text).toMatch(/t77 1\n.*"PASSED": fg/);
    }
    expect(diffToReview(diff, ['', '']).entries[1].title).toBe('t77 1');
  });

  test('is not one if a golden has it twice, or has it on other text in another place', () => {
    const before = () => `${green('OK')}\n${green('OK')} - ${green('fine')}`;
    const afters = [`${red('OK')}\n${red('OK')} - ${green('fine')}`, `${green('OK')}\n${green('OK')} - ${red('fine')}`];
    const usual = `${red('OK')}\n${green('OK')} - ${green('fine')}`;
    expect(gists(before, (n) => afters[n] ?? usual).map(([size]) => size)).toEqual([198, 1, 1]);
  });

  test('may be of the same cells with other text in each', () => {
    expect(
      gists(
        (n) => green(`page ${n + 100}`),
        (n) => red(`page ${n + 100}`),
      ),
    ).toEqual([[200, 'row 0, cols 0-7: fg green → red']]);
  });

  test.each<[string, (name: string, n: number) => string]>([
    ['text after it', (name, n) => `${name} | page ${n}`],
    ['padding before a border', (name, n) => `│${`${name} ${n}`.padEnd(30)}│ ${n}`],
    ['a coloured bar', (name, n) => `\x1b[44m${` ${name}  page ${n}`.padEnd(40)}`],
  ])('is one where a new word pushes %s', (_, draw) => {
    expect(
      gists(
        (n) => draw('Acme', n),
        (n) => draw('Acme Cloud', n),
      ),
    ).toEqual([[200, expect.stringMatching(/^after "Acme": "Cloud"( \[on blue\])? added$/)]]);
  });

  test.each<[string, (name: string, title: string) => string]>([
    ['a rule', (name, title) => `┌${`─ ${name} (${title}) `.padEnd(36, '─')}┐`],
    ['a rule before it', (name, title) => `${title} `.padEnd(36 - name.length, '─') + ` ${name}`],
    ['dots', (name, title) => `${name} `.padEnd(36 - title.length, '.') + ` ${title}`],
  ])('is one where %s takes up a new word, beside titles of many lengths', (_, draw) => {
    const title = (n: number) => 'x'.repeat(1 + (n % 15));
    expect(
      gists(
        (n) => draw('Acme', title(n)),
        (n) => draw('Acme Cloud', title(n)),
      ).map(([size]) => size),
    ).toEqual([200]);
  });

  test('is one where a phrase of any length is recoloured', () => {
    const draw = (paint: typeof red) => (n: number) => paint(`Acme - ${'x'.repeat(1 + (n % 15))}`);
    expect(gists(draw(green), draw(red))).toEqual([[200, 'row 0, the phrase from col 0: fg green → red']]);
  });

  test.each([
    ['Acme\n[   #####]', 'Acme Cloud\n[   #####]', 'Acme Cloud\n[       #]'],
    ['Warnings: 0\nErrors: 0', 'Warnings: 1\nErrors: 0', 'Warnings: 0\nErrors: 1'],
    ['Warnings: 0 Errors: 0', 'Warnings: 1 Errors: 0', 'Warnings: 0 Errors: 1'],
  ])('of %j is told apart from a like one', (before, usual, odd) => {
    expect(
      gists(
        () => before,
        (n) => (n === 9 ? odd : usual),
      ).map(([size]) => size),
    ).toEqual([199, 1]);
  });

  test('has every one of its changes listed', () => {
    const words = Array.from({ length: 20 }, (_, index) => `w${index}`);
    const draw = (paint: typeof red) => () => words.map(paint).join(' - ');
    const text = diffToText(diffOfMany(draw(green), draw(red)), {});
    expect(text).toContain(`fg green → red, in 20 places: ${words.map((word) => `"${word}"`).join(', ')}\n`);
  });
});

test.each([
  ['\x1b[7m   \x1b[m    |', '\x1b[7m     \x1b[m  |x', ['inverse added', '"x" added']],
  ['███░░░░| a', '█████░░| b', ['a run of "█" grew by 2', 'a run of "░" shrank by 2', '"a" → "b"']],
  ['n    9|', 'n   10|', ['"9" → "10"']],
  ['a 1', 'a    2', ['" 1" → "    2"']],
  ['one two three', 'one three', ['"two" removed']],
  ['日本 語', '日本語 語', ['"日本" → "日本語" (nothing → U+8A9E)']],
])('the words of %j and %j differ by %j', (before, after, changes) => {
  const [old, current] = [before, after].map((text) => ({ cells: screen(text).grid.rows[0], number: 0 }));
  expect(diffRows(old, current).map((change) => change.words().what)).toEqual(changes);
});

test('a plain snapshot that changed beside goldens is named, in each form', () => {
  const entries = (file: string, text: string) =>
    snap({ 'a 1': golden(text), 'a > files 1': `["${file}"]`, 'b 1': `{\n  "screen": ${golden(text)},\n  "n": 1,\n}` });
  const diff = diffOf([{ path: 'a.snap', before: entries('x', 'old'), after: entries('y', 'new') }], {
    allGoldens: true,
  });
  expect(diff.otherSnapshots).toEqual([{ file: 'a.snap', name: 'a > files 1' }]);
  for (const text of [diffToText(diff, {}), diffToMarkdown(diff), diffToReview(diff, ['', '']).problems[0]]) {
    expect(text).toContain('not a golden, see git diff: a.snap › a > files 1');
  }
});

test('a new background is one line for all its blanks', () => {
  const [before, after] = [44, 45].map((color) => golden(`\x1b[${color}m\x1b[2J`));
  expect(diffOf([{ path: 'a', before, after }]).groups[0].gist).toEqual(['bg blue → magenta, in 4 places: blanks']);
});

test('two rows that differ always differ in some word', () => {
  const piece = fc.constantFrom(
    '##',
    '  ',
    '‹on blue:  ›',
    'a',
    'b',
    ' ',
    ' ',
    '─',
    '|',
    '日',
    '‹red:a›',
    '‹red: ›',
    '‹on blue: ›',
    '‹on blue:a›',
  );
  const row = fc
    .array(piece, { maxLength: 5 })
    .map((pieces) => padRow(parseStyledLine(pieces.join(''), 'grapheme') as Row, 10));
  const property = fc.property(row, row, (before, after) => {
    expect(diffRows({ cells: before, number: 0 }, { cells: after, number: 0 }).length === 0).toBe(
      sameRow(before, after),
    );
  });
  fc.assert(property, { seed: 19, numRuns: rounds(10_000) });
});

describe('goldens that come, go and move', () => {
  const lines = (files: Parameters<typeof diffOf>[0]) =>
    diffToText(diffOf(files), {}).match(/^(?:changed|added|removed|moved): .*/gm);
  const steps = (...texts: string[]) => snap(Object.fromEntries(texts.map((text, n) => [`t ${n + 1}`, golden(text)])));

  test('one snapshot before three others is one added', () => {
    const before = steps('one', 'two', 'three');
    expect(lines([{ path: 'a.snap', before, after: steps('zero', 'one', 'two', 'three') }])).toEqual([
      'added: a.snap › t 1',
    ]);
  });

  test('one that changed behind a new one is compared with its old self', () => {
    const files = [{ path: 'a.snap', before: steps('the main menu'), after: steps('hello', 'the main page') }];
    expect(lines(files)).toEqual(['changed: a.snap › t 2', 'added: a.snap › t 1']);
  });

  test('screens that differ only in their marker find their old selves', () => {
    const menu = (header: string, at: number) =>
      [header, ...['one', 'two', 'three'].map((item, n) => (n === at ? '> ' : '  ') + item)].join('\n');
    const after = steps(...[0, 1, 2].map((at) => menu('Acme Cloud', at)));
    expect(lines([{ path: 'a.snap', before: steps(menu('Acme', 1), menu('Acme', 2)), after }])).toContain(
      'added: a.snap › t 1',
    );
  });

  test('600 goldens whose tests were renamed as they changed are one entry on each side', () => {
    const template = golden('Acme      \nthe page of item ###');
    const all = (group: string, header: string) =>
      snap(
        Object.fromEntries(
          Array.from({ length: 600 }, (_, n) => [
            `${group} ${n} 1`,
            template.replace('###', String(100 + n)).replace('Acme      ', header),
          ]),
        ),
      );
    const { groups } = diffOf([{ path: 'a.snap', before: all('old', 'Acme      '), after: all('new', 'Acme Cloud') }]);
    expect(groups.map(({ members, gist }) => [members[0].status, members.length, ...gist])).toEqual([
      ['added', 600, 'after "Acme": "Cloud" added'],
      ['removed', 600, 'after "Acme": "Cloud" added'],
    ]);
  });

  test('a transcript of one line is found in a call that Prettier has wrapped', () => {
    const call = (code: number) => `expect(t).toMatchInlineSnapshot(\n  \`transcript exit ${code}\`,\n);`;
    expect(lines([{ path: 'a.js', before: call(0), after: call(1) }])).toEqual(['changed: a.js › inline 1']);
  });

  test('the words for a change are not cut on a wide row', () => {
    const [before, after] = ['1 PASSED', '2 FAILED'].map((text) => golden(text.replace(' ', ' '.repeat(140)), 160));
    expect(diffOf([{ path: 'a', before, after }], { allChanges: true }).groups[0].members[0].changes![0]).toContain(
      'FAILED',
    );
  });

  test('steps that are all off by one have gained one and lost one', () => {
    const files = [{ path: 'a.snap', before: steps('1', '2', '3'), after: steps('2', '3', '4') }];
    expect(summarize(diffOf(files))).toBe('1 golden added, 1 removed');
  });

  test('two unrelated screens that are mostly blank are no rename', () => {
    const files = [
      { path: 'login.screen', before: golden('Sign in', 80, 24), after: '' },
      { path: 'about.screen', before: '', after: golden('Version 2', 80, 24) },
    ];
    expect(lines(files)).toEqual(['added: about.screen', 'removed: login.screen']);
  });

  test('a golden in another file or test has both its places named, changed or not', () => {
    const files = [
      {
        path: 'a.snap',
        before: snap({ 'same 1': golden('same'), 'old 1': golden('pick a task now') }),
        after: snap({ 'new 1': golden('pick a job now') }),
      },
      { path: 'b.screen', before: '', after: `${golden('same')}\n` },
    ];
    expect(lines(files)).toEqual([
      'added: a.snap › new 1',
      'removed: a.snap › old 1',
      'moved: a.snap › same 1 → b.screen',
    ]);
    expect(diffToMarkdown(diffOf(files))).toMatch(
      /1 golden added, 1 removed, 1 moved[^]*Like the removed a.snap › old 1[^]*same 1 → b.screen/,
    );
  });

  test('Markdown names the goldens that it has no room to describe', () => {
    const files = Array.from({ length: 600 }, (_, n) => ({
      path: `${n}.screen`,
      before: golden(`${'x'.repeat(100)}${n}`),
      after: n === 599 ? '' : golden(`${'y'.repeat(100)}${n}`),
    }));
    expect(diffToMarkdown(diffOf(files))).toContain('removed: 599.screen');
  });
});

test('for any edits, each changed word is told by the entry of its golden, and all that came or went is named', () => {
  const cell = fc.record({ word: fc.constantFrom('aa', 'bb', 'cc', 'dd'), isRed: fc.boolean() });
  const edit = fc.record({ at: fc.nat(5), kind: fc.constantFrom('recolour', 'replace', 'append') });
  const fate = fc.constantFrom('stays', 'stays', 'stays', 'comes', 'goes');
  const story = fc.record({
    cells: fc.array(cell, { minLength: 6, maxLength: 6 }),
    edits: fc.uniqueArray(edit, { maxLength: 2, selector: ({ at }) => at }),
    fate,
  });
  type Cell = { word: string; isRed: boolean };
  // Each row has a number of its own, so that it can be told where a word stands.
  const draw = (cells: Cell[]) =>
    golden(cells.map(({ word, isRed }, row) => `${row}${row}: ${(isRed ? red : green)(word)}`).join('\n'), 20, 6);

  const property = fc.property(fc.array(story, { maxLength: 25 }), (stories) => {
    const edited = stories.map(({ cells, edits }) =>
      cells.map(({ word, isRed }, row) => {
        const kind = edits.find(({ at }) => at === row)?.kind;
        const words = { replace: `new${row}`, append: `${word} more${row}`, recolour: word, none: word };
        return { word: words[kind ?? 'none'], isRed: isRed !== (kind === 'recolour') };
      }),
    );
    const diff = diffOf(
      stories.map(({ cells, fate }, n) => ({
        path: `g${n}.screen`,
        before: fate === 'comes' ? '' : draw(cells),
        after: fate === 'goes' ? '' : draw(edited[n]),
      })),
    );
    const text = diffToText(diff, {});
    for (const [n, { cells, edits, fate }] of stories.entries()) {
      const path = `g${n}.screen`;
      if (fate !== 'stays') {
        expect(text).toContain(path);
        continue;
      }
      const groups = diff.groups.filter(({ members }) => members.some(({ file }) => file === path));
      expect(groups).toHaveLength(Math.min(edits.length, 1));
      const told = groups
        .flatMap(({ gist }) => gist)
        .flatMap((line) => Array(Number(/\((\d+) times\)$/.exec(line)?.[1] ?? 1)).fill(line));
      expect(told.filter((line) => !line.startsWith('and, as in'))).toHaveLength(edits.length);
      for (const { at, kind } of edits) {
        const colours = cells[at].isRed ? 'red → green' : 'green → red';
        const patterns = {
          replace: `new${at}`,
          append: `more${at}`,
          recolour: `("${cells[at].word}"|row ${at}, cols 4-5|row ${at}, the phrase from col 4).*${colours}`,
        };
        expect(told).toContainEqual(expect.stringMatching(patterns[kind]));
      }
    }
  });
  fc.assert(property, { seed: 19, numRuns: rounds(150) });
});

describe('a header row on 200 full screens', () => {
  const items = (n: number) => ['a', 'b', 'c', 'd'].map((letter) => `item ${letter}${n} is ready`);
  const plain: Draw = (n) => items(n).join('\n');
  const headed: Draw = (n) => ['Acme', ...items(n).slice(0, 3)].join('\n');

  test('is one entry when it comes, and a lost word has its own', () => {
    expect(gists(plain, (n) => (n === 77 ? headed(n).replace('b77 is', 'b77') : headed(n)))).toEqual([
      [
        199,
        'row inserted: "Acme"',
        'row 3 is pushed out, with different texts:',
        ...[0, 1, 2, 3, 4].map((n) => `  "item d${n} is ready"`),
        '  and 194 more',
      ],
      [
        1,
        'row 2, cols 9-10: "is" removed',
        'and, as in 199 other goldens:',
        '  row inserted: "Acme"',
        '  row 3 is pushed out',
      ],
    ]);
  });

  test('is one entry when it goes, which quotes every row that comes into view', () => {
    const [[size, ...gist], ...others] = gists(headed, plain);
    expect([size, others, gist.length]).toEqual([200, [], 202]);
    expect(gist).toContain('  "item d199 is ready"');
  });

  test('does not hide a screen that has lost another row instead', () => {
    const after: Draw = (n) => (n === 5 ? ['Acme', ...items(n).toSpliced(2, 1)].join('\n') : headed(n));
    expect(gists(plain, after).map(([size]) => size)).toEqual([199, 1]);
  });

  test('is not assumed where each screen gains and loses a row of its own', () => {
    expect(gists(plain, (n) => headed(n).replace('Acme', `Page ${n}`))).toHaveLength(200);
  });
});

test('a change of colour is one entry, which is drawn once and names the rarest text first', () => {
  const texts = ['Acme', 'Acme', 'Acme', '   Build', '   Build'];
  const all = (color: typeof red) => snap(Object.fromEntries(texts.map((text, n) => [`t${n} 1`, golden(color(text))])));
  const markdown = diffToMarkdown(diffOf([{ path: 'a.snap', before: all(green), after: all(red) }]));
  expect(markdown).toContain('The same change in 5 goldens:\n    fg green → red: "Build" (2×), "Acme" (3×)');
  expect(markdown.match(/│Acme/g)).toHaveLength(1);
});

test('an upgrade to format 2 is a change', () => {
  const before = golden('a');
  const { groups } = diffOf([{ path: 'a.screen', before, after: before.replace('screen', 'screen v2') }]);
  expect(groups.map(({ gist }) => gist)).toEqual([['format 1 → 2']]);
});
